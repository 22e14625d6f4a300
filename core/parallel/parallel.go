// Package parallel provides a concurrent map function and concurrency-safe memoization.
package parallel

import (
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Map calls transform concurrently, and returns the results in the order of items. A panic propagates to the caller.
func Map[In, Out any](items []In, transform func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	var failure atomic.Value
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				failure.CompareAndSwap(nil, fmt.Sprintf("%v\n\n%s", cause, debug.Stack()))
			}
		}()
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			results[i] = transform(items[i])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
	return results
}

// Do runs the tasks and waits for them all.
func Do(tasks ...func()) {
	Map(tasks, func(task func()) struct{} {
		task()
		return struct{}{}
	})
}

// Memo computes a value once for each key. The zero Memo is ready to use, and safe for concurrent use.
type Memo[K comparable, V any] struct {
	mutex   sync.Mutex
	entries map[K]*memoEntry[V]
}

type memoEntry[V any] struct {
	// computing is locked until done. A sync.Once would read new memory before writing it, which maps the page twice.
	computing sync.Mutex
	done      atomic.Bool
	value     V
}

// Get returns the value for key. compute may call Get for other keys, but not for key itself.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mutex.Lock()
	found, known := m.entries[key]
	if !known {
		if m.entries == nil {
			m.entries = map[K]*memoEntry[V]{}
		}
		found = &memoEntry[V]{}
		m.entries[key] = found
	}
	m.mutex.Unlock()
	if known && found.done.Load() {
		return found.value
	}
	found.computing.Lock()
	defer found.computing.Unlock()
	if !found.done.Load() {
		found.value = compute()
		found.done.Store(true)
	}
	return found.value
}

// Peek returns the value for key if it has been computed, and otherwise the zero value.
func (m *Memo[K, V]) Peek(key K) (value V) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if found := m.entries[key]; found != nil && found.done.Load() {
		value = found.value
	}
	return value
}

// DeleteFunc deletes the values of the keys for which isStale is true, so that Get recomputes them.
func (m *Memo[K, V]) DeleteFunc(isStale func(K) bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	maps.DeleteFunc(m.entries, func(key K, _ *memoEntry[V]) bool { return isStale(key) })
}

// Package sliceutil has the generic helpers that package slices lacks.
package sliceutil

import "slices"

// Map applies transform to each item. The result is never nil, so it encodes as an empty JSON list and not as null.
func Map[In, Out any](items []In, transform func(In) Out) []Out {
	mapped := make([]Out, len(items))
	for i, item := range items {
		mapped[i] = transform(item)
	}
	return mapped
}

// Filter returns a new slice of the items for which keep is true, or nil if there are none.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// DistinctFunc deletes, in place, each item whose key equals that of an earlier one.
func DistinctFunc[T any, K comparable](items []T, key func(T) K) []T {
	seen := make(map[K]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		known := len(seen)
		seen[key(item)] = true
		return len(seen) == known
	})
}

// Distinct deletes, in place, each item that equals an earlier one.
func Distinct[T comparable](items []T) []T {
	return DistinctFunc(items, func(item T) T { return item })
}

// Package golden compares test output with files that `go test -update` regenerates.
// Message wording is pinned only this way, so rewording a message changes no hand-written test.
package golden

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Update is the -update flag.
var Update = flag.Bool("update", false, "regenerate the golden files; review the diff before committing it")

// AssertFile fails the test unless the file at goldenPath contains exactly got. With -update, it writes the file first.
func AssertFile(t testing.TB, goldenPath, got string) {
	t.Helper()
	if *Update {
		if err := os.MkdirAll(filepath.Dir(goldenPath), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(goldenPath, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(goldenPath)
	if err != nil {
		t.Fatalf("%v; run the test with -update to create the file", err)
	}
	if diff := udiff.Unified(goldenPath, "got", string(want), got); diff != "" {
		t.Errorf("if this change is intended, run the test with -update:\n%s", diff)
	}
}

// Messages collects the messages of one top-level test by input. It is safe for concurrent use.
type Messages struct {
	mutex   sync.Mutex
	byInput map[string][]string
}

// NewMessages returns a collection that is compared with testdata/messages/NAME.txt when the top-level test NAME ends.
func NewMessages(t testing.TB) *Messages {
	m := &Messages{byInput: map[string][]string{}}
	t.Cleanup(func() {
		var text strings.Builder
		for _, input := range slices.Sorted(maps.Keys(m.byInput)) {
			text.WriteString("# " + input + "\n" + strings.Join(m.byInput[input], "\n") + "\n")
		}
		AssertFile(t, filepath.Join("testdata", "messages", t.Name()+".txt"), text.String())
	})
	return m
}

// Add records messages under inputLabel, a stable label such as a subtest's name.
func (m *Messages) Add(inputLabel string, messages ...string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(messages) > 0 {
		m.byInput[inputLabel] = append(m.byInput[inputLabel], messages...)
	}
}

package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"ccfg/core/source"
	"ccfg/internal/testing/cases"
	"ccfg/internal/testing/golden"
)

// TestFindingsArePinned compares the findings of every recorded case with one golden file per topic.
func TestFindingsArePinned(t *testing.T) {
	var mutex sync.Mutex
	topics := map[string]map[string]string{}
	t.Run("cases", func(t *testing.T) {
		forEachSharedCase(t, func(r caseFixture) {
			var lines strings.Builder
			for _, f := range r.newRootRunner().runLint() {
				position := fmt.Sprintf("%s:%d:%d", f.File, f.Line, r.computeRecordedColumn(f))
				fmt.Fprintf(&lines, "%s: %s: %s [%s]\n", position, f.Severity, f.Message, f.Check)
			}
			topic, name := path.Split(r.Name())
			mutex.Lock()
			defer mutex.Unlock()
			if topics[topic] == nil {
				topics[topic] = map[string]string{}
			}
			topics[topic][name] = strings.ReplaceAll(lines.String(), r.layout.Dir, cases.Root)
		})
	})
	for topic, byCase := range topics {
		var text strings.Builder
		for _, name := range slices.Sorted(maps.Keys(byCase)) {
			text.WriteString("# " + name + "\n" + byCase[name] + "\n")
		}
		golden.AssertFile(t, "../../testdata/findings/"+path.Clean(topic)+".txt", text.String())
	}
}

// computeRecordedColumn returns the column that f would have if the case were at cases.Root.
func (r caseFixture) computeRecordedColumn(f jsonFinding) int {
	data, err := os.ReadFile(path.Join(r.layout.Dir, "repo", f.File))
	if err != nil || f.Column == 1 {
		return f.Column
	}
	before := []rune(source.NewFile(f.File, data).LineSpan(f.Line).Text())[:f.Column-1]
	return utf8.RuneCountInString(strings.ReplaceAll(string(before), r.layout.Dir, cases.Root)) + 1
}

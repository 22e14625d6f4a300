package main

import (
	"path/filepath"
	"slices"
	"testing"
)

// TestMapAgreesWithExplain compares map with explain for every file of the examples and the recorded cases.
func TestMapAgreesWithExplain(t *testing.T) {
	examples, err := filepath.Glob(filepath.Join(newProjectRunner(t).dir, "examples", "*", ".claude"))
	assertNoError(t, err)
	compared := 0
	for _, claudeDir := range examples {
		compared += cliRunner{t: t, dir: filepath.Dir(claudeDir)}.compareMapWithExplain()
	}
	if compared == 0 {
		t.Error("the examples have no files")
	}
	forEachSharedCase(t, func(r caseFixture) { r.compareMapWithExplain() })
}

// compareMapWithExplain compares the instructions that map and explain list for each file, and returns the file count.
func (s cliRunner) compareMapWithExplain() int {
	var mapped struct {
		Launch struct{ Characters int } `json:"launch_total"`
		Rows   []struct{ Instructions, Files []string }
	}
	s.runJSON(&mapped, "map")
	var names []string
	var instructionsByFile [][]string
	for _, row := range mapped.Rows {
		for _, name := range row.Files {
			names, instructionsByFile = append(names, "./"+name), append(instructionsByFile, row.Instructions)
		}
	}
	var explained struct {
		Totals struct{ Launch struct{ Characters int } }
		Files  []struct{ Instructions []string }
	}
	s.runJSON(&explained, append([]string{"explain"}, names...)...)
	if mapped.Launch != explained.Totals.Launch {
		s.t.Errorf("at launch, map has %+v and explain %+v", mapped.Launch, explained.Totals.Launch)
	}
	for i, name := range names {
		if want := explained.Files[i].Instructions; !slices.Equal(instructionsByFile[i], want) {
			s.t.Errorf("%s:\n    map %q\nexplain %q", name, instructionsByFile[i], want)
		}
	}
	return len(names)
}

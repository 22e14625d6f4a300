package main

import (
	"os"
	"strings"
	"testing"

	"ccfg/internal/testing/cases"
)

// TestFixedCasesMatchFixOutput checks that each case NAME-fixed has the files that `lint --fix` produces from NAME.
func TestFixedCasesMatchFixOutput(t *testing.T) {
	all, err := cases.LoadAll("../../testdata/cases/mcp")
	assertNoError(t, err)
	for _, fixed := range all {
		name, isFixed := strings.CutSuffix(fixed.Path, "-fixed.txtar")
		if !isFixed {
			continue
		}
		original, err := cases.LoadAll(name + ".txtar")
		assertNoError(t, err)
		r := createCaseFixture(t, original[0], createTempDir(t))
		r.newRootRunner().run("lint", "--fix")
		for _, file := range fixed.Archive.Files {
			got, _ := os.ReadFile(r.layout.Dir + "/" + file.Name)
			if strings.HasPrefix(file.Name, "repo/") && string(got) != r.layout.Relocate(string(file.Data)) {
				t.Errorf("%s: %s differs after --fix:\n%s", fixed.Name(), file.Name, got)
			}
		}
	}
}

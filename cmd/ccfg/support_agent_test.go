package main

import (
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"

	"ccfg/internal/testing/cases"
)

// TestSupportAgentExampleMatchesCase checks that the example has the files of the case that records its blocking hook.
func TestSupportAgentExampleMatchesCase(t *testing.T) {
	all, err := cases.LoadAll("../../testdata/cases/settings/support-agent-example.txtar")
	assertNoError(t, err)
	recorded, shipped := map[string]string{}, map[string]string{}
	for _, file := range all[0].Archive.Files {
		if name, inRepo := strings.CutPrefix(file.Name, "repo/"); inRepo {
			recorded[name] = string(file.Data)
		}
	}
	example := os.DirFS("../../examples/support-agent")
	assertNoError(t, fs.WalkDir(example, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(example, name)
		shipped[name] = string(data)
		return err
	}))
	if !maps.Equal(recorded, shipped) {
		t.Error("the example's files differ from those of the case: copy them into it, and record it again")
	}
	small, large := all[0].Record.Calls[1], all[0].Record.Calls[2]
	if small.Decision != "allow" || large.Decision != "deny" || !strings.Contains(large.Result, "at most $500") {
		t.Errorf("small refund: %+v; large refund: %+v; want allow and deny", small, large)
	}
}

package settings_test

import (
	"fmt"
	"maps"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
	"ccfg/settings/hooks"
)

const settingsPath = ".claude/settings.json"

type fileTree = testrepo.Files

// runChecks runs the settings and hook checks on the repository at root.
func runChecks(t testing.TB, fileSystem vfs.FS, root string) []check.Finding {
	repo, launch := testrepo.OpenRepo(t, fileSystem, root)
	inventory := settings.Scan(repo, launch)
	hookInventory := &hooks.Inventory{
		Repo:   repo,
		Launch: launch,
		Names:  claude.DefinedNames{Servers: []string{"github"}, Agents: []string{"reviewer"}},
		Sets:   sliceutil.Map(inventory.Files, func(file *settings.File) *hooks.Set { return file.Hooks }),
	}
	return append(testrepo.RunChecks(settings.Checks(), inventory),
		testrepo.RunChecks(hooks.Checks(), hookInventory)...)
}

// lintCase is a repository with at most one finding.
type lintCase struct {
	name, settings string
	files          fileTree
	// want is "LINE:COLUMN SEVERITY CHECK", or "". fixed is settings after the finding's fix, or "" if it has none.
	want, fixed string
}

func (c lintCase) run(t *testing.T, messages *golden.Messages) {
	t.Run(c.name, func(t *testing.T) {
		t.Parallel()
		var got, fixed string
		for _, finding := range c.lintSettings(t, c.settings) {
			got += fmt.Sprintf("%d:%d %s %s", finding.At.Line(), finding.At.Column(), finding.Severity, finding.Check)
			messages.Add(c.name, finding.Message)
			if fix := finding.Fix; fix != nil && len(fix.Edits) > 0 && fix.Edits[0].At.File == finding.At.File {
				fixed = check.ApplyEdits(finding.At.File, fix.Edits)
			}
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		if fixed != c.fixed {
			t.Fatalf("fixed to\n%s\nwant\n%s", fixed, c.fixed)
		}
		if fixed != "" && len(c.lintSettings(t, fixed)) > 0 {
			t.Errorf("the fix leaves %+v", c.lintSettings(t, fixed))
		}
	})
}

func (c lintCase) lintSettings(t *testing.T, settingsText string) []check.Finding {
	files := fileTree{settingsPath: settingsText}
	maps.Copy(files, c.files)
	return runChecks(t, vfs.Disk{}, files.Write(t))
}

// settingsWithGroup returns settings with one matcher group, which starts line 2.
func settingsWithGroup(event, group string) string {
	return `{"hooks": {"` + event + "\": [\n" + group + "]}}"
}

// settingsWithHook returns settings with one hook. Its matcher is at 2:13 and its command at 3:1.
func settingsWithHook(event, matcher, command string) string {
	handler := `{"type": "command", "command":` + "\n" + document.QuoteJSON(command) + "}"
	return settingsWithGroup(event, `{"matcher": `+document.QuoteJSON(matcher)+`, "hooks": [`+handler+"]}")
}

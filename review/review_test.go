package review

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
)

func lintRepository(t testing.TB, from vfs.FS, root string) []check.Finding {
	repo, _ := testrepo.OpenRepo(t, from, root)
	return testrepo.SortByPosition(testrepo.RunChecks(Checks(), Scan(repo)))
}

// formatFindings returns the position, severity and check of each finding, and the line after its fix.
func formatFindings(findings []check.Finding) (text string) {
	for _, f := range findings {
		text += fmt.Sprintf("%s:%d:%d %s %s\n", path.Base(f.At.Path()), f.At.Line(), f.At.Column(), f.Severity, f.Check)
		if f.Fix != nil {
			fixed := check.ApplyEdits(f.At.File, f.Fix.Edits)
			text += "  fixed: " + strings.TrimSpace(strings.Split(fixed, "\n")[f.At.Line()-1]) + "\n"
		}
	}
	return text
}

// TestFindings lints each archive in testdata, with LF and with CRLF. The archive's comment lists the expected
// findings.
func TestFindings(t *testing.T) {
	messages := golden.NewMessages(t)
	names, err := filepath.Glob("testdata/*.txtar")
	testrepo.AssertNoError(t, err)
	for _, name := range names {
		for _, newline := range []string{"\n", "\r\n"} {
			archive, err := txtar.ParseFile(name)
			testrepo.AssertNoError(t, err)
			texts := testrepo.Files{}
			for _, file := range archive.Files {
				texts[file.Name] = strings.ReplaceAll(string(file.Data), "\n", newline)
			}
			findings := lintRepository(t, vfs.Disk{}, texts.Write(t))
			for _, f := range findings {
				messages.Add(fmt.Sprintf("%s %q", name, newline), f.Check+": "+f.Message)
			}
			if diff := udiff.Unified(name, "got", string(archive.Comment), formatFindings(findings)); diff != "" {
				t.Errorf("with %q:\n%s", newline, diff)
			}
		}
	}
}

func TestExamplesHaveNoFindings(t *testing.T) {
	for _, dir := range []string{"../examples/ci-review", "../examples/extraction"} {
		root, err := filepath.Abs(dir)
		testrepo.AssertNoError(t, err)
		root, err = filepath.EvalSymlinks(root)
		testrepo.AssertNoError(t, err)
		if got := formatFindings(lintRepository(t, vfs.Disk{}, vfs.FromOS(root))); got != "" {
			t.Error(got)
		}
	}
}

func TestMayRunClaude(t *testing.T) {
	for text, want := range map[string]bool{
		"run: claude -p hi": true, "run: git diff | claude\n": true, "run: >\n  claude\n  --print": true,
		`run: ~/bin/claude "hi"`:                 true,
		"run: npx @anthropic-ai/claude-code -p":  true,
		"uses: anthropics/claude-code-action@v1": false,
		"if: contains(body, '@claude -p')":       false,
		"    # claude -p hi":                     false,
		"name: run claude\n- run: ls .claude -l": false,
	} {
		if mayRunClaude(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzWorkflow(f *testing.F) {
	f.Add(`|
          R=$(claude -p ${{ a }} --output-format=json --json-schema='{"example": 1}' | tee r)
          jq ".findings, \"\(.findings)\"" <<< "$R"; claude --json-schema "$(< a)" --json-schema=@a.json`)
	const workflow = ".github/workflows/a.yml"
	root := testrepo.Files{workflow: ""}.Write(f)
	f.Fuzz(func(t *testing.T, run string) {
		texts := testrepo.Files{workflow: "on: push\njobs:\n  a:\n    steps:\n      - run: " + run}
		for _, finding := range lintRepository(t, texts.Overlay(root), root) {
			if !strings.HasPrefix(finding.At.File.Text, "on: push") || finding.At.Column() < 1 {
				t.Errorf("%+v has no position in the file", finding)
			}
		}
	})
}

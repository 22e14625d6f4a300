package main

import (
	"encoding/json"
	"io"
	"path"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/core/vfs"
	"ccfg/internal/engine/config"
	"ccfg/internal/engine/fix"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/report"
	"ccfg/internal/output/terminal"
)

// newOverlayTree returns a tree that overlays texts, by relative path, on the empty directory root.
func newOverlayTree(root string, texts map[string]string) *vfs.Tree {
	contents := map[string]*vfs.Content{}
	for name, text := range texts {
		contents[path.Join(root, name)] = &vfs.Content{Data: []byte(text), Mode: 0o644}
	}
	return vfs.NewTree(vfs.Overlay{FS: vfs.Disk{}, Files: contents})
}

func newTestFixer(tree *vfs.Tree, root string) fix.Fixer {
	return fix.NewFixer(lint.Options{Root: root, Tree: tree}, true)
}

func lintTree(tree *vfs.Tree, root string) ([]check.Finding, error) {
	result, err := lint.Run(lint.Options{Root: root, Tree: tree})
	return result.Findings, err
}

// FuzzFix fuzzes each file of the checks' examples. The fixes must converge and keep valid JSON valid.
func FuzzFix(f *testing.F) {
	var names []string
	for _, c := range lint.Checks() {
		for _, file := range c.Bad {
			if file.Link == "" && len(file.Text) < 2000 && file.Path != config.Name {
				if !slices.Contains(names, file.Path) {
					names = append(names, file.Path)
				}
				f.Add(file.Path, file.Text)
			}
		}
	}
	root := vfs.FromOS(createTempDir(f))
	f.Fuzz(func(t *testing.T, name, text string) {
		if !slices.Contains(names, name) {
			name = names[len(name)%len(names)]
		}
		outcome, err := newTestFixer(newOverlayTree(root, map[string]string{name: text}),
			root).ComputeFixesInMemory(true)
		assertNoError(t, err)
		report.WriteText(terminal.NewPrinter(io.Discard, terminal.Paths{}, false), outcome.Fixed, true)
		again, err := newTestFixer(outcome.Plan.TreeWithChanges(), root).ComputeFixesInMemory(true)
		assertNoError(t, err)
		if len(again.Plan.Changes()) > 0 {
			t.Errorf("after\n%sthere is more to fix:\n%s", outcome.Plan.Diff(), again.Plan.Diff())
		}
		for _, change := range outcome.Plan.Changes() {
			wasValidJSON := change.Before != nil && path.Ext(name) == ".json" && json.Valid(change.Before.Data)
			if wasValidJSON && !json.Valid(change.After.Data) {
				t.Errorf("the JSON is no longer valid:\n%s", outcome.Plan.Diff())
			}
		}
	})
}

// FuzzConfig checks that any .ccfg.yaml either loads or yields a short list of printable errors.
func FuzzConfig(f *testing.F) {
	f.Add(frozenConfig)
	f.Add("version: [1]\nchecks: {\"a\\nb\": 1}\nsuppress: [x, {file: ..}]\nexpect: {deny: [\"(\", {}]}\n")
	root := vfs.FromOS(createTempDir(f))
	f.Fuzz(func(t *testing.T, text string) {
		_, err := lintTree(newOverlayTree(root, map[string]string{config.Name: text, "CLAUDE.md": "@gone.md\n"}), root)
		if err == nil {
			return
		}
		for i, line := range strings.Split(err.Error(), "\n") {
			if i > 20 || !strings.HasPrefix(line, config.Name) || sanitize.EscapeControlRunes(line) != line {
				t.Errorf("line %d of the error is %q", i+1, line)
			}
		}
	})
}

// FuzzSuppressions checks that a comment suppresses only the checks that it names, and only in its own file.
func FuzzSuppressions(f *testing.F) {
	f.Add("<!-- ccfg-ignore broken-import, other: why -->\n@gone.md\n")
	f.Add("---\n# ccfg-ignore-file broken-import\npaths: a\n---\n```\n<!-- ccfg-ignore -->\n```\r\n@gone.md")
	root := vfs.FromOS(createTempDir(f))
	f.Fuzz(func(t *testing.T, text string) {
		count := func(text string) (inRule, inOtherFile int) {
			texts := map[string]string{".claude/rules/r.md": text, "CLAUDE.md": "@./gone.md\n"}
			findings, err := lintTree(newOverlayTree(root, texts), root)
			assertNoError(t, err)
			for _, finding := range findings {
				if finding.Check == "broken-import" && path.Base(finding.At.Path()) == "r.md" {
					inRule++
				} else if finding.Check == "broken-import" {
					inOtherFile++
				}
			}
			return inRule, inOtherFile
		}
		inRule, inOtherFile := count(text)
		unsuppressed, _ := count(strings.ReplaceAll(text, "ccfg-ignore", "ccfg-ignorf"))
		if inOtherFile != 1 || inRule != unsuppressed && !strings.Contains(text, "broken-import") {
			t.Errorf("findings left: %d of %d in the rule, %d of 1 in CLAUDE.md", inRule, unsuppressed, inOtherFile)
		}
	})
}

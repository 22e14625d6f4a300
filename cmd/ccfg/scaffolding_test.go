package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"mvdan.cc/sh/v3/shell"

	"ccfg/internal/testing/cases"
	"ccfg/internal/testing/golden"
	"ccfg/templates"
)

// TestScaffoldCasesMatchGeneratedFiles reruns the "$ ccfg" lines of each case on the files of its "Given:" line.
// After -update, record the case again.
func TestScaffoldCasesMatchGeneratedFiles(t *testing.T) {
	all, err := cases.LoadAll("../../testdata/cases/scaffold")
	assertNoError(t, err)
	for _, c := range all {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			ccfg := cliRunner{t: t, dir: filepath.Join(createTempDir(t), "repo")}
			assertNoError(t, os.MkdirAll(filepath.Join(ccfg.dir, ".git"), 0o755))
			for line := range strings.Lines(string(c.Archive.Comment)) {
				ccfg.executeCommentLine(c, line)
			}
			for _, f := range ccfg.runLint() {
				if f.Severity != "info" {
					t.Errorf("unexpected finding in the generated files: %+v", f)
				}
			}
			isRepoFile := func(file txtar.File) bool { return strings.HasPrefix(file.Name, "repo/") }
			sections := slices.DeleteFunc(slices.Clone(c.Archive.Files), isRepoFile)
			sections = slices.Insert(sections, 1, ccfg.readRepoFiles()...)
			archive := &txtar.Archive{Comment: c.Archive.Comment, Files: sections}
			golden.AssertFile(t, c.Path, string(txtar.Format(archive)))
		})
	}
}

// executeCommentLine executes line, a "$ ccfg" or "Given:" line of the comment of c. It ignores any other line.
func (s cliRunner) executeCommentLine(c *cases.Case, line string) {
	if command, found := strings.CutPrefix(line, "$ ccfg "); found {
		args, err := shell.Fields(command, nil)
		assertNoError(s.t, err)
		if got := s.run(args...); got.status != exitSuccess {
			s.t.Fatalf("%s%s", line, got.stderr)
		}
	} else if given, found := strings.CutPrefix(line, "Given: "); found {
		for _, file := range c.Archive.Files {
			if name := strings.TrimPrefix(file.Name, "repo/"); slices.Contains(strings.Fields(given), name) {
				assertNoError(s.t, os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o755))
				assertNoError(s.t, os.WriteFile(filepath.Join(s.dir, name), file.Data, 0o644))
			}
		}
	}
}

func (s cliRunner) readRepoFiles() (found []txtar.File) {
	assertNoError(s.t, fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(s.dir, name))
		found = append(found, txtar.File{Name: "repo/" + name, Data: data})
		return err
	}))
	return found
}

func TestResearchExampleMatchesPreset(t *testing.T) {
	preset, err := templates.Set{}.LoadPreset("research")
	assertNoError(t, err)
	for _, file := range preset {
		golden.AssertFile(t, "../../examples/research-team/.claude/"+file.Path, file.Text)
	}
}

func TestInstallSourceRequiresPublishedVersion(t *testing.T) {
	for _, c := range [][3]string{
		{"git.invalid/ccfg/cmd/ccfg", "v1.2.0", "git.invalid/ccfg/cmd/ccfg@v1.2.0"},
		{"git.invalid/ccfg/cmd/ccfg", "v1.2.0+dirty", ""},
		{"git.invalid/ccfg/cmd/ccfg", "(devel)", ""},
		{"ccfg/cmd/ccfg", "v1.2.0", ""},
	} {
		if got := findGoInstallTarget(&debug.BuildInfo{Path: c[0], Main: debug.Module{Version: c[1]}}); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

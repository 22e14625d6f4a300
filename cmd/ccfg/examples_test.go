package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"ccfg/core/check"
	"ccfg/internal/engine/lint"
)

func forEachCheck(t *testing.T, test func(*testing.T, lint.Check)) {
	for _, topic := range lint.ListCheckTopics() {
		for _, c := range topic.Checks {
			t.Run(c.ID, func(t *testing.T) {
				t.Parallel()
				test(t, c)
			})
		}
	}
}

// newExampleRunner returns a runner in a new Git repository in which the files of example are staged.
func newExampleRunner(t *testing.T, example check.Example) cliRunner {
	dir := createTempDir(t)
	assertNoError(t, exec.Command("git", "init", "-q", "--template=", dir).Run())
	for _, file := range example {
		name, mode := filepath.Join(dir, file.Path), os.FileMode(0o644)
		assertNoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if file.Executable {
			mode = 0o755
		}
		if file.Link != "" {
			assertNoError(t, os.Symlink(file.Link, name))
		} else {
			assertNoError(t, os.WriteFile(name, []byte(file.Text), mode))
		}
	}
	assertNoError(t, exec.Command("git", "-C", dir, "add", "-A").Run())
	for _, file := range example {
		if file.Untracked {
			assertNoError(t, exec.Command("git", "-C", dir, "rm", "-q", "--cached", file.Path).Run())
		}
	}
	return cliRunner{t: t, dir: dir}
}

func TestCheckDeclarationsAreValid(t *testing.T) {
	ids := lint.CheckIDs()
	if len(sortUnique(ids)) != len(ids) {
		t.Errorf("duplicate check ID in %q", slices.Sorted(slices.Values(ids)))
	}
	forEachCheck(t, func(t *testing.T, c lint.Check) {
		isValidID := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`).MatchString(c.ID)
		if !isValidID || c.Severity == 0 || c.Summary == "" || c.Doc == "" {
			t.Errorf("the ID, severity, summary or doc is missing or malformed")
		}
	})
}

func TestCheckExamples(t *testing.T) {
	forEachCheck(t, func(t *testing.T, c lint.Check) {
		findings := newExampleRunner(t, c.Bad).runLint()
		if !slices.ContainsFunc(findings, func(f jsonFinding) bool { return f.Check == c.ID }) {
			t.Errorf("bad example: got %+v, want a finding of %s", findings, c.ID)
		}
		for _, f := range newExampleRunner(t, c.Good).runLint() {
			if f.Check == c.ID || f.Severity != "info" {
				t.Errorf("good example: unexpected finding %+v", f)
			}
		}
	})
}

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const resumeFixture = `
-- go.mod --
module example
-- main.go --
package main
-- main_test.go --
package main
-- .ccfg.yaml --
templates: team
-- team/presets/release/skills/release/NOTES.txt --
Notes.
-- team/presets/release/skills/release/SKILL.md --
---
description: Prepare a release
---
Prepare it.
-- team/presets/release/skills/release/data/steps.txt --
Steps.
`

func writeArchiveFiles(t *testing.T, dir string, files []txtar.File) {
	for _, file := range files {
		name := filepath.Join(dir, file.Name)
		assertNoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		assertNoError(t, os.WriteFile(name, file.Data, 0o644))
	}
}

// TestInterruptedRunIsResumable simulates a kill during each write: the earlier files exist, and so does a
// temporary file in the directory of the next one.
func TestInterruptedRunIsResumable(t *testing.T) {
	createSession := func() cliRunner {
		s := cliRunner{t: t, dir: filepath.Join(createTempDir(t), "repo")}
		assertNoError(t, os.MkdirAll(filepath.Join(s.dir, ".git"), 0o755))
		writeArchiveFiles(t, s.dir, txtar.Parse([]byte(resumeFixture)).Files)
		return s
	}
	for _, command := range []string{
		"new hook block-destructive", "new hook keep --paths db", "new skill audit", "new command git/tidy",
		"init --preset release --preset research",
	} {
		reference := createSession()
		before := reference.readRepoFiles()
		if got := reference.run(strings.Fields(command)...); got.status != exitSuccess {
			t.Fatalf("%s: %s", command, got.stderr)
		}
		want := txtar.Format(&txtar.Archive{Files: reference.readRepoFiles()})
		created := slices.DeleteFunc(reference.readRepoFiles(), func(file txtar.File) bool {
			return slices.ContainsFunc(before, func(old txtar.File) bool { return old.Name == file.Name })
		})
		for i, next := range created {
			s := createSession()
			temporary := txtar.File{Name: filepath.Join(filepath.Dir(next.Name), ".ccfg-draft-x.tmp")}
			writeArchiveFiles(t, filepath.Dir(s.dir), append(slices.Clone(created[:i]), temporary))
			if got := s.run(strings.Fields(command)...); got.status != exitSuccess {
				t.Errorf("%s, interrupted at %s: %s", command, next.Name, got.stderr)
			} else if !bytes.Equal(txtar.Format(&txtar.Archive{Files: s.readRepoFiles()}), want) {
				t.Errorf("%s, interrupted at %s: differs from a complete run:\n%s", command, next.Name, got.stdout)
			}
		}
	}
}

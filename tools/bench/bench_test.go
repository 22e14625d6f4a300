package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestGeneratedRepositoriesHaveTheirSize(t *testing.T) {
	for _, s := range repositorySizes[:2] {
		files, code := s.generateFiles(), 0
		for name := range files {
			if strings.HasSuffix(name, ".ts") || name == ".gitignore" {
				code++
			}
		}
		if len(files) != s.fileCount || len(files)-code != s.configFileCount {
			t.Errorf("%s has %d files, %d of them configuration", s.name, len(files), len(files)-code)
		}
		if !maps.Equal(files, s.generateFiles()) {
			t.Errorf("%s differs from one time to the next", s.name)
		}
	}
}

func TestCheckoutIsNotModified(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	checkout, err := newSandbox(t.TempDir(), "checkout")
	must(err)
	must(checkout.commitFiles(repositorySize{"tiny", 30, 20}.generateFiles()))
	box, err := newSandbox(t.TempDir(), "clone")
	must(err)
	must(box.cloneCheckout(checkout.repo))
	jobs, err := box.prepareJobs("ccfg")
	must(err)

	var staged []string
	for _, j := range jobs {
		if strings.HasPrefix(j.name, "lint --staged") {
			change, err := box.runGit(j.env, "", "diff", "--cached", "--name-status")
			must(err)
			staged = append(staged, change)
		}
	}
	if got, want := strings.Join(staged, "\n"),
		"M\tpackages/p0/src/d0/f4.ts\nA\tpackages/p0/src/d0/added.ts\nM\tCLAUDE.md"; got != want {
		t.Errorf("the commits are\n%s\nwant\n%s", got, want)
	}
	for repo, want := range map[*sandbox]string{checkout: "", box: " M CLAUDE.md"} {
		if got, err := repo.runGit(nil, "", "status", "--porcelain", "--ignored"); got != want || err != nil {
			t.Errorf("the status of %s is %q, %v; want %q", repo.repo, got, err, want)
		}
	}
}

func TestPeerIsFoundAfterUnrelatedProgramOfSameName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("npm installs no links there")
	}
	unrelated, npm := t.TempDir(), t.TempDir()
	script := filepath.Join(npm, "node_modules", "claude-code-lint", "bin", "claudelint")
	err := errors.Join(writeFile(filepath.Join(unrelated, "claudelint"), "#!/bin/sh\n"),
		writeFile(script, "#!/bin/sh\n"),
		os.Symlink(script, filepath.Join(npm, "claudelint")))
	if err != nil {
		t.Fatal(err)
	}
	if peers := findPeerLinters([]string{unrelated, npm, npm}); len(peers) != 1 || peers[0].name != npmLint {
		t.Errorf("found %v", peers)
	}
}

func TestTables(t *testing.T) {
	timed := func(name string, peak int64, walls ...time.Duration) *jobResult {
		r := &jobResult{name: name, peakBytes: peak * megabyte}
		for _, wall := range walls {
			r.samples = append(r.samples, sample{wall * time.Millisecond, 2 * wall * time.Millisecond})
		}
		return r
	}
	reports := []report{
		{"large", []*jobResult{timed("lint", 10, 10)}},
		{"huge", []*jobResult{timed("lint", 50, 130)}},
		{"owner+sim", []*jobResult{timed("lint", 20, 90, 10, 20), timed(cclint, 0, 300),
			{name: "map", err: errors.New("exit status 2")}}},
	}
	want := strings.ReplaceAll(`| Repository | Figure | Measured | Goal | Met |
|---|---|---|---|---|
| owner+sim | speed of 'lint' against cclint | 15.0x | at least 10x | yes |
| owner+sim | memory of 'lint' | 20.0 MB | at most 40 MB | yes |
| large to huge | time of 'lint' | 13.0x | at most 12x | **no** |
| large to huge | memory of 'lint' | 5.0x | at most 12x | yes |
| Wall ms / CPU ms / peak MB | large | huge | owner+sim |
|---|---|---|---|
| 'lint' | 10.0 / 20.0 / 10 | 130.0 / 260.0 / 50 | 20.0 / 40.0 / 20 |
| 'cclint' |  |  | 300.0 / 600.0 |
| 'map' |  |  | failed: exit status 2 |
`, "'", "`")
	if got := renderGoalTable(reports) + renderTimeTable(reports); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

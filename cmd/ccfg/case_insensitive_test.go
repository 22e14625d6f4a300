package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
)

// caseInsensitiveDisk simulates the case-insensitive file systems of macOS and Windows.
type caseInsensitiveDisk struct{ vfs.Disk }

// resolveCase returns name in the case that it has on disk.
func (c caseInsensitiveDisk) resolveCase(name string) string {
	if _, err := c.Disk.Lstat(name); err == nil {
		return name
	}
	dir := c.resolveCase(path.Dir(name))
	entries, _ := c.Disk.ReadDir(dir)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, path.Base(name)) {
			return path.Join(dir, entry.Name)
		}
	}
	return name
}

func (c caseInsensitiveDisk) Lstat(name string) (vfs.Info, error) {
	return c.Disk.Lstat(c.resolveCase(name))
}

func (c caseInsensitiveDisk) ReadLink(name string) (string, error) {
	return c.Disk.ReadLink(c.resolveCase(name))
}

func (c caseInsensitiveDisk) ReadDir(name string) ([]vfs.Entry, error) {
	return c.Disk.ReadDir(c.resolveCase(name))
}

func (c caseInsensitiveDisk) ReadFile(name string) ([]byte, error) {
	return c.Disk.ReadFile(c.resolveCase(name))
}

func lintFileSystem(t *testing.T, disk vfs.FS, dir string, names ...string) (found []string) {
	tree := vfs.NewTree(disk)
	scopes, err := lint.GroupPathsByRepository(claude.NewLaunch(tree, claude.Host{}, dir), names)
	assertNoError(t, err)
	result, err := lint.Run(lint.Options{Root: scopes[0].Root, ExplicitPaths: scopes[0].ExplicitPaths, Tree: tree})
	assertNoError(t, err)
	for _, f := range result.Findings {
		found = append(found, fmt.Sprint(vfs.Rel(dir, f.At.Path()), " ", f.Severity, " ", f.Check))
	}
	return found
}

func TestFindingsOnCaseInsensitiveFileSystem(t *testing.T) {
	assertSameFindings := func(t *testing.T, example check.Example) {
		dir := newExampleRunner(t, example).dir
		want, got := lintFileSystem(t, vfs.Disk{}, dir), lintFileSystem(t, caseInsensitiveDisk{}, dir)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", example[0].Path, got, want)
		}
	}
	forEachCheck(t, func(t *testing.T, c lint.Check) { assertSameFindings(t, c.Bad) })
	for _, example := range []check.Example{
		{{Path: "claude.md", Text: "Test.\n"}},
		{{Path: "CLAUDE.md", Text: "@docs/style.md\n"}, {Path: "docs/Style.md", Text: "Tabs.\n"}},
		{{Path: ".claude/skills/s/skill.md", Text: "---\ndescription: Does it\n---\nDo it.\n"}},
		{{Path: ".claude/Settings.json", Text: "{}\n"}},
		{{Path: ".claude/Rules/a.md", Text: "Test.\n"}},
	} {
		assertSameFindings(t, example)
	}
}

func TestPathArgumentIsCaseInsensitive(t *testing.T) {
	dir := newExampleRunner(t, check.Example{{Path: ".claude/settings.json", Text: `{"model": "opus",}`}}).dir
	got := lintFileSystem(t, caseInsensitiveDisk{}, dir, dir+"/.Claude/SETTINGS.json")
	if len(got) != 1 || !strings.HasPrefix(got[0], ".claude/settings.json ") {
		t.Errorf("got %q, want one finding in .claude/settings.json", got)
	}
}

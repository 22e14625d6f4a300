package staged

import (
	"maps"
	"slices"
	"testing"

	"ccfg/core/check"
	"ccfg/core/vfs"
)

func TestEachParentFindingMatchesOnce(t *testing.T) {
	newKey := func(line string) findingKey { return findingKey{"CLAUDE.md", "a", check.Warning, line} }
	moreSevere, otherFile := newKey("x"), newKey("x")
	moreSevere.severity, otherFile.file = check.Error, "api/CLAUDE.md"
	for name, c := range map[string]struct {
		now, before []findingKey
		want        []int
	}{
		"edited line":                  {[]findingKey{newKey("y")}, []findingKey{newKey("x")}, []int{0}},
		"duplicate on an earlier line": {[]findingKey{newKey("y"), newKey("x")}, []findingKey{newKey("x")}, []int{1}},
		"exact duplicate":              {[]findingKey{newKey("x"), newKey("x")}, []findingKey{newKey("x")}, []int{0}},
		"higher severity":              {[]findingKey{moreSevere}, []findingKey{newKey("x")}, nil},
		"other file":                   {[]findingKey{otherFile}, []findingKey{newKey("x")}, nil},
	} {
		if got := findPreexistingIndexes(c.now, c.before); !slices.Equal(got, c.want) {
			t.Errorf("%s: matched %v, want %v", name, got, c.want)
		}
	}
}

func TestDirectoryIsRenamedOnlyIfRemoved(t *testing.T) {
	root := vfs.FromOS(t.TempDir())
	files := map[string]*vfs.Content{root + "/a/unmoved": {}}
	commit := &vfs.Repo{Root: root, Tree: vfs.NewTree(vfs.Overlay{FS: vfs.Disk{}, Files: files})}
	got := addDirectoryRenames(map[string]string{"a/b/c/f": "x/b/c/f", "old/f": "new/g", "top": "sub/top"}, commit)
	want := map[string]string{"a/b/c/f": "x/b/c/f", "a/b/c": "x/b/c", "a/b": "x/b", "old/f": "new/g", "top": "sub/top"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

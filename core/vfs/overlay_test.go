package vfs

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"
)

func TestOverlay(t *testing.T) {
	root := NewTree(Disk{}).Resolve(FromOS(t.TempDir()))
	for _, name := range []string{"edited", "gone", "kept"} {
		if err := os.WriteFile(ToOS(root+"/"+name), []byte("saved"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	unsaved := &Content{Data: []byte("unsaved"), Mode: 0o644}
	changes := map[string]*Content{
		root + "/edited": unsaved, root + "/gone": nil, root + "/fresh/deep/file": unsaved, root + "/never/was": nil,
	}
	t.Run("Overlay", func(t *testing.T) { assertOverlayApplied(t, NewTree(Overlay{Disk{}, changes}), root) })
	t.Run("WithOverlay", func(t *testing.T) { assertOverlayApplied(t, NewTree(Disk{}).WithOverlay(changes), root) })
}

func assertOverlayApplied(t *testing.T, tree *Tree, root string) {
	for dir, want := range map[string][]Entry{
		"":            {{"edited", 0}, {"fresh", fs.ModeDir}, {"kept", 0}},
		"/fresh":      {{"deep", fs.ModeDir}},
		"/fresh/deep": {{"file", 0}},
		"/never":      nil,
	} {
		if got, _ := tree.ReadDir(root + dir); !slices.Equal(got, want) {
			t.Errorf("%q lists %v, want %v", dir, got, want)
		}
	}
	for name, want := range map[string]string{"edited": "unsaved", "kept": "saved", "fresh/deep/file": "unsaved"} {
		if file, err := tree.Read(root + "/" + name); err != nil || file.Text != want {
			t.Errorf("%s does not contain %q: %v", name, want, err)
		}
	}
	for _, name := range []string{"gone", "never", "fre"} {
		if _, err := tree.Read(root + "/" + name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

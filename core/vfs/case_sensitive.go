package vfs

import (
	"io/fs"
	"path"
	"strings"

	"ccfg/core/parallel"
)

// NewCaseSensitiveTree returns a tree in which names in the checkout at root are case-sensitive, as in git and on
// Linux. Results are then the same on every machine, even if this disk is case-insensitive.
func NewCaseSensitiveTree(tree *Tree, root string) *Tree {
	if !tree.Exists(path.Join(root, ".GIT")) {
		return tree
	}
	return NewTree(&caseSensitiveFS{FS: tree.FS(), root: root})
}

type caseSensitiveFS struct {
	FS
	root string
	// namesByDir has each entry's exact name, and its lower-case name with a "/" prefix.
	namesByDir parallel.Memo[string, map[string]bool]
}

// Lstat is enough to hide a file, as a Tree reads nothing that it has not found first.
func (e *caseSensitiveFS) Lstat(name string) (Info, error) {
	info, err := e.FS.Lstat(name)
	if below, _ := CutDirPrefix(e.root, name); err != nil || below == "" {
		return info, err
	}
	dir, base := path.Dir(name), path.Base(name)
	listed := e.namesByDir.Get(dir, func() map[string]bool {
		entries, _ := e.ReadDir(dir)
		names := make(map[string]bool, 2*len(entries))
		for _, entry := range entries {
			names[entry.Name], names["/"+strings.ToLower(entry.Name)] = true, true
		}
		return names
	})
	if !listed[base] && listed["/"+strings.ToLower(base)] {
		return Info{}, fs.ErrNotExist
	}
	return info, nil
}

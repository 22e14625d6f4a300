package project

import (
	"io/fs"
	"path"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/vfs"
)

// NewCleanCheckoutLaunch returns a launch in dir as in a fresh clone: without user and managed files, the directories
// above the repository, or untracked local files.
func NewCleanCheckoutLaunch(tree *vfs.Tree, git vfs.Git, dir string) *claude.Launch {
	return claude.NewRepositoryOnlyLaunch(vfs.NewTree(cleanCheckoutFS{tree.FS(), tree, git}), dir)
}

type cleanCheckoutFS struct {
	vfs.FS
	tree *vfs.Tree
	git  vfs.Git
}

func (c cleanCheckoutFS) isUntrackedLocalFile(dir, name string) bool {
	return (name == "CLAUDE.local.md" || name == "settings.local.json") && !c.git.IsTracked(path.Join(dir, name))
}

// Lstat and ReadDir suffice to hide a file, because a Tree reads only files that one of them has found.
func (c cleanCheckoutFS) Lstat(name string) (vfs.Info, error) {
	info, err := c.FS.Lstat(name)
	if err == nil && c.isUntrackedLocalFile(path.Split(name)) {
		return vfs.Info{}, fs.ErrNotExist
	}
	return info, err
}

// ReadDir reuses the directories that c.tree has already read.
func (c cleanCheckoutFS) ReadDir(name string) ([]vfs.Entry, error) {
	entries, err := c.tree.ReadResolvedDir(name)
	isHidden := func(entry vfs.Entry) bool { return c.isUntrackedLocalFile(name, entry.Name) }
	if slices.ContainsFunc(entries, isHidden) {
		entries = slices.DeleteFunc(slices.Clone(entries), isHidden)
	}
	return entries, err
}

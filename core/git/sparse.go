package git

import (
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"

	"ccfg/core/parallel"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
)

// WithSparseOmittedFiles returns tree plus the files that a sparse checkout at root omits, or tree itself if there are
// none. Reading such a file starts a git process, which exits when the returned tree is garbage collected.
func (cl Client) WithSparseOmittedFiles(tree *vfs.Tree, root string) *vfs.Tree {
	c := cl.newCheckout(tree, root)
	omitted := c.listSparseEntries()
	if len(omitted) == 0 {
		return tree
	}
	store := &objectStore{checkout: c}
	v := &snapshotFS{objects: store, disk: tree.FS(), entries: omitted, failures: &readFailures{}}
	runtime.AddCleanup(v, (*objectStore).close, store) // the language server creates a tree for each save
	return tree.WithSharedCache(sparseFS{tree.FS(), v})
}

// IsSparse reports whether the checkout at root omits any files.
func (cl Client) IsSparse(tree *vfs.Tree, root string) bool {
	return len(cl.newCheckout(tree, root).listSparseEntries()) > 0
}

func (c *checkout) listSparseEntries() entryList {
	if !c.IsRepository() || !c.tree.Exists(c.getWorktreeGitPath("info/sparse-checkout")) {
		return nil
	}
	return sliceutil.Filter(c.trackedEntries(), func(e entry) bool { return e.skipWorktree })
}

// sparseFS falls back to the index for files that are not on disk.
type sparseFS struct {
	vfs.FS
	omitted *snapshotFS
}

func readWithFallback[T any](name string, readFromDisk, readSparseOmitted func(string) (T, error)) (T, error) {
	found, err := readFromDisk(name)
	if errors.Is(err, fs.ErrNotExist) {
		return readSparseOmitted(name)
	}
	return found, err
}

func (s sparseFS) Lstat(name string) (vfs.Info, error) {
	return readWithFallback(name, s.FS.Lstat, s.omitted.Lstat)
}

func (s sparseFS) ReadLink(name string) (string, error) {
	return readWithFallback(name, s.FS.ReadLink, s.omitted.ReadLink)
}

func (s sparseFS) ReadFile(name string) ([]byte, error) {
	return readWithFallback(name, s.FS.ReadFile, s.omitted.ReadFile)
}

func (s sparseFS) ReadDir(name string) ([]vfs.Entry, error) {
	onDisk, err := s.FS.ReadDir(name)
	var recorded []vfs.Entry
	relative, delegate, _ := s.omitted.findDelegateFS(name, true)
	if submodule, ok := delegate.(*snapshotFS); ok {
		recorded, _ = submodule.ReadDir(name)
	} else if delegate == nil {
		recorded = s.omitted.entries.listChildren(relative)
	}
	more := slices.DeleteFunc(recorded, func(e vfs.Entry) bool { return hasEntry(onDisk, e.Name) })
	if len(more) == 0 {
		return onDisk, err
	}
	return sortByName(append(more, onDisk...)), nil
}

// Omissions finds the tracked files that are absent from the working tree and have the skip-worktree flag,
// as in a sparse checkout. It reads each index once.
type Omissions struct {
	Tree      *vfs.Tree
	checkouts parallel.Memo[string, *checkout]
}

// FindConflictingOmittedPath returns the omitted path that a new file at the real path name would replace, or "": name
// itself, a directory of that name, or a symlink or submodule in place of one of its parent directories.
func (o *Omissions) FindConflictingOmittedPath(name string) string {
	if o.Tree.Exists(name) {
		return ""
	}
	for _, root := range slices.Backward(vfs.ListPathsBetween("/", path.Dir(name))) {
		if !o.Tree.Exists(path.Join(root, ".git")) {
			continue
		}
		opened := o.checkouts.Get(root, func() *checkout { return Client{}.newCheckout(o.Tree, root) })
		tracked := opened.trackedEntries()
		for _, step := range vfs.ListPathsBetween(root, name) {
			if e := tracked.find(vfs.Rel(root, step)); e != nil && e.skipWorktree && !o.Tree.Exists(step) {
				return step
			}
		}
		if slices.ContainsFunc(tracked.listEntriesUnderDir(vfs.Rel(root, name)), func(e entry) bool {
			return e.skipWorktree
		}) {
			return name
		}
		break
	}
	return ""
}

package git

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ccfg/core/parallel"
	"ccfg/core/vfs"
)

const workingTreeName = "the working tree"

// OpenWorkingTree returns what "git add -A" would record at root, for comparison with the result of OpenRevision.
// Ignored files are absent. Sparse paths and uninitialised submodules are read as the index records them.
func (cl Client) OpenWorkingTree(tree *vfs.Tree, root string) (*Snapshot, error) {
	tree = vfs.NewCaseSensitiveTree(tree, root)
	repo, err := cl.ListFiles(cl.WithSparseOmittedFiles(tree, root), root)
	if err != nil {
		return nil, err
	}
	c := repo.Git.(*checkout)
	if _, err := c.index(); err != nil {
		return nil, err
	}
	outermost := &superproject{checkout: c}
	store := &objectStore{checkout: cl.newCheckout(tree, root)}
	absent := &snapshotFS{objects: store, disk: tree.FS(), entries: outermost.listEntriesNotCheckedOut(),
		committedOnly: true, failures: &readFailures{}}
	paths := mergePaths(outermost.dropIgnored(repo.Paths), absent.listSubmodulePaths())
	outermost.merged = tree.WithSharedCache(sparseFS{committableFS{tree, outermost, absent.failures}, absent})
	repo = &vfs.Repo{Tree: outermost.merged, Root: root, Git: outermost, Paths: paths, Unreadable: repo.Unreadable}
	return &Snapshot{Repo: repo, name: workingTreeName, view: absent, checkout: c}, nil
}

// superproject is a checkout that delegates queries about the files of a submodule to that submodule's checkout.
type superproject struct {
	*checkout
	// merged adds the uninitialised submodules to the tree. Only the outermost checkout has it.
	merged     *vfs.Tree
	submodules parallel.Memo[string, *superproject]
}

func (s *superproject) openSubmodule(relative string) *superproject {
	return s.submodules.Get(relative, func() *superproject {
		client := Client{Home: s.Home, Env: maps.Clone(s.Env)}
		delete(client.Env, "GIT_INDEX_FILE")
		return &superproject{checkout: client.newCheckout(s.tree, path.Join(s.root, relative))}
	})
}

// listEntriesNotCheckedOut returns the sparse paths, the uninitialised submodules at any depth, and .gitmodules.
func (s *superproject) listEntriesNotCheckedOut() (absent entryList) {
	isSparse := len(s.listSparseEntries()) > 0
	for _, e := range s.trackedEntries() {
		if isSparse && e.skipWorktree && e.mode != modeSubmodule || e.path == ".gitmodules" {
			absent = append(absent, e)
			continue
		}
		if e.mode != modeSubmodule {
			continue
		}
		if found, err := s.tree.ReadDir(path.Join(s.root, e.path)); len(found) == 0 && (err == nil || e.skipWorktree) {
			absent = append(absent, e)
		} else if submodule := s.openSubmodule(e.path); submodule.IsRepository() {
			for _, inner := range submodule.listEntriesNotCheckedOut() {
				if inner.path = e.path + "/" + inner.path; inner.mode == modeSubmodule {
					absent = append(absent, inner)
				}
			}
		}
	}
	slices.SortFunc(absent, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return absent
}

// findInnermostCheckout returns the innermost initialised checkout that contains name.
func (s *superproject) findInnermostCheckout(name string) *checkout {
	relative, _ := vfs.CutDirPrefix(s.root, name)
	if gitlink := s.trackedEntries().findSubmoduleAbove(relative); gitlink != nil {
		if submodule := s.openSubmodule(gitlink.path); submodule.IsRepository() {
			return submodule.findInnermostCheckout(name)
		}
	}
	return s.checkout
}

func (s *superproject) IsTracked(name string) bool {
	return s.findInnermostCheckout(name).IsTracked(name)
}

func (s *superproject) IsExecutable(name string) bool {
	if !s.tree.Exists(name) { // in an uninitialised submodule
		info, err := s.merged.Stat(name)
		return err == nil && info.Mode&0o100 != 0
	}
	return s.findInnermostCheckout(name).IsExecutable(name)
}

// isIgnoredOrNestedGitDir reports whether no commit can contain name: it is ignored, or is the .git of a nested
// repository.
func (s *superproject) isIgnoredOrNestedGitDir(name string) bool {
	if path.Base(name) == ".git" {
		return path.Dir(name) != s.root && vfs.IsWithin(s.root, name)
	}
	owner := s.findInnermostCheckout(name)
	relative, inside := vfs.CutDirPrefix(owner.root, name)
	return inside && !vfs.IsWithin(".git", relative) &&
		owner.trackedEntries().find(relative) == nil && owner.IsIgnored(name)
}

// dropIgnored filters sorted paths in place. It walks the index alongside, so that a tracked path costs no lookup.
func (s *superproject) dropIgnored(paths []string) []string {
	rest := s.trackedEntries()
	return slices.DeleteFunc(paths, func(relative string) bool {
		for len(rest) > 0 && rest[0].path < relative {
			rest = rest[1:]
		}
		return (len(rest) == 0 || rest[0].path != relative) && s.isIgnoredOrNestedGitDir(path.Join(s.root, relative))
	})
}

// committableFS is the disk without the files that no commit can contain.
type committableFS struct {
	tree         *vfs.Tree
	superproject *superproject
	failures     *readFailures
}

func (w committableFS) recordFailure(name string, err error) {
	switch relative, inside := vfs.CutDirPrefix(w.superproject.root, name); {
	case !inside || err == nil:
	case errors.Is(err, fs.ErrPermission), errors.Is(err, vfs.ErrPermission):
		w.failures.record(entry{path: relative}, vfs.ErrPermission)
	case errors.Is(err, vfs.ErrTooLarge):
		w.failures.record(entry{path: relative}, vfs.ErrTooLarge)
	}
}

// Lstat and ReadDir are enough to hide a file, as a Tree reads nothing that it has not found first.
func (w committableFS) Lstat(name string) (vfs.Info, error) {
	info, err := w.tree.FS().Lstat(name)
	w.recordFailure(name, err)
	if err == nil && w.superproject.isIgnoredOrNestedGitDir(name) {
		return vfs.Info{}, fs.ErrNotExist
	}
	return info, err
}

func (w committableFS) ReadDir(name string) ([]vfs.Entry, error) {
	found, err := w.tree.ReadResolvedDir(name)
	w.recordFailure(name, err)
	var tracked []vfs.Entry // avoids the slower isIgnoredOrNestedGitDir for most entries
	if relative, inside := vfs.CutDirPrefix(w.superproject.root, name); inside {
		tracked = w.superproject.trackedEntries().listChildren(relative)
	}
	isExcluded := func(e vfs.Entry) bool {
		return !hasEntry(tracked, e.Name) && w.superproject.isIgnoredOrNestedGitDir(path.Join(name, e.Name))
	}
	if slices.ContainsFunc(found, isExcluded) {
		found = slices.DeleteFunc(slices.Clone(found), isExcluded)
	}
	return found, err
}

func (w committableFS) ReadFile(name string) ([]byte, error) {
	data, err := w.tree.FS().ReadFile(name)
	w.recordFailure(name, err)
	return data, err
}

func (w committableFS) ReadLink(name string) (string, error) { return w.tree.FS().ReadLink(name) }

package git

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
)

// Commit is what "git commit" would record now.
type Commit struct {
	*Snapshot
	// Parents returns none for a first commit, and several in a merge. OpenStagedCommit starts it in the background.
	Parents func() ([]*Parent, error)
}

// Parent is a parent of the staged commit.
type Parent struct {
	commit  *Snapshot
	changes []entryChange
}

// OpenStagedCommit returns the index of the checkout at root.
func (cl Client) OpenStagedCommit(tree *vfs.Tree, root string) (*Commit, error) {
	c := cl.newCheckout(tree, root)
	if !c.IsRepository() {
		return nil, ErrNoRepository
	}
	store := &objectStore{checkout: c}
	changes := sync.OnceValues(store.diffIndexAgainstParents)
	go changes() //nolint:errcheck // Parents returns the error
	index, err := c.index()
	if i := slices.IndexFunc(index.entries, func(e entry) bool { return e.conflicted }); i >= 0 {
		err = errors.New(index.entries[i].path + ` has a merge conflict: resolve it and run "git add" first`)
	}
	if err != nil {
		_, _ = changes() // wait for the git process
		store.close()
		return nil, err
	}
	changed := sync.OnceValue(func() func(string) bool {
		all, _ := changes()
		return newChangedPathPredicate(all)
	})
	v := &snapshotFS{objects: store, entries: filterCommittable(index.entries)}
	v.isChanged = func(relative string) bool { return changed()(relative) }
	staged := newSnapshot("the index", v, v.entries.listPaths(), tree)
	deleted := sync.OnceValue(func() map[string]bool {
		all, _ := changes()
		return findDeletedPaths(slices.Concat(all...))
	})
	staged.checkout.isDeleted = func(relative string) bool {
		return !tree.Exists(staged.Abs(relative)) && deleted()[relative]
	}
	listParents := func() ([]*Parent, error) {
		all, err := changes()
		return sliceutil.Map(all, func(ofParent []entryChange) *Parent { return &Parent{staged, ofParent} }), err
	}
	return &Commit{staged, listParents}, nil
}

// newChangedPathPredicate returns a predicate for the paths that differ from every parent. In a first commit all do.
func newChangedPathPredicate(changesByParent [][]entryChange) func(relative string) bool {
	parentCounts := map[string]int{}
	for _, c := range slices.Concat(changesByParent...) {
		if c.before.id != c.after.id || c.before.path != c.after.path {
			parentCounts[c.after.path]++
		}
	}
	return func(relative string) bool { return parentCounts[relative] == len(changesByParent) }
}

// findDeletedPaths returns nil if a .gitignore also changes: the deleted files are then assumed to be build output.
func findDeletedPaths(changes []entryChange) map[string]bool {
	deleted := map[string]bool{}
	for _, c := range changes {
		if path.Base(c.after.path) == ".gitignore" {
			return nil
		}
		if c.before.mode != 0 && (c.after.mode == 0 || c.after.path != c.before.path) {
			deleted[c.before.path] = true
		}
	}
	return deleted
}

func (o *objectStore) diffIndexAgainstParents() ([][]entryChange, error) {
	var all [][]entryChange
	mergeHeads := strings.Fields(o.readRawFileText(o.getWorktreeGitPath("MERGE_HEAD")))
	for _, parent := range append([]string{"HEAD"}, mergeHeads...) {
		if parent[0] == '-' {
			return nil, errors.New("MERGE_HEAD is not a valid commit id")
		}
		changes, err := o.diffRevision(parent, true)
		if err != nil {
			if _, unborn := o.Run(o.root, "rev-parse", "--verify", "--quiet", "HEAD"); isNotFoundExit(unborn) {
				return nil, nil
			}
			return nil, err
		}
		all = append(all, changes)
	}
	return all, nil
}

// Repo returns the parent's files. Closing the Commit closes them too.
func (p *Parent) Repo() *vfs.Repo {
	staged := p.commit.view
	all, paths := staged.entries.revertChanges(p.changes, p.commit.ownPaths)
	v := &snapshotFS{objects: staged.objects, entries: all, isChanged: staged.isChanged}
	return newSnapshot("the parent commit", v, paths, p.commit.Tree).Repo
}

// Renames maps the old path of each file that the commit moves to its new one. Both are relative to the root.
func (p *Parent) Renames() map[string]string {
	renames := map[string]string{}
	for _, c := range p.changes {
		if c.before.path != c.after.path {
			renames[c.before.path] = c.after.path
		}
	}
	return renames
}

// IsUnchangedForFilesRead reports whether every read from the Commit so far would have had the same result in the
// parent: the two have the same paths and modes, and none of the files that differ has been opened.
func (p *Parent) IsUnchangedForFilesRead() bool {
	return !slices.ContainsFunc(p.changes, func(c entryChange) bool {
		_, opened := p.commit.view.opened.Load(c.after.path)
		return opened || c.before.path != c.after.path || c.before.mode != c.after.mode
	})
}

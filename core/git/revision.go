package git

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ccfg/core/check"
	"ccfg/core/vfs"
)

// ErrNoRepository means that the operation requires a git repository, and the directory is not in one.
var ErrNoRepository = errors.New("this command requires a git repository, and the directory is not in one")

// OpenRevision returns the checkout at root as of rev, which is any name of a commit or a tree.
// Its submodules are at their recorded commits, and no ignored or untracked file is part of it.
func (cl Client) OpenRevision(tree *vfs.Tree, root, rev string) (*Snapshot, error) {
	c := cl.newCheckout(tree, root)
	if !c.IsRepository() {
		return nil, ErrNoRepository
	}
	id, err := c.resolveTreeID(rev)
	if err != nil {
		return nil, err
	}
	store := &objectStore{checkout: c}
	changes, err := store.diffRevision(id, false)
	index, indexErr := c.index()
	if err := cmp.Or(err, indexErr); err != nil {
		store.close()
		return nil, err
	}
	staged := filterCommittable(index.entries)
	all, paths := staged.revertChanges(changes, staged.listPaths())
	files := &snapshotFS{objects: store, entries: all, committedOnly: true}
	return newSnapshot(check.Quote(rev), files, paths, tree), nil
}

func (c *checkout) resolveTreeID(rev string) (string, error) {
	if rev == "" || rev[0] == '-' {
		return "", fmt.Errorf("%s is not a revision: specify a branch, a tag or a commit", check.Quote(rev))
	}
	// In two steps, because a suffix would become part of a search such as ":/fix".
	id, err := c.Run(c.root, "rev-parse", "--verify", "--quiet", rev)
	if err == nil {
		id, err = c.Run(c.root, "rev-parse", "--verify", "--quiet", id+"^{tree}")
	}
	switch {
	case !isNotFoundExit(err):
		return id, err
	case c.tree.Exists(c.getCommonGitPath("shallow")):
		return "", fmt.Errorf("this shallow clone has no revision %s: "+
			`run "git fetch --unshallow", or set "fetch-depth: 0" in actions/checkout`, check.Quote(rev))
	}
	return "", fmt.Errorf("unknown revision %s: "+
		"specify a branch, a tag or a commit, and fetch it first if it is remote", check.Quote(rev))
}

// ResolveRange returns the two revisions that "git diff" compares for A..B or A...B.
func (cl Client) ResolveRange(root, revisionRange string) ([]string, error) {
	from, to, useMergeBase := strings.Cut(revisionRange, "...")
	if !useMergeBase {
		from, to, _ = strings.Cut(revisionRange, "..")
	}
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	if !useMergeBase {
		return []string{from, to}, nil
	}
	mergeBase, err := cl.Run(root, "merge-base", "--end-of-options", from, to)
	if err != nil {
		return nil, fmt.Errorf("%s and %s have no common ancestor; "+
			"check the names, and in a shallow clone run `git fetch --unshallow`", from, to)
	}
	return []string{mergeBase, to}, nil
}

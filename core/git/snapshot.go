package git

import (
	"cmp"
	"slices"
	"strings"

	"ccfg/core/vfs"
)

// Snapshot is the content of the index, a revision or the working tree. Close it after use.
// In a snapshot of the index, ignored files on disk are readable, but are not in Paths.
type Snapshot struct {
	*vfs.Repo
	// name identifies the snapshot in error messages.
	name     string
	view     *snapshotFS
	checkout *checkout
	// ownPaths is Paths without the files of submodules.
	ownPaths []string
}

// Close ends the git process that reading may have started.
func (s *Snapshot) Close() { s.view.objects.close() }

// newSnapshot reuses the parse results of cacheSource for files with the same text. paths is v.entries.listPaths().
func newSnapshot(name string, v *snapshotFS, paths []string, cacheSource *vfs.Tree) *Snapshot {
	store := v.objects
	v.disk, v.failures = store.tree.FS(), &readFailures{}
	tree := cacheSource.WithSharedCache(v)
	state := store.newCheckout(tree, store.root)
	state.config, state.globalIgnoreRules, state.committedOnly = store.config, store.globalIgnoreRules, v.committedOnly
	state.index = func() (index, error) { return index{entries: v.entries}, nil }
	repo := &vfs.Repo{Tree: tree, Root: store.root, Git: state, Paths: mergePaths(paths, v.listSubmodulePaths())}
	return &Snapshot{repo, name, v, state, paths}
}

func mergePaths(sorted, more []string) []string {
	if len(more) == 0 {
		return sorted
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(sorted, more))))
}

// revertChanges returns the entries and their paths as they were before changes.
func (all entryList) revertChanges(changes []entryChange, paths []string) (entryList, []string) {
	var restored entryList
	for _, c := range changes {
		if c.before.mode != 0 {
			current := all.find(c.before.path)
			c.before.skipWorktree = current != nil && current.skipWorktree
			restored = append(restored, c.before)
		}
	}
	slices.SortFunc(restored, func(a, b entry) int { return cmp.Compare(a.path, b.path) })
	return revertChangedItems(all, changes, restored, func(e entry) string { return e.path }),
		revertChangedItems(paths, changes, restored.listPaths(), func(name string) string { return name })
}

// listPaths returns what ListFiles would find in a clean checkout of the entries.
func (all entryList) listPaths() []string {
	paths := make([]string, 0, len(all))
	checkedDir := "" // ends in a slash; neither it nor an ancestor is excluded
	for len(all) > 0 {
		name := all[0].path
		if rest, within := strings.CutPrefix(name, checkedDir); !within || strings.Contains(rest, "/") {
			dir := name[:strings.LastIndexByte(name, '/')+1]
			if outer := findExcludedAncestor(dir, checkedDir); outer != "" {
				paths = append(paths, all.listClaudeConfigPaths(outer)...)
				all = all[max(len(all.listEntriesUnderDir(outer)), 1):]
				continue
			}
			checkedDir = dir
		}
		if all[0].mode != modeSubmodule {
			paths = append(paths, name)
		}
		all = all[1:]
	}
	return paths
}

package git

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// entryChange is one difference between a revision and the index. A side on which there is no file has mode 0.
type entryChange struct{ before, after entry }

// diffRevision compares rev with the index, which is many times faster than listing rev.
func (o *objectStore) diffRevision(rev string, findRenames bool) ([]entryChange, error) {
	changes, ok := o.diffRevisionUsingCachedTrees(rev)
	isAdded := func(c entryChange) bool { return c.before.mode == 0 }
	isRemoved := func(c entryChange) bool { return c.after.mode == 0 }
	if !ok || findRenames && slices.ContainsFunc(changes, isAdded) && slices.ContainsFunc(changes, isRemoved) {
		return o.runDiffIndex(rev, findRenames)
	}
	return changes, nil
}

func (c *checkout) runDiffIndex(rev string, findRenames bool) ([]entryChange, error) {
	renames := "--no-renames"
	if findRenames {
		renames = "--find-renames"
	}
	out, err := c.Run(c.root, "diff-index", "--cached", "--raw", "-z", "--no-abbrev", "--ita-invisible-in-index",
		"--ignore-submodules=none", renames, rev, "--")
	var changes []entryChange
	// Each record is ":MODE MODE ID ID STATUS\0PATH\0", with a second path if the status is R.
	for fields := strings.Split(out, "\x00"); len(fields) > 2; {
		head := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		if len(head) != 5 {
			return nil, errors.New("unexpected output from git diff-index")
		}
		last := 1
		if head[4][0] == 'R' {
			last = 2
		}
		before, after := newEntry(fields[1], head[0], head[2]), newEntry(fields[last], head[1], head[3])
		changes = append(changes, entryChange{before, after})
		fields = fields[last+1:]
	}
	return changes, err
}

// maxTreeReads is about how many trees can be read one by one in the time that git needs to read a large index.
const maxTreeReads = 64

// diffRevisionUsingCachedTrees avoids a second read of the index by git: it reads only the trees of rev whose ids
// differ from the cached ones. It returns false if there are more than maxTreeReads.
func (o *objectStore) diffRevisionUsingCachedTrees(rev string) ([]entryChange, bool) {
	root := o.readObjectByName(rev + "^{tree}")
	index, err := o.index()
	if root.err != nil || err != nil {
		return nil, false
	}
	c := treeDiff{objectStore: o, remaining: filterCommittable(index.entries), treeReadsLeft: maxTreeReads}
	_, cached := parseCachedTree(index.cachedTrees, len(root.id))
	ok := c.compareTreeWithIndex("", root, cached)
	c.recordNextEntriesAsAdded(len(c.remaining))
	return c.changes, ok
}

// treeDiff iterates over a revision and the index in parallel. Both are sorted by path.
type treeDiff struct {
	*objectStore
	remaining     entryList
	changes       []entryChange
	treeReadsLeft int
}

// compareTreeWithIndex compares the tree at dir, which is "" or ends in a slash. Its records are "MODE NAME\0ID".
func (c *treeDiff) compareTreeWithIndex(dir string, tree object, cached cachedTree) bool {
	if c.treeReadsLeft--; c.treeReadsLeft < 0 || tree.err != nil {
		return false
	}
	idSize := len(tree.id)
	subtrees := cached.listSubtrees(idSize)
	for records := string(tree.data); records != ""; {
		head, rest, _ := strings.Cut(records, "\x00")
		octal, name, _ := strings.Cut(head, " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || len(rest) < idSize {
			return false
		}
		before := entry{path: dir + name, id: rest[:idSize], mode: uint32(mode)}
		if records = rest[idSize:]; mode != modeDir {
			c.compareFileWithIndex(before)
			continue
		}
		c.recordAddedFilesSortedBefore(before.path + "/")
		if subtrees[name].id == before.id {
			c.remaining = c.remaining[len(c.remaining.listEntriesUnderDir(before.path)):]
		} else if !c.compareTreeWithIndex(before.path+"/", c.readObjectByID(before.id), subtrees[name]) {
			return false
		}
	}
	return true
}

func (c *treeDiff) compareFileWithIndex(before entry) {
	c.recordAddedFilesSortedBefore(before.path)
	after := entry{path: before.path}
	if len(c.remaining) > 0 && c.remaining[0].path == before.path {
		after, c.remaining = c.remaining[0], c.remaining[1:]
	}
	if after != before {
		c.changes = append(c.changes, entryChange{before, after})
	}
}

// recordAddedFilesSortedBefore records the remaining index entries that sort before name as added files.
func (c *treeDiff) recordAddedFilesSortedBefore(name string) {
	c.recordNextEntriesAsAdded(len(c.remaining) - len(c.remaining.skipEntriesBefore(name)))
}

func (c *treeDiff) recordNextEntriesAsAdded(count int) {
	for _, added := range c.remaining[:count] {
		c.changes = append(c.changes, entryChange{entry{path: added.path}, added})
	}
	c.remaining = c.remaining[count:]
}

// revertChangedItems returns the sorted list current without the paths that changes touch, and with the items of
// restored.
func revertChangedItems[T any](current []T, changes []entryChange, restored []T, getPath func(T) string) []T {
	touched := make([]string, 0, 2*len(changes))
	for _, c := range changes {
		touched = append(touched, c.before.path, c.after.path)
	}
	slices.Sort(touched)
	before := make([]T, 0, len(current)+len(restored))
	comparePath := func(item T, name string) int { return cmp.Compare(getPath(item), name) }
	for _, name := range touched {
		offset, found := slices.BinarySearchFunc(current, name, comparePath)
		if before, current = append(before, current[:offset]...), current[offset:]; found {
			current = current[1:]
		}
		if len(restored) > 0 && getPath(restored[0]) == name {
			before, restored = append(before, restored[0]), restored[1:]
		}
	}
	return append(before, current...)
}

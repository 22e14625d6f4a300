package git

import (
	"strconv"
	"strings"
)

// cachedTree is one directory in the index's TREE extension, where git caches tree ids. The zero value is a cache miss.
type cachedTree struct {
	// id is "" if a file in the directory has changed since git computed it.
	id string
	// descendants starts with the records of the subdirectories, in depth-first order.
	descendants  string
	subtreeCount int
}

// parseCachedTree parses the record at the start of data: "NAME\0FILES SUBTREES\n", then an id unless FILES < 0.
func parseCachedTree(data string, idSize int) (name string, tree cachedTree) {
	name, data, _ = strings.Cut(data, "\x00")
	counts, data, _ := strings.Cut(data, "\n")
	files, subtrees, _ := strings.Cut(counts, " ")
	if strings.HasPrefix(files, "-") {
		idSize = 0
	}
	count, err := strconv.Atoi(subtrees)
	if err != nil || count < 0 || count > len(data) || len(data) < idSize {
		return "", cachedTree{}
	}
	return name, cachedTree{data[:idSize], data[idSize:], count}
}

// listSubtrees returns the direct subdirectories of t by name.
func (t cachedTree) listSubtrees(idSize int) map[string]cachedTree {
	children := map[string]cachedTree{}
	rest, skipCount := t.descendants, 0
	for remaining := t.subtreeCount; remaining > 0 && rest != ""; {
		name, subtree := parseCachedTree(rest, idSize)
		if skipCount == 0 {
			children[name], remaining = subtree, remaining-1
		}
		rest, skipCount = subtree.descendants, max(skipCount-1, 0)+subtree.subtreeCount
	}
	return children
}

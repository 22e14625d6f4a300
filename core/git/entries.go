package git

import (
	"slices"
	"sort"
	"strings"
)

// The modes that git records.
const (
	modeDir        = 0o040000
	modeRegular    = 0o100644
	modeExecutable = 0o100755
	modeSymlink    = 0o120000
	modeSubmodule  = 0o160000
)

// entry is one file of the index or of a revision.
type entry struct {
	path string
	// id is the object id, in raw bytes.
	id           string
	mode         uint32
	conflicted   bool // one stage of an unresolved merge
	intentToAdd  bool // added by "git add -N"
	skipWorktree bool // omitted by a sparse checkout
}

// entryList is sorted by path.
type entryList []entry

// skipEntriesBefore skips the entries that sort before name.
func (all entryList) skipEntriesBefore(name string) entryList {
	return all[sort.Search(len(all), func(i int) bool { return all[i].path >= name }):]
}

func (all entryList) find(name string) *entry {
	if rest := all.skipEntriesBefore(name); len(rest) > 0 && rest[0].path == name {
		return &rest[0]
	}
	return nil
}

// listEntriesUnderDir returns the entries below dir. The root is "".
func (all entryList) listEntriesUnderDir(dir string) entryList {
	if dir == "" {
		return all
	}
	rest := all.skipEntriesBefore(dir + "/")
	return rest[:len(rest)-len(rest.skipEntriesBefore(dir+"0"))] // '0' follows '/'
}

// findSubmoduleAbove returns the gitlink of the submodule that contains name, or nil.
func (all entryList) findSubmoduleAbove(name string) *entry {
	for end := strings.LastIndexByte(name, '/'); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if found := all.find(name[:end]); found != nil && found.mode == modeSubmodule {
			return found
		}
	}
	return nil
}

// filterCommittable returns the entries that a commit would contain.
func filterCommittable(all entryList) entryList {
	pending := func(e entry) bool { return e.intentToAdd || e.conflicted }
	if !slices.ContainsFunc(all, pending) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), pending)
}

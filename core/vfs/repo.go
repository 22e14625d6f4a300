package vfs

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/sliceutil"
)

// Repo is the file list of a whole repository, or of a directory outside git.
type Repo struct {
	*Tree
	// Root is the top-level directory, with symlinks resolved.
	Root string
	// Paths lists files and symlinks, relative to Root and sorted. It omits dependency directories, except for their
	// tracked configuration, and ignored directories, except .claude. It includes individually ignored files, because
	// Claude Code still reads them.
	Paths []string
	// Unreadable lists the directories for which permission was denied, relative to Root and sorted.
	Unreadable []string
	// Nested lists the other repositories below Root, which are not entered, relative to Root and sorted.
	Nested []string
	// ExplicitPaths lists the absolute paths that the user passed. They count as configuration at any location.
	ExplicitPaths []string
	Git           Git

	claudeDirsOnce sync.Once
	claudeDirs     []string
}

// Git reports the git state of a file, by absolute path. Outside git nothing is tracked or ignored.
type Git interface {
	// IsRepository reports whether there is a git repository at all.
	IsRepository() bool
	IsTracked(name string) bool
	// IsIgnored reports whether the file matches an ignore pattern and is not tracked.
	IsIgnored(name string) bool
	// CheckIgnorable returns why a pattern appended to the root .gitignore would not apply to the file, or nil.
	CheckIgnorable(name string) error
	// IsExecutable reports the bit that git would record: the disk's, or the index's if core.fileMode is off.
	IsExecutable(name string) bool
	// IndexHasContent reports whether the staged content of name is exactly text.
	IndexHasContent(name, text string) bool
}

// Abs returns the absolute form of one of Paths.
func (r *Repo) Abs(relative string) string { return path.Join(r.Root, relative) }

// SelectPaths yields, as absolute paths, the elements of Paths for which keepPath is true.
func (r *Repo) SelectPaths(keepPath func(relative string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, relative := range r.Paths {
			if keepPath(relative) && !yield(r.Abs(relative)) {
				return
			}
		}
	}
}

// PathsUnder returns the elements of Paths below the absolute directory dir. They stay relative to Root.
func (r *Repo) PathsUnder(dir string) []string {
	prefix, ok := CutDirPrefix(r.Root, dir)
	switch {
	case !ok:
		return nil
	case prefix == "":
		return r.Paths
	}
	start, _ := slices.BinarySearch(r.Paths, prefix+"/")
	end, _ := slices.BinarySearch(r.Paths, prefix+"0") // '0' follows '/'
	return r.Paths[start:end]
}

// ClaudeDirs lists every directory or symlink named .claude, as absolute paths.
// Paths must not change after the first call.
func (r *Repo) ClaudeDirs() []string {
	r.claudeDirsOnce.Do(func() {
		dirs := append(findClaudeDirs(r.Paths), findClaudeDirs(r.Unreadable)...)
		slices.Sort(dirs)
		r.claudeDirs = sliceutil.Map(slices.Compact(dirs), r.Abs)
	})
	return append([]string(nil), r.claudeDirs...)
}

func findClaudeDirs(paths []string) (dirs []string) {
	for _, relative := range paths {
		// Most paths have one dot, which is faster to search for than the whole name.
		for start := 0; ; start++ {
			i := strings.IndexByte(relative[start:], '.')
			if i < 0 {
				break
			}
			if start += i; start > 0 && relative[start-1] != '/' {
				continue
			}
			if name, _, _ := strings.Cut(relative[start:], "/"); name == ".claude" {
				dirs = append(dirs, relative[:start+len(name)])
			}
		}
	}
	return dirs
}

// Package vfs is ccfg's only way to read files. The working tree, the git index, a revision and
// an editor's unsaved text are each an FS, and are the same to all code that uses a Tree.
package vfs

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// FS is a file system. Names are absolute and clean (see FromOS), and only their last segment can be a symlink:
// a Tree resolves the rest. Implementations are safe for concurrent use.
type FS interface {
	Lstat(name string) (Info, error)
	ReadLink(name string) (string, error)
	// ReadDir lists a directory, sorted by name.
	ReadDir(name string) ([]Entry, error)
	// ReadFile reads a regular file, or returns ErrTooLarge. The result becomes a string, so it must never change.
	ReadFile(name string) ([]byte, error)
}

// UnknownSize is the Size of a file or symlink whose blob is missing, as in a partial clone.
const UnknownSize = -1

// Info describes a file.
type Info struct {
	Mode fs.FileMode
	Size int64
}

// Entry is a directory entry. Type has only the type bits.
type Entry struct {
	Name string
	Type fs.FileMode
}

// FindEntry searches entries, which are sorted by name.
func FindEntry(entries []Entry, name string) (Entry, bool) {
	compareName := func(e Entry, name string) int { return strings.Compare(e.Name, name) }
	if i, ok := slices.BinarySearchFunc(entries, name, compareName); ok {
		return entries[i], true
	}
	return Entry{}, false
}

// Disk is the local file system. Its fields enable optimizations that a long-running process must not use.
type Disk struct {
	// WorkDir is the process's current directory. Paths below it are opened as relative paths, which is faster.
	WorkDir string
	// AllowMmap lets MapFile leave files mapped until the process ends.
	AllowMmap bool
}

func (d Disk) toSyscallPath(name string) string {
	rest, below := strings.CutPrefix(name, d.WorkDir)
	if below && d.WorkDir != "" && len(rest) > 1 && rest[0] == '/' && !onWindows {
		return rest[1:]
	}
	return ToOS(name)
}

// Lstat implements FS.
func (d Disk) Lstat(name string) (Info, error) {
	if onWindows && lacksWindowsVolume(name) {
		return Info{}, fs.ErrNotExist
	}
	info, err := os.Lstat(d.toSyscallPath(name))
	if err != nil {
		return Info{}, err
	}
	return Info{info.Mode(), info.Size()}, nil
}

// ReadLink implements FS.
func (d Disk) ReadLink(name string) (string, error) { return os.Readlink(d.toSyscallPath(name)) }

// The build tag "portable" selects this implementation on Linux too, so that CI tests it.
//go:build !linux || portable

package vfs

import "os"

// ReadDir implements FS.
func (d Disk) ReadDir(name string) ([]Entry, error) {
	found, err := os.ReadDir(d.toSyscallPath(name))
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{entry.Name(), entry.Type()}
	}
	return entries, err
}

// ReadFile implements FS.
func (d Disk) ReadFile(name string) ([]byte, error) {
	if info, err := d.Lstat(name); err == nil && info.Size > MaxSize {
		return nil, ErrTooLarge
	}
	return os.ReadFile(d.toSyscallPath(name))
}

// MapFile is ReadFile in this implementation.
func (d Disk) MapFile(name string) ([]byte, error) { return d.ReadFile(name) }

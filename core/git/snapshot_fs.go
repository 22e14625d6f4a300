package git

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/parallel"
	"ccfg/core/vfs"
)

// snapshotFS is the vfs.FS of a Snapshot, or of one of its submodules.
type snapshotFS struct {
	objects *objectStore
	disk    vfs.FS
	entries entryList
	// committedOnly excludes the ignored files on disk, and reads every submodule at its recorded commit.
	committedOnly bool
	// isChanged is set for a staged commit. It reports whether a path differs from that in every parent.
	isChanged func(relative string) bool
	// base and gitDirs are the path and the possible git directories of a submodule.
	base       string
	gitDirs    []string
	submodules parallel.Memo[string, *snapshotFS]
	// opened has the path of each entry whose content or size was requested.
	opened   sync.Map
	failures *readFailures
}

// isSubmoduleReadFromCommit reports whether a submodule is read at its recorded commit, and not from the disk.
func (v *snapshotFS) isSubmoduleReadFromCommit(gitlink *entry) bool {
	return v.committedOnly || v.isChanged != nil && v.isChanged(gitlink.path)
}

// findDelegateFS returns the file system that serves name or, if isReadDir, the entries of that directory.
// delegate is nil if v serves it. The disk serves every path outside the checkout or inside .git.
func (v *snapshotFS) findDelegateFS(name string, isReadDir bool) (relative string, delegate vfs.FS, err error) {
	relative, inside := vfs.CutDirPrefix(v.objects.root, name)
	if !inside || vfs.IsWithin(".git", relative) || relative == "" && !isReadDir {
		return relative, v.disk, nil
	}
	inner := relative
	if isReadDir {
		inner += "/"
	}
	gitlink := v.entries.findSubmoduleAbove(inner)
	if gitlink == nil {
		return relative, nil, nil
	} else if !v.isSubmoduleReadFromCommit(gitlink) {
		return relative, v.disk, nil
	} else if submodule := v.openSubmodule(gitlink); submodule != nil {
		return relative, submodule, nil
	}
	return relative, nil, fs.ErrNotExist
}

// hasIgnoredFile reports whether name on disk is an ignored file, or a directory that contains one.
func (v *snapshotFS) hasIgnoredFile(name string) bool {
	if v.committedOnly {
		return false
	}
	info, err := v.disk.Lstat(name)
	if err != nil || v.objects.IsIgnored(name) {
		return err == nil
	}
	if !info.Mode.IsDir() {
		return false
	}
	found, _ := v.disk.ReadDir(name)
	return slices.ContainsFunc(found, func(e vfs.Entry) bool {
		return e.Name != ".git" && v.hasIgnoredFile(path.Join(name, e.Name))
	})
}

func (v *snapshotFS) openBlob(e *entry) object {
	v.opened.Store(e.path, true)
	return v.objects.readBlob(e)
}

func (v *snapshotFS) readContent(e *entry) ([]byte, error) {
	found := v.openBlob(e)
	// In the index, an oversized file is not a failure: lint reports it.
	if errors.Is(found.err, errMissingObject) || found.err != nil && v.committedOnly {
		v.failures.record(*e, found.err)
	}
	if e.skipWorktree && errors.Is(found.err, errMissingObject) {
		return nil, nil // a partial clone has no blobs for sparse files, which is not an error in the file
	}
	return found.data, found.err
}

func (e *entry) fileMode() fs.FileMode {
	switch e.mode {
	case modeSubmodule:
		return fs.ModeDir | 0o755
	case modeSymlink:
		return fs.ModeSymlink | 0o777
	case modeExecutable:
		return 0o755
	}
	return 0o644
}

func (v *snapshotFS) Lstat(name string) (vfs.Info, error) {
	relative, delegate, err := v.findDelegateFS(name, false)
	switch e := v.entries.find(relative); {
	case err != nil:
		return vfs.Info{}, err
	case delegate != nil:
		return delegate.Lstat(name)
	case e != nil && e.mode != modeSubmodule:
		if found := v.openBlob(e); !errors.Is(found.err, errMissingObject) {
			return vfs.Info{Mode: e.fileMode(), Size: found.size}, nil
		}
		return vfs.Info{Mode: e.fileMode(), Size: vfs.UnknownSize}, nil
	case e != nil, len(v.entries.listEntriesUnderDir(relative)) > 0: // a submodule or a directory
		return vfs.Info{Mode: fs.ModeDir | 0o755}, nil
	case v.hasIgnoredFile(name):
		return v.disk.Lstat(name)
	}
	return vfs.Info{}, fs.ErrNotExist
}

func (v *snapshotFS) ReadLink(name string) (string, error) {
	relative, delegate, err := v.findDelegateFS(name, false)
	switch e := v.entries.find(relative); {
	case err != nil:
		return "", err
	case delegate != nil:
		return delegate.ReadLink(name)
	case e != nil && e.mode == modeSymlink:
		target, err := v.readContent(e)
		return string(target), err
	case e == nil && v.hasIgnoredFile(name):
		return v.disk.ReadLink(name)
	}
	return "", fs.ErrNotExist
}

func (v *snapshotFS) ReadFile(name string) ([]byte, error) {
	relative, delegate, err := v.findDelegateFS(name, false)
	switch e := v.entries.find(relative); {
	case err != nil:
		return nil, err
	case delegate != nil:
		return delegate.ReadFile(name)
	case e != nil:
		return v.readContent(e)
	case v.hasIgnoredFile(name):
		return v.disk.ReadFile(name)
	}
	return nil, fs.ErrNotExist
}

func (v *snapshotFS) ReadDir(name string) ([]vfs.Entry, error) {
	relative, delegate, err := v.findDelegateFS(name, true)
	if submodule, ok := delegate.(*snapshotFS); ok {
		return submodule.ReadDir(name)
	} else if err != nil {
		return nil, err
	}
	if delegate == nil && v.committedOnly && relative != "" {
		return v.entries.listChildren(relative), nil
	}
	onDisk, err := v.objects.tree.ReadResolvedDir(name)
	if delegate != nil && v.entries.find(relative) != nil {
		return onDisk, nil // a submodule, which is empty unless it is checked out
	} else if delegate != nil {
		return onDisk, err
	}
	own := v.entries.listChildren(relative)
	all := slices.Clip(own)
	for _, e := range onDisk {
		// Calling hasIgnoredFile would walk every untracked directory, however large.
		if !hasEntry(own, e.Name) &&
			(e.Name == ".git" || !v.committedOnly && v.objects.IsIgnored(path.Join(name, e.Name))) {
			all = append(all, e)
		}
	}
	return sortByName(all), nil
}

func (all entryList) listChildren(dir string) []vfs.Entry {
	var found []vfs.Entry
	for rest := all.listEntriesUnderDir(dir); len(rest) > 0; {
		inner := strings.TrimPrefix(rest[0].path[len(dir):], "/")
		if name, _, deeper := strings.Cut(inner, "/"); deeper {
			found = append(found, vfs.Entry{Name: name, Type: fs.ModeDir})
			rest = rest[max(len(rest.listEntriesUnderDir(path.Join(dir, name))), 1):]
		} else {
			found = append(found, vfs.Entry{Name: name, Type: rest[0].fileMode().Type()})
			rest = rest[1:]
		}
	}
	return sortByName(found)
}

func sortByName(found []vfs.Entry) []vfs.Entry {
	slices.SortFunc(found, func(a, b vfs.Entry) int { return cmp.Compare(a.Name, b.Name) })
	return found
}

package vfs

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"ccfg/core/parallel"
	"ccfg/core/source"
)

// MaxSize is the size in bytes of the largest file that ccfg reads. Claude Code's own limits are lower.
const MaxSize = 64 << 20

// MaxPathLength is the length in bytes of the longest path that ccfg looks up, which is Linux's limit.
const MaxPathLength = 4096

// maxSymlinks is Linux's limit on a chain of symlinks.
const maxSymlinks = 40

// Read errors. Each message is a predicate that follows the file's name. A missing file is fs.ErrNotExist.
var (
	ErrBrokenSymlink = errors.New("is a broken symlink")
	ErrLinkLoop      = errors.New("is a symlink loop")
	ErrIsDirectory   = errors.New("is a directory")
	ErrNotRegular    = errors.New("is a pipe, socket or device, not a file")
	ErrTooLarge      = errors.New("is over 64 MiB, the most that ccfg reads")
	ErrPermission    = errors.New("cannot be read: permission denied")
)

// Tree reads from an FS, follows symlinks, and caches every result. It is safe for concurrent use.
type Tree struct {
	fs          FS
	cacheSource *Tree
	infos       parallel.Memo[string, result[Info]]
	realPaths   parallel.Memo[string, result[string]]
	listings    parallel.Memo[string, result[[]Entry]]
	files       parallel.Memo[string, result[*source.File]]
}

type result[T any] struct {
	value T
	err   error
}

func memoizeResult[T any](memo *parallel.Memo[string, result[T]], cacheKey string, compute func() (T, error)) (T,
	error) {
	found := memo.Get(cacheKey, func() result[T] {
		value, err := compute()
		return result[T]{value, normalizeError(err)}
	})
	return found.value, found.err
}

// normalizeError removes the operation and path from err, so that a message can use the file's display name.
func normalizeError(err error) error {
	switch pathErr, isPathErr := errors.AsType[*fs.PathError](err); {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return fs.ErrNotExist
	case errors.Is(err, fs.ErrPermission):
		return ErrPermission
	case errors.Is(err, ErrTooLarge):
		return ErrTooLarge
	case isPathErr:
		return errors.New("cannot be read: " + pathErr.Err.Error())
	}
	return err
}

// NewTree returns a Tree with an empty cache.
func NewTree(fileSystem FS) *Tree { return &Tree{fs: fileSystem} }

// WithSharedCache returns a Tree for another version of the same files. It reuses t's parse results for equal files.
func (t *Tree) WithSharedCache(fileSystem FS) *Tree { return &Tree{fs: fileSystem, cacheSource: t} }

// FS returns the file system that the tree reads.
func (t *Tree) FS() FS { return t.fs }

// Lstat describes name itself, even if it is a symlink.
func (t *Tree) Lstat(name string) (Info, error) {
	name, err := t.resolveParentDir(name)
	if err != nil {
		return Info{}, err
	}
	return t.lstatCached(name)
}

// resolveParentDir resolves the symlinks in all but the last segment of name.
func (t *Tree) resolveParentDir(name string) (string, error) {
	if len(name) > MaxPathLength {
		return "", fs.ErrNotExist
	}
	name = path.Clean(name)
	dir, base := splitCleanPath(name)
	target, err := t.RealPath(dir)
	if err != nil || target == dir {
		return name, err
	}
	return path.Join(target, base), nil
}

// splitCleanPath is a faster path.Dir and path.Base for a name that is already clean.
func splitCleanPath(name string) (dir, base string) {
	slash := strings.LastIndexByte(name, '/')
	if slash < 0 {
		return ".", name
	}
	return name[:max(slash, 1)], name[slash+1:]
}

// getFileType returns the type bits of name, whose directory is a real path. It uses a cached listing if there is one.
// A name that is not in the listing may still exist on a case-insensitive disk.
func (t *Tree) getFileType(name string) (fs.FileMode, error) {
	dir, base := splitCleanPath(name)
	if entry, listed := FindEntry(t.listings.Peek(dir).value, base); listed {
		return entry.Type, nil
	}
	info, err := t.lstatCached(name)
	return info.Mode.Type(), err
}

func (t *Tree) lstatCached(name string) (Info, error) {
	return memoizeResult(&t.infos, name, func() (Info, error) { return t.fs.Lstat(name) })
}

// Stat describes name, following symlinks.
func (t *Tree) Stat(name string) (Info, error) {
	target, err := t.RealPath(name)
	if err != nil {
		return Info{}, err
	}
	return t.lstatCached(target)
}

// RealPath returns name with every symlink resolved.
func (t *Tree) RealPath(name string) (string, error) {
	if name == "/" || name == "." {
		return name, nil
	}
	if len(name) > MaxPathLength {
		return "", fs.ErrNotExist
	}
	return memoizeResult(&t.realPaths, name, func() (string, error) {
		name, err := t.resolveParentDir(name)
		if err != nil {
			return "", err
		}
		switch kind, err := t.getFileType(name); {
		case err != nil:
			return "", err
		case kind&fs.ModeSymlink == 0:
			return name, nil
		}
		dir, base := splitCleanPath(name)
		return t.followSymlinks(dir, []string{base})
	})
}

// followSymlinks resolves segments from realDir, as the kernel does.
func (t *Tree) followSymlinks(realDir string, segments []string) (string, error) {
	for symlinkCount := 0; len(segments) > 0; {
		next := path.Join(realDir, segments[0])
		segments = segments[1:]
		info, err := t.lstatCached(next)
		switch {
		case symlinkCount > 0 && errors.Is(err, fs.ErrNotExist):
			return "", ErrBrokenSymlink
		case err != nil:
			return "", err
		case info.Mode&fs.ModeSymlink == 0:
			realDir = next
			continue
		case symlinkCount == maxSymlinks:
			return "", ErrLinkLoop
		}
		symlinkCount++
		target, err := t.fs.ReadLink(next)
		if err != nil {
			return "", err
		}
		if filepath.IsAbs(target) {
			realDir, target = "/", FromOS(target)
		} else {
			target = filepath.ToSlash(target)
		}
		segments = append(strings.Split(target, "/"), segments...)
	}
	return realDir, nil
}

// Resolve is RealPath for a name that may not exist: it resolves the longest prefix that does.
func (t *Tree) Resolve(name string) string {
	if target, err := t.RealPath(name); err == nil {
		return target
	}
	name = path.Clean(name)
	for end := min(len(name)-1, MaxPathLength); end > 0; end-- {
		if name[end] != '/' {
			continue
		}
		if target, err := t.RealPath(name[:end]); err == nil {
			return path.Join(target, name[end:])
		}
	}
	return name
}

// ResolveParentSymlinks is Resolve for all but the last segment of name, which is kept even if it is a symlink.
func (t *Tree) ResolveParentSymlinks(name string) string {
	if resolved, err := t.resolveParentDir(name); err == nil {
		return resolved
	}
	return path.Join(t.Resolve(path.Dir(name)), path.Base(name))
}

// ReadLink returns the unresolved target of a symlink.
func (t *Tree) ReadLink(name string) (string, error) {
	target, err := t.fs.ReadLink(t.ResolveParentSymlinks(name))
	return target, normalizeError(err)
}

// Exists reports whether name exists, even as a broken symlink.
func (t *Tree) Exists(name string) bool {
	name, err := t.resolveParentDir(name)
	if err == nil {
		_, err = t.getFileType(name)
	}
	return err == nil
}

// IsSymlink reports whether name itself is a symlink.
func (t *Tree) IsSymlink(name string) bool {
	kind, err := t.getFileType(t.ResolveParentSymlinks(name))
	return err == nil && kind&fs.ModeSymlink != 0
}

// IsContentUnavailable reports whether name has UnknownSize. Reading such a file fails diff and lint --staged,
// so a caller that does not need the content checks this first.
func (t *Tree) IsContentUnavailable(name string) bool {
	info, err := t.Lstat(name)
	return err == nil && info.Size == UnknownSize
}

// IsFile reports whether name resolves to a regular file.
func (t *Tree) IsFile(name string) bool { return t.resolvesToFileType(0, name) }

// IsDir reports whether name resolves to a directory.
func (t *Tree) IsDir(name string) bool { return t.resolvesToFileType(fs.ModeDir, name) }

func (t *Tree) resolvesToFileType(fileType fs.FileMode, name string) bool {
	_, kind, err := t.resolvePathAndFileType(name)
	return err == nil && kind == fileType
}

// resolvePathAndFileType returns the real path of name and its type bits.
func (t *Tree) resolvePathAndFileType(name string) (string, fs.FileMode, error) {
	target, err := t.RealPath(name)
	if err != nil {
		return "", 0, err
	}
	kind, err := t.getFileType(target)
	return target, kind, err
}

// ReadDir lists the directory that name resolves to, sorted by name. Callers must not modify the result.
func (t *Tree) ReadDir(name string) ([]Entry, error) {
	target, kind, err := t.resolvePathAndFileType(name)
	if err != nil {
		return nil, err
	}
	if !kind.IsDir() {
		return nil, fs.ErrNotExist
	}
	return t.ReadResolvedDir(target)
}

// ReadResolvedDir is ReadDir for a name that is known to be the real path of a directory.
func (t *Tree) ReadResolvedDir(name string) ([]Entry, error) {
	return memoizeResult(&t.listings, name, func() ([]Entry, error) { return t.fs.ReadDir(name) })
}

// Read returns the file that name resolves to, with Path name. It opens only regular files, so it never blocks.
func (t *Tree) Read(name string) (*source.File, error) {
	return memoizeResult(&t.files, name, func() (*source.File, error) {
		target, kind, err := t.resolvePathAndFileType(name)
		switch {
		case err != nil:
			return nil, err
		case kind.IsDir():
			return nil, ErrIsDirectory
		case !kind.IsRegular():
			return nil, ErrNotRegular
		}
		data, err := t.fs.ReadFile(target)
		if err != nil {
			return nil, err
		}
		file := source.NewFile(name, data)
		if t.cacheSource != nil {
			cached := t.cacheSource.files.Peek(name).value
			if cached != nil && cached.Encoding == file.Encoding && cached.Text == file.Text {
				return cached, nil
			}
		}
		return file, nil
	})
}

// InvalidateFile evicts the regular file at the real path target, after only its content has changed.
// Other files keep their cached text and parse results. It must not run concurrently with other methods.
func (t *Tree) InvalidateFile(target string) {
	t.infos.DeleteFunc(func(name string) bool { return name == target })
	t.files.DeleteFunc(func(name string) bool { return t.Resolve(name) == target })
}

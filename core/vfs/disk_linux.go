//go:build !portable

package vfs

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Reading directories and small files dominates lint's run time. Package os makes extra system calls for each,
// and several allocations per entry, so on Linux ReadDir and ReadFile use system calls directly.

// The layout of a linux_dirent64, from getdents(2).
const (
	direntNext   = 8
	direntLength = 16
	direntType   = 18
	direntName   = 19
)

// direntBuffer is the reusable memory of one ReadDir call.
type direntBuffer struct {
	records [32 << 10]byte
	names   []byte
	ends    []int
	types   []byte
}

var direntBufferPool = sync.Pool{New: func() any { return new(direntBuffer) }}

// ReadDir implements FS.
func (d Disk) ReadDir(name string) ([]Entry, error) {
	s := direntBufferPool.Get().(*direntBuffer)
	defer direntBufferPool.Put(s)
	s.names, s.ends, s.types = s.names[:0], s.ends[:0], s.types[:0]
	err := d.withOpenFile(name, syscall.O_DIRECTORY, func(fd int) error {
		for {
			size, err := invokeSyscall(syscall.SYS_GETDENTS64, fd, &s.records[0], len(s.records))
			// ext4 marks the last record, which saves a final empty read.
			if size <= 0 || s.parseDirents(s.records[:size]) == math.MaxInt64 {
				return err
			}
		}
	})
	entries, names, start := make([]Entry, len(s.ends)), string(s.names), 0
	for i, end := range s.ends {
		entries[i], start = d.newEntry(name, names[start:end], s.types[i]), end
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}

// parseDirents appends the entries in records, and returns the directory offset that follows them.
func (s *direntBuffer) parseDirents(records []byte) (nextDirOffset uint64) {
	for len(records) > 0 {
		length := binary.NativeEndian.Uint16(records[direntLength:])
		name := records[direntName:length]
		if name = name[:bytes.IndexByte(name, 0)]; string(name) != "." && string(name) != ".." {
			s.names = append(s.names, name...)
			s.ends, s.types = append(s.ends, len(s.names)), append(s.types, records[direntType])
		}
		nextDirOffset, records = binary.NativeEndian.Uint64(records[direntNext:]), records[length:]
	}
	return nextDirOffset
}

func (d Disk) newEntry(dir, name string, direntKind byte) Entry {
	switch direntKind {
	case syscall.DT_REG:
		return Entry{name, 0}
	case syscall.DT_DIR:
		return Entry{name, fs.ModeDir}
	case syscall.DT_LNK:
		return Entry{name, fs.ModeSymlink}
	}
	// Other types are rare, except on file systems that report DT_UNKNOWN.
	info, _ := d.Lstat(dir + "/" + name)
	return Entry{name, info.Mode.Type()}
}

// ReadFile implements FS.
func (d Disk) ReadFile(name string) (data []byte, err error) {
	err = d.withOpenFile(name, 0, func(fd int) error {
		var info syscall.Stat_t
		if err := syscall.Fstat(fd, &info); err != nil {
			return err
		}
		if info.Size > MaxSize {
			return ErrTooLarge
		}
		for data = make([]byte, 0, info.Size+1); ; data = slices.Grow(data, 1) {
			unused := data[len(data):cap(data)]
			size, err := invokeSyscall(syscall.SYS_READ, fd, &unused[0], len(unused))
			if size <= 0 {
				return err
			}
			if data = data[:len(data)+size]; int64(len(data)) == info.Size {
				return nil
			}
		}
	})
	return data, err
}

// MapFile is ReadFile using mmap, for a large file that is replaced but never modified in place.
func (d Disk) MapFile(name string) (data []byte, err error) {
	if !d.AllowMmap {
		return d.ReadFile(name)
	}
	err = d.withOpenFile(name, 0, func(fd int) error {
		var info syscall.Stat_t
		if err := syscall.Fstat(fd, &info); err != nil {
			return err
		}
		data, err = syscall.Mmap(fd, 0, int(info.Size), syscall.PROT_READ, syscall.MAP_PRIVATE|syscall.MAP_POPULATE)
		return err
	})
	return data, err
}

func (d Disk) withOpenFile(name string, flags int, use func(fd int) error) error {
	fd := 0
	cPath, err := syscall.BytePtrFromString(d.toSyscallPath(name))
	if err == nil {
		flags |= syscall.O_RDONLY | syscall.O_CLOEXEC | syscall.O_LARGEFILE
		fd, err = invokeSyscall(syscall.SYS_OPENAT, unix.AT_FDCWD, cPath, flags)
	}
	if err == nil {
		err = use(fd)
		_, _, _ = syscall.RawSyscall(syscall.SYS_CLOSE, uintptr(fd), 0, 0) // nothing was written
	}
	if err != nil {
		return &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return nil
}

// invokeSyscall does not notify Go's scheduler, which would repeatedly hand the processor to another thread.
// There is already one reader per processor, so that thread would have no work.
func invokeSyscall(trap uintptr, fd int, data *byte, lengthOrFlags int) (int, error) {
	result, _, errno := syscall.RawSyscall(trap, uintptr(fd), uintptr(unsafe.Pointer(data)), uintptr(lengthOrFlags))
	// The scheduler preempts with a signal after 10 ms, so on a slow disk a raw call might never complete.
	for errno == syscall.EINTR {
		result, _, errno = syscall.Syscall(trap, uintptr(fd), uintptr(unsafe.Pointer(data)), uintptr(lengthOrFlags))
	}
	if errno != 0 {
		return 0, errno
	}
	return int(result), nil
}

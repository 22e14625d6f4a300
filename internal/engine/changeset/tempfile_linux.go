package changeset

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// openTempFile returns a file that has no name until linkName is called, so a killed process leaves nothing behind.
// Without /proc or O_TMPFILE support it falls back to a named file.
func openTempFile(name string, mode fs.FileMode) (tempFile *os.File, linkName func() error, err error) {
	const handles = "/proc/self/fd/"
	if unix.Access(handles, unix.X_OK) != nil {
		return openNamedTempFile(name, mode)
	}
	if tempFile, err = os.OpenFile(filepath.Dir(name), os.O_WRONLY|unix.O_TMPFILE, mode); err != nil {
		return openNamedTempFile(name, mode)
	}
	return tempFile, func() error {
		handle := handles + strconv.Itoa(int(tempFile.Fd()))
		return unix.Linkat(unix.AT_FDCWD, handle, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}, nil
}

// preserveOwner is for containers, where ccfg runs as root on a user's files. For other users Chown fails.
func preserveOwner(tempFile *os.File, existing fs.FileInfo) {
	if stat, ok := existing.Sys().(*syscall.Stat_t); ok {
		_ = tempFile.Chown(int(stat.Uid), int(stat.Gid))
	}
}

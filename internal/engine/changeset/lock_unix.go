//go:build unix

package changeset

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// tryLock locks the directory itself. Where that is unsupported, as on some network file systems, the caller
// proceeds: Apply still rejects a file that changed after it was read.
func tryLock(root string) (unlock func(), busy bool) {
	directory, err := os.Open(root)
	if err != nil {
		return func() {}, false
	}
	unlock = func() { _ = directory.Close() }
	if errors.Is(unix.Flock(int(directory.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		unlock()
		return nil, true
	}
	return unlock, false
}

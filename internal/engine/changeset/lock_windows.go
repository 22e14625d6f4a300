package changeset

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sys/windows"
)

// tryLock creates a mutex named after root, since Windows cannot lock a directory. The lock is the existence of
// the mutex, not its ownership, which would be bound to one thread.
func tryLock(root string) (unlock func(), busy bool) {
	name := fmt.Sprintf(`Global\ccfg-%x`, sha256.Sum256([]byte(strings.ToLower(root))))
	mutex, err := windows.CreateMutex(nil, false, windows.StringToUTF16Ptr(name))
	unlock = func() { _ = windows.CloseHandle(mutex) }
	// Access is denied to a mutex that another user has created.
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) || errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		unlock()
		return nil, true
	}
	return unlock, false
}

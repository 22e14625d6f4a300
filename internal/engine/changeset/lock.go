package changeset

import (
	"fmt"
	"time"

	"ccfg/core/vfs"
)

const lockTimeout, lockPollInterval = time.Minute, 5 * time.Millisecond

// Lock serializes the ccfg processes that write below the real directory root. Acquire it before reading the files
// that a Plan changes. It creates no file, and the operating system releases it if the process dies.
func Lock(root string) (unlock func(), err error) {
	for deadline := time.Now().Add(lockTimeout); time.Now().Before(deadline); time.Sleep(lockPollInterval) {
		if unlock, busy := tryLock(vfs.ToOS(root)); !busy {
			return unlock, nil
		}
	}
	return nil, fmt.Errorf("timed out after %v: another process has locked %s", lockTimeout, vfs.ToOS(root))
}

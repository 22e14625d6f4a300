package changeset

import (
	"os"
	"testing"

	"ccfg/core/vfs"
)

func TestLockIsExclusiveAndCreatesNoFile(t *testing.T) {
	root := t.TempDir()
	unlock, err := Lock(vfs.FromOS(root))
	if err != nil {
		t.Fatal(err)
	}
	if _, busy := tryLock(root); !busy {
		t.Error("acquired the lock twice")
	}
	if entries, err := os.ReadDir(root); err != nil || len(entries) > 0 {
		t.Errorf("got entries %v and error %v, want an empty directory", entries, err)
	}
	unlock()
	unlock, busy := tryLock(root)
	if busy {
		t.Fatal("the lock was not released")
	}
	unlock()
}

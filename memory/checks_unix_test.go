//go:build unix

package memory

import (
	"syscall"
	"testing"

	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
)

func TestPipeIsReportedAndNotOpened(t *testing.T) {
	root := testFiles{"repo/CLAUDE.md": "@pipe.md"}.writeFiles(t) + "/repo"
	testrepo.AssertNoError(t, syscall.Mkfifo(root+"/pipe.md", 0o644))
	got, messages := lintDir(t, vfs.Disk{}, root, check.Info)
	testrepo.AssertLines(t, got, "CLAUDE.md:1:1 error unreadable-instructions")
	golden.NewMessages(t).Add("pipe", messages...)
}

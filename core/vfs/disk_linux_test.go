//go:build !portable

package vfs

import (
	"errors"
	"syscall"
	"testing"
	"time"
)

// A socket with a timeout simulates a slow FUSE disk: a signal interrupts the wait, and a retry starts it again.
func TestSlowSyscallCompletesDespitePreemption(t *testing.T) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(pair[0]) //nolint:errcheck // nothing was written
	defer syscall.Close(pair[1]) //nolint:errcheck // nothing was written
	wait := syscall.NsecToTimeval(int64(200 * time.Millisecond))
	if err := syscall.SetsockoptTimeval(pair[0], syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &wait); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(10*time.Second, func() { _ = syscall.Shutdown(pair[1], syscall.SHUT_WR) }).Stop()
	if _, err := invokeSyscall(syscall.SYS_READ, pair[0], new(byte), 1); !errors.Is(err, syscall.EAGAIN) {
		t.Errorf("got %v, want EAGAIN from the socket's timeout", err)
	}
}

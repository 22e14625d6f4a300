//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// getPeakMemory returns the maximum resident size in bytes of the process or any of its children.
func getPeakMemory(state *os.ProcessState) int64 {
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return unit * int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // int32 on some systems
}

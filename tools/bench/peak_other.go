//go:build !unix

package main

import "os"

// getPeakMemory returns 0: it is unknown on this system.
func getPeakMemory(*os.ProcessState) int64 { return 0 }

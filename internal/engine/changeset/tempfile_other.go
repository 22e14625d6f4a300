//go:build !linux

package changeset

import (
	"io/fs"
	"os"
)

func openTempFile(name string, mode fs.FileMode) (tempFile *os.File, linkName func() error, err error) {
	return openNamedTempFile(name, mode)
}

func preserveOwner(*os.File, fs.FileInfo) {}

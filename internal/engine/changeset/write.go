// Package changeset plans and writes every file change that ccfg makes.
package changeset

import (
	"cmp"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ccfg/core/vfs"
)

// A temporary file has a name of this form. It is written in the directory of its target, then renamed.
const tempPrefix, tempSuffix = ".ccfg-draft-", ".tmp"

// IsTempFileName reports whether baseName is that of a temporary file, which a killed run can leave behind.
func IsTempFileName(baseName string) bool {
	return strings.HasPrefix(baseName, tempPrefix) && strings.HasSuffix(baseName, tempSuffix)
}

// WriteFile atomically writes data to name, and creates the parent directories. It follows symlinks.
// An existing file keeps its mode; a new one gets mode, minus the umask.
func WriteFile(name string, data []byte, mode fs.FileMode) error {
	name = vfs.ToOS(vfs.NewTree(vfs.Disk{}).Resolve(name))
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return unwrapPathError(err)
	}
	existing, err := os.Stat(name)
	if err == nil {
		mode = existing.Mode().Perm()
	}
	tempName := filepath.Join(filepath.Dir(name), tempPrefix+strconv.FormatUint(rand.Uint64(), 36)+tempSuffix)
	tempFile, linkName, err := openTempFile(tempName, mode)
	if err != nil {
		return unwrapPathError(err)
	}
	_, err = tempFile.Write(data)
	if existing != nil { // a crash can lose data only when a file is replaced, so only this case needs Sync
		preserveOwner(tempFile, existing)
		err = cmp.Or(err, tempFile.Chmod(mode), tempFile.Sync())
	}
	if err == nil {
		err = linkName()
	}
	if err = cmp.Or(err, tempFile.Close()); err == nil {
		err = os.Rename(tempName, name)
	}
	if err != nil {
		_ = os.Remove(tempName)
	}
	return unwrapPathError(err)
}

func openNamedTempFile(name string, mode fs.FileMode) (tempFile *os.File, linkName func() error, err error) {
	tempFile, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return tempFile, func() error { return nil }, err
}

// unwrapPathError removes the system call and the temporary path from err.
func unwrapPathError(err error) error { return cmp.Or(errors.Unwrap(err), err) }

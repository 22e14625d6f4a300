package changeset

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"ccfg/core/check"
	"ccfg/core/vfs"
)

// Apply writes the changes to disk. The change to each file is atomic.
func (p *Plan) Apply() error {
	cleanedDirs := map[string]bool{}
	for appliedCount, change := range p.Changes() {
		if dir := path.Dir(change.Path); !cleanedDirs[dir] {
			cleanedDirs[dir] = true
			p.removeTempFiles(dir)
		}
		if err := change.apply(); err != nil {
			if appliedCount > 0 {
				err = fmt.Errorf("%w; stopped after changing %s", err, check.FormatCount(appliedCount, "other file"))
			}
			return fmt.Errorf("cannot write %s: %w", vfs.Rel(p.root, change.Path), err)
		}
	}
	return nil
}

// removeTempFiles removes the temporary files that a killed process left in dir.
func (p *Plan) removeTempFiles(dir string) {
	entries, _ := p.saved.ReadDir(dir)
	for _, entry := range entries {
		if IsTempFileName(entry.Name) {
			_ = os.Remove(vfs.ToOS(path.Join(dir, entry.Name)))
		}
	}
}

func (c Change) apply() error {
	from, to := vfs.ToOS(c.From), vfs.ToOS(c.Path)
	if c.After.IsSymlink() { // os.Symlink never replaces an existing file
		return unwrapPathError(os.Symlink(filepath.FromSlash(string(c.After.Data)), to))
	}
	if c.Before != nil {
		if current, err := os.ReadFile(from); err != nil || !bytes.Equal(current, c.Before.Data) {
			return errors.New("file was modified after ccfg read it")
		}
	}
	if (c.Before == nil || from != to) && !c.isDestinationAvailable() {
		return errors.New("file already exists")
	}
	if from != to {
		if err := os.MkdirAll(vfs.ToOS(path.Dir(c.Path)), 0o777); err != nil {
			return unwrapPathError(err)
		}
		if err := os.Rename(from, to); err != nil {
			return unwrapPathError(err)
		}
	}
	if c.hasNewContent() {
		if err := WriteFile(c.Path, c.After.Data, c.After.Mode); err != nil {
			return err
		}
	}
	if c.Before != nil && c.Before.Mode != c.After.Mode {
		return unwrapPathError(os.Chmod(to, c.After.Mode))
	}
	return nil
}

// isDestinationAvailable reports whether c.Path is unused or, on a case-insensitive file system, the same file as
// c.From.
func (c Change) isDestinationAvailable() bool {
	existing, err := os.Lstat(vfs.ToOS(c.Path))
	if err != nil {
		return true
	}
	original, err := os.Lstat(vfs.ToOS(c.From))
	return c.Before != nil && err == nil && os.SameFile(existing, original)
}

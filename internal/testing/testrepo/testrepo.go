// Package testrepo creates small repositories for tests, and formats their findings.
package testrepo

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/vfs"
)

// Files maps paths to texts. The text "-> target" creates a symlink, and a path that ends in "*" is executable.
type Files map[string]string

// Write creates the files in a temporary directory, and returns its real path with forward slashes.
func (f Files) Write(t testing.TB) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	AssertNoError(t, err)
	for name, text := range f {
		name, executable := strings.CutSuffix(filepath.Join(root, name), "*")
		AssertNoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		switch target, isLink := strings.CutPrefix(text, "-> "); {
		case isLink:
			AssertNoError(t, os.Symlink(target, name))
		case executable:
			AssertNoError(t, os.WriteFile(name, []byte(text), 0o755))
		default:
			AssertNoError(t, os.WriteFile(name, []byte(text), 0o644))
		}
	}
	return vfs.FromOS(root)
}

// Overlay returns the disk with the files overlaid on the directory root, all as regular files. It writes nothing.
func (f Files) Overlay(root string) vfs.Overlay {
	overlay := vfs.Overlay{FS: vfs.Disk{}, Files: map[string]*vfs.Content{}}
	for name, text := range f {
		overlay.Files[path.Join(root, name)] = &vfs.Content{Data: []byte(text), Mode: 0o644}
	}
	return overlay
}

// UnreadableDirFS is a disk on which Dir can be neither listed nor traversed, even by root.
type UnreadableDirFS struct {
	vfs.Disk
	Dir string
}

// Lstat implements vfs.FS.
func (u UnreadableDirFS) Lstat(name string) (vfs.Info, error) {
	if vfs.IsWithin(u.Dir, path.Dir(name)) {
		return vfs.Info{}, fs.ErrPermission
	}
	return u.Disk.Lstat(name)
}

// ReadDir implements vfs.FS.
func (u UnreadableDirFS) ReadDir(name string) ([]vfs.Entry, error) {
	if vfs.IsWithin(u.Dir, name) {
		return nil, fs.ErrPermission
	}
	return u.Disk.ReadDir(name)
}

// OpenRepo lists the repository at root, and returns it with the launch that lint uses there.
func OpenRepo(t testing.TB, fileSystem vfs.FS, root string) (*vfs.Repo, *claude.Launch) {
	t.Helper()
	repo, err := git.ListFiles(vfs.NewTree(fileSystem), root)
	AssertNoError(t, err)
	launch := claude.NewLaunch(repo.Tree, claude.Host{}, root)
	launch.BoundaryDir = root
	return repo, launch
}

// RunChecks runs checks on model sequentially.
func RunChecks[M any](checks []check.Check[M], model M) (all []check.Finding) {
	for _, c := range checks {
		all = append(all, c.CollectFindings(model)...)
	}
	return all
}

// SortByPosition sorts findings by file and offset, and returns them.
func SortByPosition(findings []check.Finding) []check.Finding {
	slices.SortStableFunc(findings, func(a, b check.Finding) int {
		return cmp.Or(strings.Compare(a.At.Path(), b.At.Path()), a.At.Start-b.At.Start)
	})
	return findings
}

// FormatFinding formats f as "line:column severity check: message".
func FormatFinding(f check.Finding) string {
	return fmt.Sprintf("%d:%d %s %s: %s", f.At.Line(), f.At.Column(), f.Severity, f.Check, f.Message)
}

// FormatFindingWithPath is FormatFinding prefixed with the finding's path relative to root.
func FormatFindingWithPath(root string, f check.Finding) string {
	return vfs.Rel(root, f.At.Path()) + ":" + FormatFinding(f)
}

// AssertLines fails the test unless got equals want.
func AssertLines(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// AssertNoError stops the test if err is not nil.
func AssertNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

//go:build unix

package vfs

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestTreeResultsAreIndependentOfCachedListings(t *testing.T) {
	dir := NewTree(Disk{}).Resolve(t.TempDir())
	err := errors.Join(os.Mkdir(dir+"/dir", 0o755), os.WriteFile(dir+"/dir/file", []byte("text"), 0o644),
		os.WriteFile(dir+"/large", nil, 0o644), os.Truncate(dir+"/large", MaxSize+1),
		syscall.Mkfifo(dir+"/pipe", 0o644),
		os.Symlink("dir", dir+"/link"), os.Symlink("gone", dir+"/dangling"), os.Symlink("loop", dir+"/loop"))
	if err != nil {
		t.Fatal(err)
	}
	listed := NewTree(Disk{})
	for _, name := range []string{dir, dir + "/dir"} {
		if _, err := listed.ReadDir(name); err != nil {
			t.Fatal(err)
		}
	}
	type status struct {
		exists, isFile, isDir bool
		resolved              string
		read                  error
	}
	deep := strings.Repeat("/a", 100_000)
	for name, want := range map[string]status{
		"/dir":           {true, false, true, "/dir", ErrIsDirectory},
		"/dir/":          {true, false, true, "/dir", ErrIsDirectory},
		"/dir/file":      {true, true, false, "/dir/file", nil},
		"/link":          {true, false, true, "/dir", ErrIsDirectory},
		"/link/file":     {true, true, false, "/dir/file", nil},
		"/link/file/in":  {false, false, false, "/dir/file/in", fs.ErrNotExist},
		"/link/new/file": {false, false, false, "/dir/new/file", fs.ErrNotExist},
		"/link" + deep:   {false, false, false, "/dir" + deep, fs.ErrNotExist},
		"/large":         {true, true, false, "/large", ErrTooLarge},
		"/pipe":          {true, false, false, "/pipe", ErrNotRegular},
		"/dangling":      {true, false, false, "/dangling", ErrBrokenSymlink},
		"/loop":          {true, false, false, "/loop", ErrLinkLoop},
	} {
		for _, tree := range []*Tree{NewTree(Disk{}), listed} {
			file := dir + name
			_, err := tree.Read(file)
			got := status{tree.Exists(file), tree.IsFile(file), tree.IsDir(file), tree.Resolve(file)[len(dir):], err}
			if got != want {
				t.Errorf("%.40s, listed %v: got %.40v, want %.40v", name, tree == listed, got, want)
			}
		}
	}
}

func TestSharedCacheReusesOnlyIdenticalFiles(t *testing.T) {
	state := func(changing string) FS {
		return Overlay{Disk{}, map[string]*Content{
			"/ccfg-test/same": {Data: []byte("a")}, "/ccfg-test/changed": {Data: []byte(changing)},
		}}
	}
	first := NewTree(state("old"))
	second := first.WithSharedCache(state("new"))
	for name, want := range map[string]bool{"/ccfg-test/same": true, "/ccfg-test/changed": false} {
		a, errA := first.Read(name)
		b, errB := second.Read(name)
		if err := errors.Join(errA, errB); err != nil || (a == b) != want {
			t.Errorf("%s: shared is %v, %v", name, a == b, err)
		}
	}
}

func TestPathChain(t *testing.T) {
	for _, c := range []struct{ outer, inner, want string }{
		{"/", "/", "/"}, {"/", "/a/b", "/ /a /a/b"}, {"/a", "/a/b/c/", "/a /a/b /a/b/c"}, {"/a", "/a/", "/a"},
		{"/a", "/ab", ""}, {"", "/a", ""},
	} {
		if got := ListPathsBetween(c.outer, c.inner); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("PathChain(%q, %q) = %q", c.outer, c.inner, got)
		}
	}
}

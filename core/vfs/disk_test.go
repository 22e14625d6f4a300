package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestDiskMatchesPackageOS(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.Mkdir(filepath.Join(dir, "dir"), 0o755), os.Symlink("dir", filepath.Join(dir, "link")))
	for size := range 600 { // enough long names for several getdents calls
		name := filepath.Join(dir, fmt.Sprintf("é%0100d", size))
		err = errors.Join(err, os.WriteFile(name, bytes.Repeat([]byte("x"), size), 0o644))
	}
	want, wantErr := os.ReadDir(dir)
	got, gotErr := Disk{}.ReadDir(FromOS(dir))
	if err := errors.Join(err, wantErr, gotErr); err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(got, want, func(a Entry, b fs.DirEntry) bool { return a == Entry{b.Name(), b.Type()} }) {
		t.Fatalf("got %v, want %v", got, want)
	}
	for size, entry := range got[2:] {
		if data, err := (Disk{}).ReadFile(FromOS(dir) + "/" + entry.Name); err != nil || len(data) != size {
			t.Errorf("read %d bytes of %d: %v", len(data), size, err)
		}
	}
	if _, err := (Disk{}).ReadDir(FromOS(dir) + "/missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing directory gives %v", err)
	}
}

func TestDiskOptimizationsReadSameFiles(t *testing.T) {
	top := t.TempDir()
	names := []string{"work/a", "work/sub/a", "workshop/a", "a"}
	for _, name := range names {
		file := filepath.Join(top, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(name), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(top, "work"))
	disk := Disk{WorkDir: filepath.Join(top, "work"), AllowMmap: true}
	for _, name := range names {
		read, readErr := disk.ReadFile(FromOS(top) + "/" + name)
		mapped, mapErr := disk.MapFile(FromOS(top) + "/" + name)
		if err := errors.Join(readErr, mapErr); err != nil || string(read) != name || string(mapped) != name {
			t.Errorf("%s reads as %q and maps as %q: %v", name, read, mapped, err)
		}
	}
	got, err := disk.ReadDir(FromOS(disk.WorkDir))
	if err != nil || !slices.Equal(got, []Entry{{"a", 0}, {"sub", fs.ModeDir}}) {
		t.Errorf("ReadDir(WorkDir) = %v, %v", got, err)
	}
}

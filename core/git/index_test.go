package git

import (
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"

	"ccfg/internal/testing/golden"
)

func TestIndexEntriesMatchGit(t *testing.T) {
	for _, c := range []struct {
		name, format, command string
		needsGit              bool
	}{
		{"version 2", "sha1", "reset intended", false},
		{"version 3", "sha1", "status", false},
		{"version 4", "sha1", "update-index --index-version 4", false},
		{"SHA-256", "sha256", "status", false},
		{"SHA-256, version 4", "sha256", "update-index --index-version 4", false},
		{"split", "sha1", "update-index --split-index", true},
		{"sparse", "sha1", "sparse-checkout set --cone --sparse-index b", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newRepo(t, "--object-format="+c.format)
			s.createFiles("a/b/c", "a/b/d é", "a/"+strings.Repeat("long", 50), "b/flags: 1", "run")
			s.assertNoError(os.Chmod(s.osPath("run"), 0o755))
			s.commitAll()
			want := s.runGit("ls-files", "-z", "--stage")
			s.createFiles("intended")
			s.runGit("add", "-N", "intended")
			s.runGit(strings.Fields(c.command)...)
			if !c.needsGit {
				t.Setenv("PATH", "")
			}
			all, err := s.newCheckout(newDiskTree(), s.root).index()
			s.assertNoError(err)
			var got strings.Builder
			for _, e := range filterCommittable(all.entries) {
				fmt.Fprintf(&got, "%o %s 0\t%s\x00", e.mode, hex.EncodeToString([]byte(e.id)), e.path)
			}
			assertEqual(t, "entries", got.String(), want)
		})
	}
}

func TestListToleratesCorruptIndex(t *testing.T) {
	s := newRepo(t)
	s.writeFile(".gitignore", "dist\n")
	s.createFiles("dist/a", ".git/index")
	s.assertPaths(s.listFiles(), ".gitignore")
	_, err := s.OpenStagedCommit(newDiskTree(), s.root)
	recordError(t, golden.NewMessages(t), "corrupt index", err)
}

func TestStagedRejectsTruncatedIndex(t *testing.T) {
	s := newRepo(t)
	s.createFiles("a", "b", "c")
	s.commitAll()
	s.assertNoError(os.Truncate(s.osPath(".git/index"), 90))
	_, err := s.OpenStagedCommit(newDiskTree(), s.root)
	if err == nil || !strings.Contains(err.Error(), "index") { // the wording depends on git's version
		t.Fatalf("got error %v, want one about the index", err)
	}
}

func FuzzParseIndex(f *testing.F) {
	fixed, sum := strings.Repeat("\x00", idOffset+sha1Size+2), strings.Repeat("s", sha1Size)
	const treeExtension = "TREE\x00\x00\x00\x0d\x00-1 1\nb\x00-1 0\n"
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + fixed + "a\x00" + treeExtension + sum))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + fixed + "\x00ab\x00" + fixed + "\x01c\x00" + sum))
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, _ := parseIndex(data, sha1Size)
		all := parsed.entries
		_, root := parseCachedTree(parsed.cachedTrees, sha1Size)
		for _, subtree := range root.listSubtrees(sha1Size) {
			subtree.listSubtrees(sha1Size)
		}
		for _, e := range all {
			if e.path != "" && len(e.id) != sha1Size {
				t.Fatalf("%q has an id of %d bytes", e.path, len(e.id))
			}
		}
		all.listPaths()
		for _, child := range all.listChildren("") {
			all.listChildren(child.Name)
		}
	})
}

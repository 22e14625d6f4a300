package git

import (
	"fmt"
	"os"
	"path"
	"testing"

	"pgregory.net/rapid"
)

func TestCachedTreeDiffMatchesGit(t *testing.T) {
	// The names sort both before and after the slash that ends a directory name.
	part := rapid.SampledFrom([]string{"a", "a.b", "a0", "é b"})
	name := rapid.Custom(func(t *rapid.T) string { return path.Join(rapid.SliceOfN(part, 1, 3).Draw(t, "parts")...) })
	s := newRepo(t)
	s.createFiles("x", "y")
	s.commitAll()
	ids := rapid.SampledFrom([]string{s.runGit("rev-parse", ":x")[:40], s.runGit("rev-parse", ":y")[:40]})
	modes := rapid.SampledFrom([]string{"100644", "100755", "120000", "160000", "0"})
	rapid.Check(t, func(r *rapid.T) {
		s.t = r
		s.assertNoError(os.RemoveAll(s.osPath(".git/index")))
		stage := func() {
			args := []string{"update-index", "--add", "--replace"}
			for _, name := range rapid.SliceOfN(name, 0, 8).Draw(r, "names") {
				if mode := modes.Draw(r, "mode"); mode == "0" {
					args = append(args, "--force-remove", name)
				} else {
					args = append(args, "--cacheinfo", mode, ids.Draw(r, "id"), name)
				}
			}
			s.runGit(args...)
		}
		stage()
		old := s.runGit("write-tree")[:40]
		stage()
		if rapid.Bool().Draw(r, "trees are cached") { // as they are when git runs a hook
			s.runGit("write-tree")
		}
		from := &objectStore{checkout: s.newCheckout(newDiskTree(), s.root)}
		defer from.close()
		got, ok := from.diffRevisionUsingCachedTrees(old)
		want, err := from.runDiffIndex(old, false)
		s.assertNoError(err)
		assertEqual(r, "within maxTreeReads", ok, true)
		assertEqual(r, "changes", formatChanges(got), formatChanges(want))
	})
}

func formatChanges(changes []entryChange) (lines []string) {
	snapshotName := func(e entry) string {
		if e.mode == 0 {
			return e.path + " absent"
		}
		return fmt.Sprintf("%s %o %x", e.path, e.mode, e.id)
	}
	for _, c := range changes {
		lines = append(lines, snapshotName(c.before)+" -> "+snapshotName(c.after))
	}
	return lines
}

func TestCachedTreeDiffReadsOnlyChangedTrees(t *testing.T) {
	s := newRepo(t)
	for i := range 2 * maxTreeReads {
		s.createFiles(fmt.Sprintf("src/%d/file", i))
	}
	s.commitAll()
	changes := func() (int, bool) {
		from := &objectStore{checkout: s.newCheckout(newDiskTree(), s.root)}
		defer from.close()
		_, few := from.diffRevisionUsingCachedTrees("HEAD")
		all, err := from.diffRevision("HEAD", true)
		s.assertNoError(err)
		return len(all), few
	}
	s.writeFile("src/7/file", "edited")
	s.runGit("add", "src/7/file")
	count, few := changes()
	assertEqual(t, "one edit", fmt.Sprint(count, few), "1 true")

	s.assertNoError(os.RemoveAll(s.osPath("src")))
	s.runGit("add", "-A")
	count, few = changes()
	assertEqual(t, "all removed", fmt.Sprint(count, few), fmt.Sprint(2*maxTreeReads, false))
}

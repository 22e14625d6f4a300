package git

import (
	"strings"
	"testing"
)

func TestStageExecutableBitsKeepsFlagsAndContent(t *testing.T) {
	const name = "-hook [1].sh"
	for _, flags := range []string{"", "--skip-worktree", "--assume-unchanged", "--skip-worktree --assume-unchanged"} {
		s := newRepo(t)
		s.createFiles(name, "-hook 1.sh")
		s.commitAll()
		for flag := range strings.FieldsSeq(flags) {
			s.runGit("update-index", flag, "--", name)
		}
		s.writeFile(name, "local edit\n")
		before := s.runGit("ls-files", "-v", "--stage")
		s.assertNoError(s.StageExecutableBits(newDiskTree(), s.root, []string{s.abs(name)}))
		other, entry, _ := strings.Cut(before, "\n")
		want := other + "\n" + strings.Replace(entry, "100644", "100755", 1)
		assertEqual(t, "index with "+flags, s.runGit("ls-files", "-v", "--stage"), want)
	}
}

func TestStageExecutableBitsKeepsIntentToAdd(t *testing.T) {
	s := newRepo(t)
	s.createFiles("first")
	s.commitAll()
	s.runGit("config", "core.fileMode", "false")
	s.createFiles("hook.sh")
	s.runGit("add", "--intent-to-add", "hook.sh")
	s.assertNoError(s.StageExecutableBits(newDiskTree(), s.root, []string{s.abs("hook.sh")}))
	assertEqual(t, "status", s.runGit("status", "--porcelain"), " A hook.sh\n")
	s.runGit("add", "hook.sh")
	assertEqual(t, "mode", s.runGit("ls-files", "--stage", "hook.sh")[:6], "100755")
}

func TestStageExecutableBitsSkipsFilesWithoutOneEntry(t *testing.T) {
	s := newRepo(t)
	s.createFiles("conflicted.sh", "module/hook.sh")
	s.runGit("-C", "module", "init")
	s.runGit("-C", "module", "add", "-A")
	s.runGit("-C", "module", "commit", "-m", "first")
	s.commitAll()
	s.runGit("branch", "other")
	for _, branch := range []string{"other", "main"} {
		s.runGit("checkout", branch)
		s.writeFile("conflicted.sh", branch)
		s.commitAll()
	}
	if _, err := s.tryGit("merge", "other"); err == nil {
		t.Fatal("expected a merge conflict")
	}
	s.createFiles("untracked.sh")
	before := s.runGit("ls-files", "--stage")
	names := []string{s.abs("conflicted.sh"), s.abs("module/hook.sh"), s.abs("untracked.sh")}
	s.assertNoError(s.StageExecutableBits(newDiskTree(), s.root, names))
	assertEqual(t, "index", s.runGit("ls-files", "--stage"), before)
}

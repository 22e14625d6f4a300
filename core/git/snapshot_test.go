package git

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"ccfg/core/claude"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
)

func (s *sandbox) openStaged() *Commit {
	s.t.Helper()
	commit, err := s.OpenStagedCommit(newDiskTree(), s.root)
	s.assertNoError(err)
	_, err = commit.Parents()
	s.assertNoError(err)
	s.t.(*testing.T).Cleanup(commit.Close)
	return commit
}

func (s *sandbox) openRevision(rev string) *vfs.Repo {
	s.t.Helper()
	snapshot, err := s.OpenRevision(newDiskTree(), s.root, rev)
	s.assertNoError(err)
	s.t.(*testing.T).Cleanup(snapshot.Close)
	return snapshot.Repo
}

func readTextOrError(repo *vfs.Repo, name string) string {
	file, err := repo.Read(repo.Abs(name))
	if err != nil {
		return err.Error()
	}
	return file.Text
}

// recordError fails the test if err is nil, and otherwise adds it to messages.
func recordError(t *testing.T, messages *golden.Messages, label string, err error) {
	t.Helper()
	if err == nil {
		t.Fatalf("%s: got no error", label)
	}
	messages.Add(label, err.Error())
}

func TestStagedShowsTheIndexAndIgnoredFiles(t *testing.T) {
	s := newRepo(t)
	s.writeFile(".gitignore", "*.local.md\n")
	s.createFiles("edited", "removed", "dir/a", "dir.txt", "run")
	s.assertNoError(os.Symlink("dir", s.osPath("link")))
	s.runGit("add", "-A")
	s.runGit("update-index", "--chmod=+x", "run")
	s.writeFile("edited", "EDITED\n") // as long as before, and within the same instant
	s.assertNoError(os.Remove(s.osPath("removed")))
	s.createFiles("untracked", "intended", "my.local.md", "notes/me.local.md", "notes/other", "drafts/a")
	s.runGit("add", "-N", "intended")

	repo := s.openStaged().Repo
	s.assertPaths(repo, ".gitignore dir.txt dir/a edited link removed run")
	missing := fs.ErrNotExist.Error()
	for name, want := range map[string]string{
		"edited": "edited\n", "removed": "removed\n", "link/a": "dir/a\n", "notes/me.local.md": "notes/me.local.md\n",
		"untracked": missing, "intended": missing, "notes/other": missing, "dir": vfs.ErrIsDirectory.Error(),
	} {
		assertEqual(t, name, readTextOrError(repo, name), want)
	}
	top, _ := repo.ReadDir(s.root)
	assertEqual(t, "root entries", top, []vfs.Entry{
		{Name: ".git", Type: fs.ModeDir}, {Name: ".gitignore"}, {Name: "dir", Type: fs.ModeDir}, {Name: "dir.txt"},
		{Name: "edited"}, {Name: "link", Type: fs.ModeSymlink}, {Name: "my.local.md"}, {Name: "removed"}, {Name: "run"},
	})
	assertEqual(t, "executable", repo.Git.IsExecutable(s.abs("run")), true)
	assertEqual(t, "ignored", repo.Git.IsIgnored(s.abs("notes/me.local.md")), true)
	assertEqual(t, "git root", claude.NewLaunch(repo.Tree, claude.Host{}, s.abs("dir")).GitRoot, s.root)
}

func TestStagedReadsUnchangedFilesWithoutGit(t *testing.T) {
	s := newRepo(t, "--object-format=sha256")
	s.createFiles("a")
	s.commitAll()
	repo := s.openStaged().Repo
	t.Setenv("PATH", "")
	assertEqual(t, "text", readTextOrError(repo, "a"), "a\n")
	_, err := s.OpenRevision(newDiskTree(), s.root, "HEAD")
	assertEqual(t, "error", err, ErrNoGit)
}

func TestStagedIgnoresLineEndingsOnDisk(t *testing.T) {
	s := newRepo(t)
	s.runGit("config", "core.autocrlf", "true")
	s.writeFile("a", "one\r\n")
	s.commitAll()
	assertEqual(t, "text", readTextOrError(s.openStaged().Repo, "a"), "one\n")
}

func TestStagedHonoursAnotherIndexFile(t *testing.T) {
	s := newRepo(t)
	s.createFiles("a", "b")
	s.runGit("add", "a")
	s.Env["GIT_INDEX_FILE"] = ".git/other"
	s.runGit("add", "b")
	s.assertPaths(s.openStaged().Repo, "b")
}

func TestSubmodulesAreReadButNotListed(t *testing.T) {
	s := newRepo(t)
	s.createFiles("a", "module/inner")
	s.runGit("-C", "module", "init")
	s.runGit("-C", "module", "add", "inner")
	s.runGit("-C", "module", "commit", "-m", "inner")
	s.commitAll()
	for _, repo := range []*vfs.Repo{s.listFiles(), s.openStaged().Repo, s.openRevision("HEAD")} {
		s.assertPaths(repo, "a")
		assertEqual(t, "text", readTextOrError(repo, "module/inner"), "module/inner\n")
		assertEqual(t, "tracked", repo.Git.IsTracked(s.abs("module/inner")), true)
	}
}

func TestRevisionUndoesEveryKindOfChange(t *testing.T) {
	s := newRepo(t)
	s.createFiles("changed", "conflict", "deleted", "file", "dir/a", "forgotten", "same", "z")
	s.commitAll()
	s.runGit("tag", "old")
	s.runGit("checkout", "-b", "side")
	s.writeFile("conflict", "side")
	s.commitAll()
	s.runGit("checkout", "main")
	s.runGit("rm", "-r", "deleted", "file", "dir", "z")
	s.createFiles("added", "file/a", "dir")
	s.writeFile("changed", "new")
	s.writeFile("conflict", "main")
	s.commitAll()
	if _, err := s.tryGit("merge", "side"); err == nil {
		t.Fatal("the merge has no conflict")
	}
	s.runGit("rm", "--cached", "forgotten")
	s.runGit("add", "-N", "forgotten")

	repo := s.openRevision("old")
	s.assertPaths(repo, "changed conflict deleted dir/a file forgotten same z")
	for _, name := range repo.Paths {
		assertEqual(t, name, readTextOrError(repo, name), name+"\n")
	}
	assertEqual(t, "added", repo.Exists(s.abs("added")), false)
	_, err := s.OpenStagedCommit(newDiskTree(), s.root)
	recordError(t, golden.NewMessages(t), "merge conflict", err)
}

func TestOpenRevisionErrors(t *testing.T) {
	messages := golden.NewMessages(t)
	s := newSandbox(t, t.TempDir())
	_, err := s.OpenRevision(newDiskTree(), s.root, "HEAD")
	assertEqual(t, "outside git", err, ErrNoRepository)
	s.runGit("init")
	for _, name := range []string{"a", "b"} {
		s.createFiles(name)
		s.commitAll()
	}
	_, err = s.OpenRevision(newDiskTree(), s.root, "mian")
	recordError(t, messages, "unknown revision", err)
	_, err = s.OpenRevision(newDiskTree(), s.root, "--output=x")
	recordError(t, messages, "option as revision", err)
	s.runGit("clone", "--depth=1", "file://"+s.root, "../shallow")
	_, err = s.OpenRevision(newDiskTree(), s.abs("../shallow"), "HEAD~1")
	recordError(t, messages, "shallow clone", err)
}

func TestGitRunsNothingFromTheRepository(t *testing.T) {
	s := newRepo(t)
	s.writeFile(".gitattributes", "* filter=mark diff=mark\n")
	s.writeFile("old", strings.Repeat("line\n", 20))
	s.createFiles("edited")
	s.commitAll()
	s.runGit("mv", "old", "new")
	s.writeFile("new", strings.Repeat("line\n", 21))
	s.runGit("add", "new")
	s.writeFile("edited", "EDITED\n")
	s.runGit("update-index", "--split-index")
	keys := []string{"core.fsmonitor", "filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "diff.external"}
	for _, key := range keys {
		s.runGit("config", key, "touch "+s.abs("../ran")+"; cat")
	}
	commit := s.openStaged()
	parents, _ := commit.Parents()
	assertEqual(t, "renames", parents[0].Renames(), map[string]string{"old": "new"})
	assertEqual(t, "staged text", readTextOrError(commit.Repo, "edited"), "edited\n")
	assertEqual(t, "committed text", readTextOrError(s.openRevision("HEAD"), "edited"), "edited\n")
	assertEqual(t, "ran", newDiskTree().Exists(s.abs("../ran")), false)
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	s := newRepo(t)
	s.writeFile("a", "old")
	s.commitAll()
	s.createFiles("a", "far/b")
	s.commitAll()
	s.runGit("config", "uploadpack.allowFilter", "true")
	s.runGit("clone", "--filter=blob:none", "--sparse", "file://"+s.root, "../partial")
	s.root = s.abs("../partial")
	s.writeFile("a", "edited")
	repo := s.openStaged().Repo
	s.assertPaths(repo, "a far/b")
	assertEqual(t, "sparse file", readTextOrError(repo, "far/b"), "")
	assertEqual(t, "absent", readTextOrError(s.openRevision("HEAD^"), "a"), errMissingObject.Error())
	assertEqual(t, "the next one", readTextOrError(repo, "a"), "a\n")
}

func TestParentIsEquivalentUntilChangedFileIsRead(t *testing.T) {
	s := newRepo(t)
	s.createFiles("a", "b")
	s.commitAll()
	s.writeFile("a", "new")
	s.runGit("add", "a")
	commit := s.openStaged()
	parents, _ := commit.Parents()
	readTextOrError(commit.Repo, "b")
	assertEqual(t, "before reading", parents[0].IsUnchangedForFilesRead(), true)
	readTextOrError(commit.Repo, "a")
	assertEqual(t, "after reading", parents[0].IsUnchangedForFilesRead(), false)

	s.runGit("update-index", "--chmod=+x", "b")
	parents, _ = s.openStaged().Parents()
	assertEqual(t, "another mode", parents[0].IsUnchangedForFilesRead(), false)
}

func TestWorkingTreeReportsUnreadableDirectoryOnceRead(t *testing.T) {
	s := newRepo(t)
	s.createFiles("locked/a", "b")
	s.commitAll()
	head, err := s.OpenRevision(newDiskTree(), s.root, "HEAD")
	s.assertNoError(err)
	defer head.Close()
	working, err := s.OpenWorkingTree(vfs.NewTree(unreadableDirFS{dir: s.abs("locked")}), s.root)
	s.assertNoError(err)
	defer working.Close()
	assertEqual(t, "text", readTextOrError(working.Repo, "b"), "b\n")
	_, err = working.CheckFileReadFailures(head)
	s.assertNoError(err)
	_, _ = working.ReadDir(s.abs("locked"))
	_, err = working.CheckFileReadFailures(head)
	recordError(t, golden.NewMessages(t), "unreadable directory", err)
}

package git

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
)

func TestListSkipsIgnoredDirsExceptClaudeConfig(t *testing.T) {
	s := newRepo(t)
	s.writeFile(".gitignore", "dist/\n*.local.md\n.claude/\n")
	s.writeFile(".git/info/exclude", "scratch\n")
	s.writeFile("app/.gitignore", "!dist/\n/out\n")
	s.createFiles("CLAUDE.local.md", ".claude/rules/dist/a.md", "dist/a.js", "dist/deep/kept.js", "dist/deep/b.js",
		"app/dist/a.js", "app/out/a.js", "app/src/out/a.js", "scratch/a", "app.go", "app0")
	s.runGit("add", "-f", "dist/deep/kept.js")
	t.Setenv("PATH", "") // none of this may need git
	s.assertPaths(s.listFiles(), `.claude/rules/dist/a.md .gitignore CLAUDE.local.md app.go app/.gitignore app/dist/a.js
		app/src/out/a.js app0 dist/deep/kept.js`)
}

func TestListSkipsDependenciesAndNestedRepos(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	s.createFiles("node_modules/x/a.js", "api/.venv/a", "vendor/a", "vendors/a", "worktrees/a", "lib/vendor",
		".claude/worktrees/a/CLAUDE.md", ".claude/skills/vendor/SKILL.md", ".claude/skills/pdf/node_modules/CLAUDE.md",
		".claude/skills/worktrees/SKILL.md", ".claude/rules/go/vendor/a.md", ".claude/hooks/node_modules/a")
	want := `.claude/rules/go/vendor/a.md .claude/skills/vendor/SKILL.md .claude/skills/worktrees/SKILL.md
		lib/vendor vendors/a worktrees/a`
	s.assertPaths(s.listFiles(), want)
	assertEqual(t, "present", s.listFiles().Git.IsRepository(), false)

	s.runGit("init")
	s.commitAll()
	s.createFiles("nested/.git/HEAD", "nested/CLAUDE.md", "module/.git", "module/CLAUDE.md")
	s.assertPaths(s.listFiles(), want)
	s.assertPaths(s.openStaged().Repo, want)
}

func TestListKeepsTheTrackedConfigurationOfDependencies(t *testing.T) {
	s := newRepo(t)
	want := "a/vendor/.claude/rules/a.md a/vendor/.mcp.json a/vendor0 venv/x/node_modules/CLAUDE.md"
	s.createFiles(strings.Fields(want)...)
	s.createFiles("a/vendor/main.go", "a/vendor/NOT-CLAUDE.md", "a/vendor/x.claude/a")
	s.commitAll()
	s.createFiles("a/vendor/untracked/CLAUDE.md")
	s.assertPaths(s.listFiles(), want)
	s.assertPaths(s.openStaged().Repo, want)
	s.assertNoError(os.RemoveAll(s.osPath("venv/x")))
	s.assertPaths(s.listFiles(), "a/vendor/.claude/rules/a.md a/vendor/.mcp.json a/vendor0")
}

func TestListIncludesClaudeDirThatIsRepository(t *testing.T) {
	s := newRepo(t)
	s.createFiles(".claude/.git/HEAD", ".claude/settings.json")
	s.assertPaths(s.listFiles(), ".claude/settings.json")
}

// unreadableDirFS is a disk on which dir cannot be read, even by root. Importing testrepo here would be a cycle.
type unreadableDirFS struct {
	vfs.Disk
	dir string
}

func (l unreadableDirFS) ReadDir(name string) ([]vfs.Entry, error) {
	if name == l.dir {
		return nil, fs.ErrPermission
	}
	return l.Disk.ReadDir(name)
}

func TestListSkipsUnreadableDir(t *testing.T) {
	s := newRepo(t)
	s.createFiles("a/x", "b/x", "c/x")
	repo, err := ListFiles(vfs.NewTree(unreadableDirFS{dir: s.abs("b")}), s.root)
	s.assertNoError(err)
	s.assertPaths(repo, "a/x c/x")
	_, err = ListFiles(vfs.NewTree(unreadableDirFS{dir: s.root}), s.root)
	assertEqual(t, "is ErrPermission", errors.Is(err, vfs.ErrPermission), true)
	golden.NewMessages(t).Add("unreadable root", strings.ReplaceAll(err.Error(), s.osPath(""), "ROOT"))
}

func TestListReportsUnreadableClaudeDir(t *testing.T) {
	s := newRepo(t)
	s.createFiles("a/.claude/agents/x.md", "b/x")
	claudeDirs := []string{s.abs("a/.claude")}
	for dir, want := range map[string][]string{"a/.claude": claudeDirs, "a/.claude/agents": claudeDirs, "a": nil} {
		repo, err := ListFiles(vfs.NewTree(unreadableDirFS{dir: s.abs(dir)}), s.root)
		s.assertNoError(err)
		s.assertPaths(repo, "b/x")
		assertEqual(t, dir, repo.ClaudeDirs(), want)
	}
}

func TestListWithEmptyRoot(t *testing.T) {
	repo, err := ListFiles(newDiskTree(), "")
	assertEqual(t, "error", err, nil)
	results := []bool{repo.Git.IsRepository(), repo.Git.IsTracked("/a"), repo.Git.IsIgnored("/a"), len(repo.Paths) > 0}
	assertEqual(t, "results", results, make([]bool, 4))
}

func TestIsIgnoredUsesGlobalExcludesFile(t *testing.T) {
	s := newRepo(t)
	s.writeFile(".gitignore", "!kept.tmp\nbuild/\n")
	s.writeFile("../home/.config/git/ignore", "*.tmp\n")
	s.writeFile("../home/other", "*.bak\n")
	s.createFiles("a.tmp", "kept.tmp", "tracked.tmp", "a.bak")
	s.runGit("add", "-f", "tracked.tmp")
	ignored := func(cl Client) []string {
		known := cl.Open(newDiskTree(), s.root)
		return slices.DeleteFunc(strings.Fields("a.tmp kept.tmp tracked.tmp a.bak build build/missing ../a.tmp"),
			func(name string) bool { return !known.IsIgnored(s.abs(name)) })
	}
	assertEqual(t, "no user", ignored(Client{}), []string{"build", "build/missing"})
	assertEqual(t, "default location", ignored(s.Client), []string{"a.tmp", "build", "build/missing"})
	s.runGit("config", "--global", "core.excludesFile", "~/other")
	assertEqual(t, "moved", ignored(s.Client), []string{"a.bak", "build", "build/missing"})
}

func TestIgnoredFoldsCaseWhereGitDoes(t *testing.T) {
	s := newRepo(t)
	s.writeFile(".gitignore", "claude.LOCAL.md\n")
	s.runGit("config", "core.ignorecase", "true")
	assertEqual(t, "ignored", s.listFiles().Git.IsIgnored(s.abs("CLAUDE.local.md")), true)
}

func TestIsExecutableFollowsCoreFileMode(t *testing.T) {
	s := newRepo(t)
	s.createFiles("recorded", "plain", "new")
	s.runGit("add", "recorded", "plain")
	s.runGit("update-index", "--chmod=+x", "recorded")
	s.assertNoError(os.Chmod(s.osPath("plain"), 0o755))
	s.assertNoError(os.Chmod(s.osPath("new"), 0o755))
	s.assertNoError(os.Symlink("recorded", s.osPath("link")))
	known := s.listFiles().Git
	assertEqual(t, "executable on disk", known.IsExecutable(s.abs("plain")), true)
	assertEqual(t, "executable only in the index", known.IsExecutable(s.abs("recorded")), false)
	s.runGit("config", "core.fileMode", "false")
	known = s.listFiles().Git
	wantByName := map[string]bool{"recorded": true, "link": true, "plain": false, "new": true, "missing": false}
	for name, want := range wantByName {
		assertEqual(t, name, known.IsExecutable(s.abs(name)), want)
	}
}

// The list is git's own, plus the ignored files that are not in an ignored directory.
func TestListAgreesWithGit(t *testing.T) {
	segment := rapid.SampledFrom([]string{"a", "b", "a.b", "a-b", "é"})
	name := rapid.Custom(func(t *rapid.T) string {
		return path.Join(rapid.SliceOfN(segment, 0, 3).Draw(t, "segments")...)
	})
	pattern := rapid.StringMatching(
		`!?/?((a|b|a\.b|é|a\*|\*|\*\*|\[ab\]|\*\.x)/){0,2}(a|b|a\*|\*|\*\*|\[ab\]|\*\.x|f\.y)/?`)
	template := newRepo(t, "--template=")
	rapid.Check(t, func(r *rapid.T) {
		s := newSandbox(r, t.TempDir())
		s.assertNoError(os.CopyFS(s.osPath(".git"), os.DirFS(template.osPath(".git"))))
		var all []string
		for _, dir := range rapid.SliceOfN(name, 1, 12).Draw(r, "files") {
			all = append(all, path.Join(dir, rapid.SampledFrom([]string{"f.x", "f.y"}).Draw(r, "file")))
		}
		s.createFiles(all...)
		s.runGit(append([]string{"add"}, all[:rapid.IntRange(1, min(3, len(all))).Draw(r, "tracked")]...)...)
		for _, dir := range rapid.SliceOfN(name, 1, 3).Draw(r, "ignore files") {
			all = append(all, path.Join(dir, ".gitignore"))
			s.writeFile(all[len(all)-1], strings.Join(rapid.SliceOfN(pattern, 1, 4).Draw(r, "patterns"), "\n"))
		}
		listed := strings.Split(s.runGit("ls-files", "-z", "-co", "--exclude-standard"), "\x00")
		repo := s.listFiles()
		assertEqual(r, "sorted", slices.IsSorted(repo.Paths), true)
		for _, file := range all {
			inGit := slices.Contains(listed, file)
			assertEqual(r, "ignored "+file, repo.Git.IsIgnored(s.abs(file)), !inGit)
			dir := path.Dir(file)
			wantListed := inGit || dir == "." || !repo.Git.(*checkout).matchesIgnoreRules(dir)
			assertEqual(r, "listed "+file, slices.Contains(repo.Paths, file), wantListed)
		}
	})
}

func BenchmarkList(b *testing.B) {
	root := os.Getenv("CCFG_BENCH_REPO")
	if root == "" {
		b.Skip("set CCFG_BENCH_REPO to a checkout")
	}
	for b.Loop() {
		if _, err := ListFiles(newDiskTree(), vfs.FromOS(root)); err != nil {
			b.Fatal(err)
		}
	}
}

package git

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ccfg/core/source"
)

func TestIgnoreFilesMatchGit(t *testing.T) {
	names := []string{"a", "b", "A", "é", "É", "a.log"}
	utf16 := func(text string) string { return string(source.UTF16LE.Encode(text)) }
	texts := []string{
		"a\r\nb\r\n", "a\r\r\nb\r", "a\rb\r", "a \r\nb\t\n", "\ufeffa\n\ufeffb\n", "\ufeff\ufeffa\n", "\ufeff#\nA\n",
		utf16("a\r\nb\r\n"), string(source.UTF16BE.Encode("a\nb\n")), utf16("*.log\nb\n")[2:], utf16("a\n") + "\nb\n",
		"a\n" + utf16("b\r\n"), "a\x00x\n", "?\n", "??\n", "é\n", "\xe9\n", "[é]\n", "[A-B]\n",
	}
	s := newRepo(t)
	s.createFiles(names...)
	compare := func(label string) {
		t.Helper()
		visible := strings.Split(s.runGit("ls-files", "-z", "--others", "--exclude-standard"), "\x00")
		known := s.Open(newDiskTree(), s.root)
		for _, name := range names {
			assertEqual(t, label+": "+name, known.IsIgnored(s.abs(name)), !slices.Contains(visible, name))
		}
	}
	if newDiskTree().Exists(s.abs("B")) {
		t.Skip("the file system is case-insensitive")
	}
	for _, ignoreCase := range []string{"off", "on"} {
		s.runGit("config", "core.ignoreCase", ignoreCase)
		for _, file := range []string{".gitignore", ".git/info/exclude", "../home/.config/git/ignore"} {
			for _, text := range texts {
				s.writeFile(file, text)
				compare(fmt.Sprintf("%s with %q, ignoreCase %s", file, text, ignoreCase))
			}
			s.writeFile("../target", "a\n")
			s.assertNoError(os.Remove(s.osPath(file)))
			s.assertNoError(os.Symlink(s.osPath("../target"), s.osPath(file)))
			compare("symlink " + file)
			s.assertNoError(os.Remove(s.osPath(file)))
		}
	}
}

func TestListIncludesTrackedDirectoryWithGitEntry(t *testing.T) {
	s := newRepo(t)
	s.createFiles("empty/a", "nested/deep/a")
	s.commitAll()
	s.assertNoError(os.Mkdir(s.osPath("empty/.git"), 0o755))
	s.runGit("init", "nested")
	s.runGit("init", "untracked")
	s.createFiles("nested/new", "untracked/a")
	s.assertPaths(s.listFiles(), "empty/a nested/deep/a nested/new")
	assertEqual(t, "untracked for git", s.runGit("ls-files", "--others"), "nested/new\nuntracked/\n")
}

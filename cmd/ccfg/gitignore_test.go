package main

import (
	"os/exec"
	"strings"
	"testing"

	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

func TestGitignoreIsExtendedOnlyIfGitAppliesIt(t *testing.T) {
	messages := golden.NewMessages(t)
	for name, test := range map[string]struct {
		files fileTree
		cause string
	}{
		"no file":          {fileTree{}, ""},
		"BOM and CRLF":     {fileTree{".gitignore": "\ufeffa\r\nb"}, ""},
		"UTF-16":           {fileTree{".gitignore": string(source.UTF16LE.Encode("CLAUDE.local.md\r\n"))}, "UTF-16"},
		"symlink":          {fileTree{".gitignore": "-> patterns", "patterns": "CLAUDE.local.md\n"}, ".gitignore"},
		"negation at root": {fileTree{".gitignore": "!*.md\n"}, ""},
		"nested negation":  {fileTree{"api/.gitignore": "!*.md\n"}, "api/.gitignore"},
	} {
		for _, command := range []string{"lint --fix --all", "init"} {
			if command == "init" && name == "nested negation" {
				continue // init covers the root's files only
			}
			t.Run(name+"/"+command, func(t *testing.T) {
				s := cliRunner{t: t, dir: createTempDir(t)}
				assertNoError(t, exec.Command("git", "init", "-q", "--template=", s.dir).Run())
				fileTree{"api/CLAUDE.local.md": "Use port 5433.\n"}.write(t, s.dir)
				test.files.write(t, s.dir)
				result := s.run(strings.Fields(command)...)
				ignored := exec.Command("git", "-c", "core.excludesFile=", "check-ignore", "api/CLAUDE.local.md")
				ignored.Dir = s.dir
				if got, want := ignored.Run() == nil, test.cause == ""; got != want {
					t.Errorf("ignored by git: got %v, want %v", got, want)
				}
				output := result.stdout + result.stderr
				messages.Add(name+"/"+command, output)
				if !strings.Contains(output, test.cause) {
					t.Errorf("expected the cause %q, got:\n%s", test.cause, output)
				}
				after := readContents(t, s.dir)
				if test.cause != "" && after[".gitignore"] != test.files[".gitignore"] {
					t.Errorf(".gitignore changed to %q", after[".gitignore"])
				}
			})
		}
	}
}

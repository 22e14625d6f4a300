package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ccfg/core/check"
)

func TestLSPExitStatus(t *testing.T) {
	for want, methods := range map[int][]string{
		exitSuccess:  {`"initialize", "id": 1, "params": {}`, `"shutdown", "id": 2`, `"exit"`},
		exitFindings: {`"initialize", "id": 1, "params": {}`, `"exit"`},
	} {
		var stdin, stdout, stderr bytes.Buffer
		for _, method := range methods {
			body := `{"method": ` + method + `}`
			fmt.Fprintf(&stdin, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}
		server := &app{workDir: createTempDir(t), stdin: &stdin, stdout: &stdout, stderr: &stderr}
		got := run(server, []string{"lsp", "--stdio"})
		if got != want || stderr.Len() > 0 || strings.Count(stdout.String(), "Content-Length") != len(methods)-1 {
			t.Errorf("exit %d, want %d:\n%s\n%s", got, want, &stdout, &stderr)
		}
	}
}

// TestLSPInNeovim configures Neovim with the snippet in docs/editors.md and runs testdata/neovim.lua.
func TestLSPInNeovim(t *testing.T) {
	if _, err := exec.LookPath("nvim"); err != nil {
		t.Skip("nvim is not installed")
	}
	manual, err := os.ReadFile("../../docs/editors.md")
	assertNoError(t, err)
	home := createTempDir(t)
	initPath := filepath.Join(home, "init.lua")
	assertNoError(t, os.WriteFile(initPath, regexp.MustCompile("(?s)```lua\n(.*?)```").FindSubmatch(manual)[1], 0o644))
	script, err := filepath.Abs("testdata/neovim.lua")
	assertNoError(t, err)

	var stderr bytes.Buffer
	nvim := exec.Command("nvim", "--headless", "-n", "-i", "NONE", "-u", initPath, "-l", script)
	nvim.Env, nvim.Stderr = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}, &stderr
	nvim.Dir = newExampleRunner(t, check.Example{
		{Path: "CLAUDE.md", Text: "\ufeffRun the tests.\r\n"},
		{Path: "docs/a café.md", Text: "Twelve bytes"},
		{Path: "stop.sh", Text: "#!/bin/sh\n", Executable: true},
		{Path: ".claude/settings.json", Text: "{\r\n" +
			`"hooks": {"Stop": [{"hooks": [{"type": "command", ` +
			`"command": "\"$CLAUDE_PROJECT_DIR\"/stop.sh"}]}]}` + "\r\n," +
			`"env": {"MOOD": "😀"},` + "\r\n}\r\n"},
	}).dir
	got, err := nvim.Output()
	const want = `problems: .claude/settings.json dropped-settings ,
problems: .claude/settings.json dropped-settings ,; CLAUDE.md broken-import @docs/gone.md
completed: 😀 é @docs/a\ café.md
hover: docs/a café.md 3 1 12
definition: docs/a café.md
problems: 
fixed: ,"env": {"MOOD": "😀"}
definition: stop.sh
`
	if err != nil || string(got) != want {
		t.Errorf("%v\n%s\ngot:\n%s\nwant:\n%s", err, &stderr, got, want)
	}
}

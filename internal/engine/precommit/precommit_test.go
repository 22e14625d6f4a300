package precommit

import (
	"strings"
	"testing"

	"ccfg/core/document"
	"ccfg/core/source"
)

func TestAddAndRemoveEntryRoundTrip(t *testing.T) {
	for _, c := range []struct {
		name, text string
		// keyPath is where the command must be added, or "" if the user has to add it.
		keyPath string
	}{
		{".pre-commit-config.yaml", "repos:\n- repo: meta\n", "repos"},
		{".pre-commit-config.yaml", "---\nrepos:\n\n    -   repo: meta\nci: {}\n", "repos"},
		{".pre-commit-config.yaml", source.BOM + "repos:\r\n  - repo: meta\r\n", "repos"},
		{".pre-commit-config.yaml", "repos: []\n", ""},
		{".pre-commit-config.yaml", "repos:\n  [{repo: meta}]\n", ""},
		{".pre-commit-config.yaml", "repos:\n- a: b: c\n", ""},
		{"lefthook.yml", "# only an example\n", "pre-commit commands ccfg"},
		{"lefthook.yml", "pre-push:\n  jobs: [{run: x}]\n", "pre-commit commands ccfg"},
		{"lefthook.yaml", "pre-commit:\n    commands:\n        a:\n            run: x\n", "pre-commit commands ccfg"},
		{"lefthook.yml", "pre-commit:\n  jobs:\n  - run: x\n", "pre-commit jobs"},
		{"lefthook.yml", "pre-commit:\n  commands:\n  parallel: true\n", ""},
		{"lefthook.yml", "x: &x\n  a: {run: x}\npre-commit:\n  commands: *x\n", ""},
		{"lefthook.yml", "{pre-push: {}}\n", ""},
		{"lefthook.yml", "pre-commit:\n  parallel: true\n", "pre-commit commands ccfg"},
		{"lefthook.yml", "colors: false", "pre-commit commands ccfg"},
		{"lefthook.yml", "colors: false\r\nno_tty: true", "pre-commit commands ccfg"},
		{"lefthook.yml", "pre-commit:\n  commands:\n    ccfg: {run: x}\n", ""},
		{"lefthook.toml", "pre-commit = {parallel = true}\n", ""},
		{"lefthook.json", "{}", ""},
	} {
		add := func(file *source.File) (string, bool) { return addEntryToLefthookConfig(file, false) }
		if strings.HasPrefix(c.name, ".pre-commit") {
			add = addEntryToPreCommitConfig
		}
		text, ok := add(source.NewFile("/"+c.name, []byte(c.text)))
		if ok != (c.keyPath != "") {
			t.Errorf("%q: added is %v, with %q", c.text, ok, text)
		}
		if !ok {
			continue
		}
		config, _ := document.ParseYAML(source.NewFile("", []byte(text)).FullSpan())
		found := false
		for value := range config.Get(strings.Fields(c.keyPath)...).Walk() {
			found = found || value.Str() == lintCommand
		}
		if !found || hasEditedMarkedBlock(text) ||
			strings.Contains(c.text, "\r") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("%q became %q", c.text, text)
		}
		if rest, _ := removeMarkedBlock(text); rest != c.text {
			t.Errorf("%q came back as %q", c.text, rest)
		}
	}
}

func TestScriptsRunCcfgAfterTheirPreamble(t *testing.T) {
	for _, preamble := range []string{"", "#!/bin/bash\n",
		"#!/usr/bin/env sh\n. \"$(dirname -- \"$0\")/_/husky.sh\"\n"} {
		text := addBlockToHookScript(source.NewFile("", []byte(preamble+"exit 0")), "/it's/ccfg")
		if !strings.HasPrefix(text, preamble+beginMarker) || !strings.Contains(text, `command -v '/it'\''s/ccfg'`) {
			t.Errorf("got %q", text)
		}
		if rest, _ := removeMarkedBlock(text); rest != preamble+"exit 0" {
			t.Errorf("came back as %q", rest)
		}
	}
}

func TestFindLintProgram(t *testing.T) {
	for text, want := range map[string]string{
		renderHookShellBlock("") + "make test\n":        "ccfg",
		renderHookShellBlock("/it's/ccfg") + "exit 0\n": "ccfg",
		"./bin/ccfg lint --staged":                      "./bin/ccfg",
		"npx ccfg lint --fail-on warning":               "npx",
		"exec ccfg lint\nmake test":                     "ccfg",
		"ccfg lint || exit 1\nmake test":                "ccfg",
		"ccfg lint && make test":                        "ccfg",
		"make test && ccfg lint":                        "ccfg",
		"make test || exit\nccfg lint":                  "ccfg",
		"if ! make test; then exit 1; fi\nccfg lint":    "ccfg",
		"set -euo pipefail\nccfg lint\nmake test":       "ccfg",
		"#!/bin/sh -e\nexec 1>&2\nccfg lint\nmake all":  "ccfg",
		"bash -c 'ccfg lint'":                           "ccfg",
	} {
		if got := findCcfgLintExecutable(text, false); got != want {
			t.Errorf("findLintProgram(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFindLintProgramRejectsIneffectiveCommands(t *testing.T) {
	for _, text := range []string{
		"# ccfg lint", "echo ccfg lint", `echo "run ccfg lint"`, "cat <<EOF\nccfg lint\nEOF", "ccfg explain",
		"exit\nccfg lint", "exit 1\nccfg lint", "exec make test\nccfg lint", "exit 0\n" + renderHookShellBlock(""),
		"[ -f x ] || exit 0\nccfg lint", "[ -f x ] && exit\nccfg lint", "true || ccfg lint",
		"ccfg lint || true", "ccfg lint || exit 0", "ccfg lint | cat", "ccfg lint &",
		"! ccfg lint", "echo $(ccfg lint)",
		"ccfg lint && echo passed\ntrue", "false && ccfg lint\ntrue", "false && exec ccfg lint\ntrue",
		"set +e\nccfg lint\ntrue", "trap 'exit 0' EXIT\nccfg lint", "f() { ccfg lint; }",
		"if false; then ccfg lint; fi", "ccfg lint --help", "ccfg lint --write-baseline",
		"ccfg lint docs", "ccfg lint '",
		strings.Replace(renderHookShellBlock(""), "|| exit", "|| true", 1),
	} {
		for _, errexit := range []bool{false, true} {
			if got := findCcfgLintExecutable(text, errexit); got != "" {
				t.Errorf("findLintProgram(%q, %v) = %q, want none", text, errexit, got)
			}
		}
	}
}

func TestLaterCommandDiscardsStatusWithoutErrexit(t *testing.T) {
	for errexit, want := range map[bool]string{false: "", true: "ccfg"} {
		if got := findCcfgLintExecutable("ccfg lint\nmake test\n", errexit); got != want {
			t.Errorf("errexit %v: got %q, want %q", errexit, got, want)
		}
	}
}

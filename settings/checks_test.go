package settings_test

import (
	"fmt"
	"strings"
	"testing"

	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
)

func TestDroppedSettings(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, c := range []lintCase{
		{name: "empty", settings: "\ufeff \n"},
		{name: "unusual but valid",
			settings: "\ufeff{\r\n\"env\": {\"PORT\": 3000}, \"attribution\": false,\r\n" +
				"\"permissions\": {\"defaultMode\": \"manual\"}}\r\n"},
		{name: "comments and commas",
			settings: "{\r\n  // why\r\n  \"permissions\": {\"deny\": [\"WebFetch\", \"WebSearch\",]} // end\r\n}",
			want:     "2:3 error dropped-settings",
			fixed:    "{\r\n  \"permissions\": {\"deny\": [\"WebFetch\", \"WebSearch\"]}\r\n}"},
		{name: "a list", settings: `[]`, want: "1:1 error dropped-settings"},
		{name: "quoted number", settings: `{"cleanupPeriodDays": "30"}`, fixed: `{"cleanupPeriodDays": 30}`,
			want: "1:23 error dropped-settings"},
		{name: "quoted number out of range", settings: `{"cleanupPeriodDays": "0"}`,
			want: "1:23 error dropped-settings"},
		{name: "enum value in the wrong case", settings: `{"permissions": {"defaultMode": "Plan"}}`,
			fixed: `{"permissions": {"defaultMode": "plan"}}`, want: "1:33 error dropped-settings"},
		{name: "quoted boolean", settings: `{"enableAllProjectMcpServers": "true"}`,
			fixed: `{"enableAllProjectMcpServers": true}`, want: "1:32 error dropped-settings"},
		{name: "item", settings: `{"sandbox": {"excludedCommands": [null]}}`, want: "1:35 error dropped-settings"},
		{name: "missing type", settings: "{\"statusLine\": {\n\t\"command\": \"date\"}}",
			fixed: "{\"statusLine\": {\n\t\"type\": \"command\",\n\t\"command\": \"date\"}}",
			want:  "1:16 error dropped-settings"},
		{name: "flat blocking hook",
			settings: settingsWithGroup("PreToolUse", `{"matcher": "Bash", "command": "true", "timeout": 5}`),
			want:     "2:1 error dropped-settings",
			fixed: settingsWithGroup("PreToolUse",
				`{"matcher": "Bash", "hooks": [{"type": "command", "command": "true", "timeout": 5}]}`)},
		{name: "flat blocking hook with a tool key",
			settings: settingsWithGroup("PreToolUse", `{"tool": "Bash", "command": "true"}`),
			want:     "2:1 error dropped-settings"},
		{name: "blocking event under an unknown key", settings: `{"off": {"PreToolUse": [{}]}}`,
			want: "1:10 error dropped-settings"},
		{name: "event names without hooks", settings: `{"env": {"PreToolUse": "x"}, "hooks": {"PreToolUse": null}}`},
		{name: "too large", settings: strings.Repeat(" ", settings.MaxSize) + "{}", want: "1:1 error dropped-settings"},
		{name: "big-endian", settings: "\xfe\xff\x00{\x00}", want: "1:1 error dropped-settings"},
		{name: "little-endian", settings: "\xff\xfe{\x00}\x00"},
	} {
		c.run(t, messages)
	}
}

func TestKeysWithoutEffect(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, c := range []lintCase{
		{name: "two deny lists", settings: `{"permissions": {"deny": ["A"], "ask": [], "deny": ["B"]}}`,
			fixed: `{"permissions": {"ask": [], "deny": ["A", "B"]}}`, want: "1:18 error duplicate-setting"},
		{name: "two allow lists", settings: `{"permissions": {"allow": ["A"], "allow": ["B"]}}`,
			want: "1:18 error duplicate-setting"},
		{name: "the same twice", settings: `{"model": "a", "model": "a"}`, want: "1:2 info duplicate-setting"},
		{name: "the same in another layout", settings: `{"env": {"A":"a","B":"b"}, "env": { "B": "b", "A": "a" }}`,
			want: "1:2 info duplicate-setting"},
		{name: "other spaces within a string", settings: `{"model": "a  b", "model": "a b"}`,
			want: "1:2 error duplicate-setting"},
		{name: "comment keys", settings: `{"//": "a", "//": "b", "_note": 1}`},
		{name: "lenient key", settings: `{"theme": 5}`, want: "1:11 warning rejected-setting"},
		{name: "rule that is no string", settings: `{"permissions": {"ask": [1]}}`,
			want: "1:26 error rejected-setting"},
		{name: "deny at the top", settings: `{"deny": ["A"]}`, want: "1:2 warning misplaced-setting"},
		{name: "near miss", settings: `{"pemrissions": {"deny": ["A"]}}`, want: "1:2 warning misplaced-setting"},
		{name: "event at the top", settings: `{"Stop": [{"hooks": ["x"]}]}`, want: "1:2 error misplaced-setting"},
		{name: "unknown key", settings: `{"agents": 1}`, want: "1:2 info unknown-setting"},
		{name: "left to other checks", settings: `{"mcpServers": {"a": {}}, "claudeMd": "x", "allowedMcpServers": 1}`},
		{name: "managed only", settings: `{"allowManagedHooksOnly": true}`, want: "1:2 warning out-of-scope-setting"},
		{name: "mode", settings: `{"permissions": {"defaultMode": "auto"}}`, want: "1:33 warning out-of-scope-setting"},
		{name: "variable in env", settings: `{"env": {"PATH": "bin:$PATH"}}`, want: "1:23 warning unexpanded-env"},
		{name: "dollars that are no variables", settings: `{"env": {"A": "pa$WORD", "B": "^a$", "C": "~1.2"}}`},
		{name: "hooks.json", settings: `{}`,
			files: fileTree{".claude/hooks.json": settingsWithHook("Stop", "", "make")},
			want:  "1:1 error unread-settings-file"},
		{name: "hooks.json that settings repeat", settings: settingsWithHook("Stop", "", "make"),
			files: fileTree{".claude/hooks.json": settingsWithHook("Stop", "", "make")},
			want:  "1:1 info unread-settings-file"},
		{name: "hooks.json of a plugin", settings: `{}`,
			files: fileTree{".claude/hooks/hooks.json": settingsWithHook("Stop", "", "make"),
				".claude-plugin/plugin.json": `{"hooks": "./.claude/hooks/hooks.json"}`}},
		{name: "variable in a working directory",
			settings: `{"permissions": {"additionalDirectories": ["$HOME/a", "~/a"]}}`,
			want:     "1:44 warning unexpanded-env"},
		{name: "another program's file", settings: `{}`,
			files: fileTree{".claude/config.json": `{"hooks": {"pre-command": []}}`}},
	} {
		c.run(t, messages)
	}
}

func TestNoFindingForUnreadableDirectory(t *testing.T) {
	root := fileTree{".claude/CLAUDE.md": ""}.Write(t)
	if findings := runChecks(t, testrepo.UnreadableDirFS{Dir: root + "/.claude"}, root); len(findings) > 0 {
		t.Errorf("got %+v", findings)
	}
}

func BenchmarkUnknownKeys(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, `"someKey%d":1,`, i)
	}
	root := fileTree{settingsPath: "{" + text.String() + `"model": "opus"}`}.Write(b)
	for b.Loop() {
		runChecks(b, vfs.Disk{}, root)
	}
}

func FuzzLint(f *testing.F) {
	f.Add(settingsWithHook("PreToolUse", "Bash(git *)|^é[|]",
		`cd "$CLAUDE_PROJECT_DIR" && sh ./gate.sh "$TOOL_INPUT" || true`))
	f.Add(settingsWithGroup("PreToolUse", `{"matcher": "bash", "command": "'", "args": ["é"], "if": "Edit(a)"}`))
	f.Add("{// a\n\"permissions\": {\"deny\": [1], \"deny\": [\"A\",]}, \"statusLine\": {\"command\": \"x\"}}")
	root := fileTree{settingsPath: "", "gate.sh": "#!/bin/sh\r\nexit 2\r\n"}.Write(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, finding := range runChecks(t, (fileTree{settingsPath: text}).Overlay(root), root) {
			if at := finding.At; finding.Message == "" || at.Start > at.End || at.End > len(at.File.Text) {
				t.Errorf("malformed finding %+v", finding)
			}
		}
	})
}

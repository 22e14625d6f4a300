package settings_test

import (
	"strings"
	"testing"

	"ccfg/internal/testing/golden"
)

func TestHookMatchers(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, valid := range []string{
		"", "*", ".*", "Edit|Write|MultiEdit", "Edit, Write", " Bash ", "Task", "^Task$", "Bash|bash", "^(?!Read$)",
		"(?<=Note)book", "Bash(.*)",
		"Task(Create|Update)", "mcp__db__*", "mcp__github__.*", "mcp__.*__write.*", "mcp__other__tool", "Edit ?",
		"[ ]?Bash", ".*write.*",
	} {
		lintCase{name: valid, settings: settingsWithHook("PostToolUse", valid, "true")}.run(t, messages)
	}
	for _, test := range []struct{ event, matcher, want, fixed string }{
		{"PostToolUse", "bash", "2:14 error dead-hook-matcher", "Bash"},
		{"PostToolUse", "Edit|Wirte", "2:19 error dead-hook-matcher", ""},
		{"PostToolUse", "Bash Write", "2:14 error dead-hook-matcher", ""},
		{"PostToolUse", "MultiEdit", "2:14 error dead-hook-matcher", ""},
		{"PostToolUse", "Teleport", "2:14 info dead-hook-matcher", ""},
		{"PostToolUse", " ", "2:13 error dead-hook-matcher", ""},
		{"PostToolUse", "mcp__db", "2:14 error dead-hook-matcher", "mcp__db__.*"},
		{"PostToolUse", "mcp__gihtub__.*", "2:14 warning dead-hook-matcher", ""},
		{"PostToolUse", "*.ts", "2:13 error dead-hook-matcher", ""},
		{"PostToolUse", "Bash, Wri.*", "2:14 error dead-hook-matcher", ""},
		{"PostToolUse", "Bash;Read", "2:14 error dead-hook-matcher", ""},
		{"PostToolUse", "^bash$", "2:14 warning dead-hook-matcher", ""},
		{"PostToolUse", "^(.*)*(.*)*!", "2:13 warning dead-hook-matcher", ""},
		{"SessionStart", "Startup", "2:14 error dead-hook-matcher", "startup"},
		{"SessionStart", "Bash", "2:14 error dead-hook-matcher", ""},
		{"SubagentStop", "rveiewer", "2:14 warning dead-hook-matcher", ""},
		{"Stop", "Edit", "2:13 warning ignored-hook-key", ""},
	} {
		c := lintCase{name: test.matcher, settings: settingsWithHook(test.event, test.matcher, "true"), want: test.want}
		if test.fixed != "" {
			c.fixed = settingsWithHook(test.event, test.fixed, "true")
		}
		c.run(t, messages)
	}
}

func TestHookEntries(t *testing.T) {
	messages := golden.NewMessages(t)
	withKeys := func(event, keys string) string {
		return settingsWithGroup(event,
			"{\"matcher\": \"Bash|Write\", \"hooks\": [{\"type\": \"command\", \"command\": \"true\",\n"+keys+"}]}")
	}
	for _, c := range []lintCase{
		{name: "rule as matcher",
			settings: settingsWithGroup("PostToolUse",
				`{"matcher": "Write(*.ts)", "hooks": [{"type": "command", "command": "true"}]}`),
			want: "2:13 error dead-hook-matcher",
			fixed: settingsWithGroup("PostToolUse",
				`{"matcher": "Write", "hooks": [{"if": "Write(*.ts)", "type": "command", "command": "true"}]}`)},
		{name: "quoted timeout", settings: withKeys("PostToolUse", `"timeout": "30"`),
			fixed: withKeys("PostToolUse", `"timeout": 30`), want: "3:12 error malformed-hook"},
		{name: "event in the wrong case", settings: settingsWithHook("stop", "", "true"),
			fixed: settingsWithHook("Stop", "", "true"), want: "1:12 error unknown-hook-event"},
		{name: "a rename that would drop the file", settings: settingsWithGroup("preToolUse", `"true"`),
			want: "1:12 error unknown-hook-event"},
		{name: "git's event", settings: settingsWithHook("PreCommit", "", "true"),
			want: "1:12 error unknown-hook-event"},
		{name: "newer event", settings: settingsWithHook("PlanApproved", "", "true"),
			want: "1:12 info unknown-hook-event"},
		{name: "valid if", settings: withKeys("PostToolUse", `"if": "Write(app/(shop)/(cart)/**)"`)},
		{name: "two rules", settings: withKeys("PostToolUse", `"if": "Bash(a) || Bash(b)"`),
			want: "3:7 error dead-hook-condition"},
		{name: "no tool", settings: withKeys("PostToolUse", `"if": "git *"`), want: "3:7 error dead-hook-condition"},
		{name: "other tool", settings: withKeys("PostToolUse", `"if": "Edit(a)"`),
			want: "3:7 error dead-hook-condition"},
		{name: "enabled", settings: withKeys("PostToolUse", `"enabled": false`), want: "3:1 warning ignored-hook-key"},
		{name: "milliseconds", settings: withKeys("PostToolUse", `"timeout": 5000`),
			want: "3:12 warning hook-timeout-in-milliseconds"},
		{name: "half an hour", settings: withKeys("PostToolUse", `"timeout": 1800`)},
	} {
		c.run(t, messages)
	}
}

func TestHookCommands(t *testing.T) {
	messages := golden.NewMessages(t)
	const root = `"$CLAUDE_PROJECT_DIR"`
	scripts := fileTree{
		"gate.sh*": "#!/bin/sh\nexit 2\n", "plain.sh": "exit 2\n", "crlf.sh*": "#!/bin/sh\r\nexit 2\r\n",
		"one.py":      "if bad:\n    sys.exit(1)\n",
		"logs.py":     "try:\n    log()\nexcept OSError:\n    sys.exit(1)\n",
		"hands.sh":    "[ -n \"$1\" ] || exit 1\nnode other.js\n",
		"var.sh":      "gofmt -w \"$CLAUDE_FILE_PATH\"\n",
		"own.sh":      "TOOL_NAME=$(jq -r .tool_name)\necho \"$TOOL_NAME\"\n",
		"fallback.sh": "input=${CLAUDE_TOOL_INPUT:-$(cat)}\n",
		"tools/a.go":  "package main\n",
		"env.js":      "check(process.env.CLAUDE_TOOL_INPUT)\n",
	}
	for _, valid := range []string{
		root + "/gate.sh", "sh " + root + "/plain.sh", "cd " + root + " && ./gate.sh",
		`"${CLAUDE_PROJECT_DIR:-.}/gate.sh"`,
		"[ -x " + root + "/mine.sh ] && " + root + "/mine.sh", root + "/node_modules/.bin/eslint", `"$TOOLS/x.sh"`,
		"~/bin/x.sh", "/usr/local/bin/x",
		"cd $SOMEWHERE && ./x.sh", "python3 -m a.py", "node -e a.js", "npx prettier a.js",
		"bash -c 'if [[ -d a ]]; then exit 2; fi'",
		"cd " + root + " && cd tools && cd - && ./gate.sh", "pushd tools; popd; ./gate.sh",
		"cd " + root + "/tools || cd tools; ../gate.sh", "cd tools | cat; ./gate.sh",
		"PATH=. gate.sh", "command -v gate.sh && gate.sh", "go run ./tools", "go run ./...",
		"go run example.com/tool@latest", "go run -C sub ./gone",
		"go test ./gone", "python3 " + root + "/tools", "pwsh -Command ./gone.ps1", "pwsh -wd sub -File ./gone.ps1",
		`pwsh -File hooks\gone.ps1`,
		"python3 " + root + "/logs.py", "sh " + root + "/hands.sh", "sh " + root + "/own.sh",
		"sh " + root + "/fallback.sh",
		`jq -r .tool_input.file_path | { read FILE; gofmt "$FILE"; }`, `echo '{"decision": "block"}'; exit 1`,
	} {
		lintCase{name: valid, settings: settingsWithHook("PreToolUse", "Bash", valid), files: scripts}.run(t, messages)
	}
	for _, test := range []struct{ command, want, fixed string }{
		{root + "/gone.sh", "3:2 error missing-hook-script", ""},
		{"python3 -u gone.py", "3:13 error missing-hook-script", ""},
		{"gate.sh", "3:2 warning missing-hook-script", ""},
		{"gone.sh", "3:2 info missing-hook-script", ""},
		{root + "/tools", "3:2 error missing-hook-script", ""},
		{"go run ./gone", "3:9 error missing-hook-script", ""},
		{"go run " + root + "/gone.go", "3:9 error missing-hook-script", ""},
		{"pwsh -NoProfile -File ./gone.ps1", "3:24 error missing-hook-script", ""},
		{"/Users/me/gate.sh", "3:2 warning missing-hook-script", ""},
		{root + "/plain.sh", "3:2 error hook-script-not-executable", ""},
		{root + "/crlf.sh", "3:2 error hook-script-with-crlf", ""},
		{"./gate.sh é", "3:2 warning fragile-hook-path", root + "/gate.sh é"},
		{"bash $CLAUDE_PROJECT_DIR/gate.sh", "3:7 warning fragile-hook-path", "bash " + root + "/gate.sh"},
		{"'$CLAUDE_PROJECT_DIR/gate.sh'", "3:2 error unset-hook-variable", ""},
		{`"${CLAUDE_PLUGIN_ROOT}"/gate.sh`, "3:4 error unset-hook-variable", ""},
		{`echo "é" "$TOOL_INPUT"`, "3:15 error unset-hook-variable", ""},
		{`bash -c 'echo $TOOL_INPUT'`, "3:1 error unset-hook-variable", ""},
		{"sh " + root + "/var.sh", "3:1 error unset-hook-variable", ""},
		{"node " + root + "/env.js", "3:1 error unset-hook-variable", ""},
		{"echo no; exit 1", "3:11 warning gate-fails-open", ""},
		{"python3 " + root + "/one.py", "3:1 warning gate-fails-open", ""},
		{`echo '{"decision": "deny"}'`, "3:11 warning gate-fails-open", ""},
		{root + "/gate.sh || true", "3:34 warning gate-fails-open", ""},
		{"[[ -d a ]] && exit 2", "3:2 warning bash-only-hook", ""},
		{"echo 'a", "3:7 error broken-hook-command", ""},
		{strings.Repeat("a ", 1<<19), "3:1 warning broken-hook-command", ""},
	} {
		c := lintCase{name: test.command[:min(len(test.command), 40)],
			settings: settingsWithHook("PreToolUse", "Bash", test.command), files: scripts, want: test.want}
		if test.fixed != "" {
			c.fixed = settingsWithHook("PreToolUse", "Bash", test.fixed)
		}
		c.run(t, messages)
	}
}

func TestBlockingHooks(t *testing.T) {
	messages := golden.NewMessages(t)
	blockingGroup := func(matcher string) string {
		return `{"matcher": "` + matcher + `", "hooks": [{"type": "command", "command": "exit 2"}]}`
	}
	for _, c := range []lintCase{
		{name: "Write alone", settings: settingsWithGroup("PreToolUse", blockingGroup("Write")),
			want: "2:13 warning gate-walked-around"},
		{name: "no Bash", settings: settingsWithGroup("PreToolUse", blockingGroup("Edit|Write")),
			want: "2:13 info gate-walked-around"},
		{name: "one hook per tool",
			settings: settingsWithGroup("PreToolUse",
				blockingGroup("Write")+","+blockingGroup("Edit")+","+blockingGroup("Bash"))},
		{name: "a former name", settings: settingsWithGroup("PreToolUse", blockingGroup("Write|MultiEdit")),
			want: "2:20 error dead-hook-matcher"},
		{name: "an unmatchable pattern in if",
			settings: settingsWithGroup("PreToolUse",
				`{"hooks": [{"if": "Write($HOME/a)", "type": "command", "command": "true"}]}`),
			want: "2:19 warning dead-hook-condition"},
		{name: "non-blocking hook", settings: settingsWithHook("PreToolUse", "Write", "echo a")},
		{name: "async",
			settings: settingsWithGroup("PreToolUse",
				`{"hooks": [{"async": true, "type": "command", "command": "exit 2"}]}`),
			want: "2:13 warning gate-fails-open"},
		{name: "args with braces", files: fileTree{"a b.sh*": "exit 2"},
			settings: settingsWithGroup("PreToolUse",
				`{"hooks": [{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/a b.sh", "args": ["it's"]}]}`)},
		{name: "args without braces",
			settings: settingsWithGroup("PreToolUse",
				`{"hooks": [{"command": "$CLAUDE_PROJECT_DIR/a.sh", "type": "command", "args": []}]}`),
			want: "2:24 error unset-hook-variable"},
	} {
		c.run(t, messages)
	}
}

func TestHelperScripts(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, c := range []lintCase{
		{name: "missing", settings: `{"apiKeyHelper": "bin/key.sh"}`, want: "1:19 warning broken-helper-script"},
		{name: "not executable", settings: `{"statusLine": {"type": "command", "command": "./line.sh"}}`,
			files: fileTree{"line.sh": "pwd"}, want: "1:48 warning broken-helper-script"},
		{name: "in the user's home", settings: `{"statusLine": {"type": "command", "command": "~/.claude/line.sh"}}`},
		{name: "a versioned interpreter", settings: `{"apiKeyHelper": "python3.12 bin/key"}`,
			want: "1:30 warning broken-helper-script"},
		{name: "a program", settings: `{"awsAuthRefresh": "aws sso login"}`},
	} {
		c.run(t, messages)
	}
}

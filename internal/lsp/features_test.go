package lsp

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccfg/core/git"
	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

const (
	skillFile = ".claude/skills/ship/SKILL.md"
	agentFile = ".claude/agents/critic.md"
)

// startSampleSession starts a session in a repository with each kind of configuration.
func startSampleSession(t testing.TB) *client {
	home := writeTempDir(t, "notes.md", "Mine.\n")
	dir := writeTempRepo(t,
		"docs/api.md", "12345678\n@more.md\n", "docs/more.md", "1234\n",
		"docs/my notes.md", "Notes.\n", "docs/logo.png", "",
		"src/a.ts", "", "src/b.tsx", "", "src/a.test.ts", "", "src/generated.ts", "", ".gitignore", "generated.ts\n",
		"odd/`[x](y)`<b>.md", "", "web/src/w.ts", "", "hooks/stop.sh", "#!/bin/sh\n",
		"kit/.claude-plugin/plugin.json", `{"name": "kit"}`, "kit/run.sh", "#!/bin/sh\n",
		".ccfg.yaml", "tools: [Deploy]\n",
		".claude/agents/helper.md", "---\nname: helper\ndescription: Helps\n---\nHelp.\n")
	return startServer(t, dir, Options{Git: git.Client{Home: home}}).initialize(fullCapabilities, dir)
}

func TestHover(t *testing.T) {
	const globs = "---\npaths:\n  - \"src/*.{ts,tsx}\"\n  - \"!src/*.test.ts\"\n---\nText.\n"
	messages := golden.NewMessages(t)
	// The hover text must contain want. If want is "", there must be no hover.
	for _, test := range []struct{ file, text, want string }{
		{"CLAUDE.md", "😀 @docs/a‸pi.md", "6 tokens (3 lines, 21 characters)"},
		{"CLAUDE.md", "@docs/api.md @docs/mo‸re.md", "1 token (1 line, 4 characters)"},
		{"CLAUDE.md", "@CLAUDE.m‸d", "."},
		{"CLAUDE.md", "@docs/go‸ne.md", "."},
		{"CLAUDE.md", "@docs/lo‸go.png", "."},
		{"CLAUDE.md", "`@docs/a‸pi.md`", ""},
		{"README.md", "@docs/a‸pi.md", ""},
		{ruleFile, strings.Replace(globs, "{", "‸{", 1), "\n\n- `src/a.test.ts`\n- `src/a.ts`\n- `src/b.tsx`"},
		{ruleFile, strings.Replace(globs, "test", "‸test", 1), "\n\n- `src/a.test.ts`"},
		{ruleFile, "---\r\npaths: odd/‸**\r\n---\r\nText.", "\n\n- `` odd/`[x](y)`<b>.md ``"},
		{ruleFile, "---\npaths: lib/‸*.go\n---\nText.", " 0 files"},
		{"web/" + ruleFile, "---\npaths: src/‸*.ts\n---\nText.", "\n\n- `web/src/w.ts`"},
		{skillFile, "---\npaths: src/‸*.tsx\n---\nText.", "\n\n- `src/b.tsx`"},
		{skillFile, "---\nwhen_‸to_use: x\n---\n", "`when_to_use`"},
		{skillFile, "---\ndescription: the na‸me\n---\n", ""},
		{skillFile, "---\n---\nna‸me: x\n", ""},
		{agentFile, "---\nisol‸ation: x\n---\n", "`isolation`: \"worktree\""},
		{settingsFile, `{"permissions": {"de‸ny": []}}`, "`deny`"},
		{settingsFile, `{"claude‸Md": ""}`, "`claudeMd`"},
		{settingsFile, `{"hooks": {"‸Stop": [],}`, "`Stop`"},
		{settingsFile, `{"env": {"mo‸del": ""}}`, ""},
		{".mcp.json", `{"mcpServers": {"db": {"ar‸gs": []}}}`, "`args`"},
		{".vscode/settings.json", `{"mo‸del": ""}`, ""},
	} {
		t.Run(test.text, func(t *testing.T) {
			var hover struct{ Contents struct{ Value string } }
			startSampleSession(t).requestAtCursor("hover", test.file, test.text, &hover)
			got := hover.Contents.Value
			if !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if got != "" {
				messages.Add(test.file+" "+strconv.Quote(test.text), got)
			}
		})
	}
}

func TestCompletion(t *testing.T) {
	const hook = "---\nhooks:\n  PreToolUse:\n"
	// want is the text after the label is chosen, or "" if it must not be offered.
	for _, test := range []struct{ file, text, label, want string }{
		{settingsFile, `{‸}`, "permissions", `{"permissions": }`},
		{settingsFile, `{"perm‸`, "permissions", `{"permissions": `},
		{settingsFile, `{"😀": 1, "mo‸x": ""}`, "model", `{"😀": 1, "model": ""}`},
		{settingsFile, `{"model": "opus"‸}`, "permissions", ""},
		{settingsFile, `{"‸"}`, "allowManagedHooksOnly", ""},
		{settingsFile, `{"permissions": {"defaultMode": ‸`, "plan", `{"permissions": {"defaultMode": "plan"`},
		{settingsFile, `{"disableAllHooks": t‸}`, "true", `{"disableAllHooks": true}`},
		{settingsFile, `{"permissions": {"deny": ["Read", "De‸`,
			"Deploy", `{"permissions": {"deny": ["Read", "Deploy"`},
		{settingsFile, `{"permissions": {"deny": ["Ba‸(rm *)"]}}`, "Bash", `{"permissions": {"deny": ["Bash(rm *)"]}}`},
		{settingsFile, `{"permissions": {"deny": ["Bash(‸)"]}}`, "Bash", ""},
		{settingsFile, "{\"hooks\": {\r\n\"Stop\": []\r\n\"Pre‸\"",
			"PreToolUse", "{\"hooks\": {\r\n\"Stop\": []\r\n\"PreToolUse\""},
		{settingsFile, `{"hooks": {"PostToolUse": [{"matcher": "Edit|W‸"`,
			"Write", `{"hooks": {"PostToolUse": [{"matcher": "Edit|Write"`},
		{settingsFile, `{"hooks": {"SessionStart": [{"matcher": "‸"`,
			"resume", `{"hooks": {"SessionStart": [{"matcher": "resume"`},
		{settingsFile, `{"hooks": {"SessionStart": [{"matcher": "‸"`, "Bash", ""},
		{settingsFile, `{"hooks": {"Stop": [{"hooks": [{"type": "‸"`,
			"http", `{"hooks": {"Stop": [{"hooks": [{"type": "http"`},
		{"kit/hooks/hooks.json", `{"hooks": {"‸`, "Stop", `{"hooks": {"Stop": `},
		{".mcp.json", `{"mcpServers": {"db": {"‸"`, "command", `{"mcpServers": {"db": {"command"`},
		{".mcp.json", `{"mcpServers": {"‸"`, "command", ""},
		{"package.json", `{"‸"}`, "model", ""},
		{ruleFile, "---\npa‸", "paths", "---\npaths: "},
		{skillFile, "---\nname: [\nallowed-t‸\n---\n", "allowed-tools", "---\nname: [\nallowed-tools: \n---\n"},
		{skillFile, "---\nagent: ‸\n---\n", "helper", "---\nagent: helper\n---\n"},
		{skillFile, "---\nallowed-tools: [Bash(git a, b), R‸]\n---\n",
			"Read", "---\nallowed-tools: [Bash(git a, b), Read]\n---\n"},
		{skillFile, "---\n---\n‸", "name", ""},
		{".claude/commands/go.md", "---\n‸\n---\n", "paths", ""},
		{agentFile, "---\ntools: Read, G‸\n---\n", "Grep", "---\ntools: Read, Grep\n---\n"},
		{agentFile, "---\r\ntools:\r\n- G‸\r\n---\r\n", "Grep", "---\r\ntools:\r\n- Grep\r\n---\r\n"},
		{agentFile, "---\nmodel:‸\n---\n", "opus", "---\nmodel: opus\n---\n"},
		{agentFile, "---\n‸\n---\n", "allowed-tools", ""},
		{agentFile, "---\nhooks:\n  ‸", "Stop", "---\nhooks:\n  Stop: "},
		{agentFile, hook + "    - m‸", "matcher", hook + "    - matcher: "},
		{agentFile, hook + "    - matcher: \"B‸\"", "Bash", hook + "    - matcher: \"Bash\""},
		{"CLAUDE.md", "See @‸", "docs/", "See @docs/"},
		{"CLAUDE.md", "- @docs/m‸.\n", `my\ notes.md`, "- @docs/my\\ notes.md.\n"},
		{"CLAUDE.md", "@d‸/api.md", "docs/", "@docs/api.md"},
		{"CLAUDE.md", "@~/‸", "notes.md", "@~/notes.md"},
		{ruleFile, "@../../docs/‸", "api.md", "@../../docs/api.md"},
		{"CLAUDE.md", "@docs/‸", "logo.png", ""},
		{"CLAUDE.md", "@‸", ".git/", ""},
		{"CLAUDE.md", "me@‸", "docs/", ""},
		{"CLAUDE.md", "```\n@‸\n```\n", "docs/", ""},
	} {
		t.Run(test.text, func(t *testing.T) {
			var items []completionItem
			text, got := startSampleSession(t).requestAtCursor("completion", test.file, test.text, &items), ""
			hasLabel := func(item completionItem) bool { return item.Label == test.label }
			if i := slices.IndexFunc(items, hasLabel); i >= 0 {
				got = applyTextEdits(text, items[i].TextEdit)
			}
			assertEqual(t, got, test.want)
		})
	}
}

func TestDefinition(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"CLAUDE.md", "See @docs/my\\ no‸tes.md.", "docs/my%20notes.md"},
		{"CLAUDE.md", "S‸ee @docs/api.md", ""},
		{"CLAUDE.md", "@docs/go‸ne.md", ""},
		{settingsFile, formatHookSettings(`cd \"$CLAUDE_PROJECT_DIR\" && bash hooks/st‸op.sh`), "hooks/stop.sh"},
		{settingsFile, formatHookSettings(`sh", "args": ["${CLAUDE_PROJECT_DIR}/hooks/st‸op.sh"], "statusMessage": "`),
			"hooks/stop.sh"},
		{settingsFile, formatHookSettings(`hooks/go‸ne.sh`), ""},
		{"kit/hooks/hooks.json", formatHookSettings(`${CLAUDE_PLUGIN_ROOT}/r‸un.sh`), "kit/run.sh"},
		{skillFile, "---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n" +
			"          command: ./hooks/st‸op.sh\n---\n", "hooks/stop.sh"},
	} {
		t.Run(test.text, func(t *testing.T) {
			c, found, got := startSampleSession(t), []location{}, ""
			if c.requestAtCursor("definition", test.file, test.text, &found); len(found) > 0 {
				got = c.relativeName(found[0].URI)
			}
			assertEqual(t, got, test.want)
		})
	}
}

type codeAction struct {
	Title       string
	IsPreferred bool
	Edit        json.RawMessage
}

func (c *client) listCodeActions(name, marked string) (actions []codeAction) {
	c.requestAtCursor("codeAction", name, marked, &actions)
	return actions
}

func TestCodeActions(t *testing.T) {
	const (
		trailingComma = "{\r\n\"env\": {\"A\": \"😀\"},‸\r\n}"
		removeComma   = `[{"range":{"start":{"line":1,"character":18},"end":{"line":1,"character":19}},"newText":""}]`
	)
	messages := golden.NewMessages(t)
	for _, test := range []struct {
		name, capabilities, file, text string
		want                           []string
	}{
		{"edit", fullCapabilities, settingsFile, trailingComma, []string{
			`{"documentChanges":[{"edits":` + removeComma +
				`,"textDocument":{"uri":".claude/settings.json","version":1}}]}`}},
		{"edit without capabilities", `{}`, settingsFile, trailingComma, []string{
			`{"changes":{".claude/settings.json":` + removeComma + `}}`}},
		{"other line", fullCapabilities, settingsFile, caret + strings.Replace(trailingComma, caret, "", 1), nil},
		{"rename", fullCapabilities, "claude.md", "‸Run the tests.\n", []string{
			`{"documentChanges":[{"kind":"rename","newUri":"CLAUDE.md","oldUri":"claude.md"}]}`}},
		{"rename without capabilities", `{}`, "claude.md", "‸Run the tests.\n", nil},
		{"new file", fullCapabilities, "CLAUDE.local.md", "‸Mine.\n", []string{
			`{"documentChanges":[{"kind":"create","uri":".gitignore"},` +
				`{"edits":[{"range":{"start":{"line":0,"character":0},"end":{"line":0,"character":0}},` +
				`"newText":"CLAUDE.local.md\n"}],"textDocument":{"uri":".gitignore","version":null}}]}`}},
		{"new file without capabilities", `{}`, "CLAUDE.local.md", "‸Mine.\n", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := writeTempRepo(t, test.file, "")
			c := startServer(t, dir, Options{}).initialize(test.capabilities, dir)
			var edits []string
			for _, action := range c.listCodeActions(test.file, test.text) {
				edits = append(edits, strings.ReplaceAll(string(action.Edit), pathToURI(dir)+"/", ""))
				messages.Add(test.name, action.Title)
			}
			assertEqual(t, edits, test.want)
		})
	}
}

func TestUnsafeActionIncludesReason(t *testing.T) {
	messages := golden.NewMessages(t)
	c := startSession(t, writeTempRepo(t, settingsFile, ""))
	for _, isDisabled := range []bool{true, false} {
		text := `{"disableAllHooks": ` + strconv.FormatBool(isDisabled) + `,‸}`
		got := c.listCodeActions(settingsFile, text)
		if len(got) != 1 || got[0].IsPreferred == isDisabled {
			t.Fatalf("%s: got %+v, want one action with isPreferred = %v", text, got, !isDisabled)
		}
		messages.Add(text, got[0].Title)
	}
}

func TestNoActionForHiddenOrStaleText(t *testing.T) {
	c := startSession(t, writeTempRepo(t, ".gitignore", "a\n",
		"kit/.claude-plugin/plugin.json", `{"name": "kit"}`, "kit/.mcp.json", source.BOM+"{}"))
	if got := c.listCodeActions("kit/.mcp.json", `‸{"mcpServers": {}}`); len(got) > 0 {
		t.Errorf("got %+v, want no action that edits a hidden BOM", got)
	}
	if len(c.listDiagnostics()) != 1 || len(c.listCodeActions("CLAUDE.local.md", "‸Mine.\n")) != 1 {
		t.Fatalf("got %q, want a finding for the BOM, and a fix for the local file", c.listDiagnostics())
	}
	writeFiles(t, c.dir, ".gitignore", "changed, and not reported\n")
	r := c.request("textDocument/codeAction", object{"textDocument": c.identifyDocument("CLAUDE.local.md")})
	assertEqual(t, string(r.Result), "[]")
}

func FuzzRequests(f *testing.F) {
	f.Add("---\npaths: ['src/{a,b}', \"!x\"]\nhooks:\n  Stop:\n  - hooks: [{type: command}]\n---\n"+
		"- @docs/a\\ b.md. @~/", 30)
	f.Add(formatHookSettings(`bash \"hooks/stop.sh\"`), 70)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		c := startSession(t, writeTempRepo(t))
		offset = min(max(offset, 0), len(text))
		marked := strings.ToValidUTF8(text[:offset], "") + caret + strings.ToValidUTF8(text[offset:], "")
		for _, file := range []string{"CLAUDE.md", ruleFile, skillFile, settingsFile, ".mcp.json"} {
			for _, method := range []string{"hover", "completion", "definition", "codeAction"} {
				c.requestAtCursor(method, file, marked, new(any))
			}
		}
	})
}

package mcpconfig

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
)

// testFiles maps relative paths to their text.
type testFiles testrepo.Files

// formatServersFile returns a .mcp.json whose entries start on line 2.
func formatServersFile(entries string) string { return "{\"mcpServers\": {\n" + entries + "\n}}\n" }

func (t testFiles) with(name, text string) testFiles {
	t[name] = text
	return t
}

// String returns a label for a golden file.
func (t testFiles) String() string {
	return strings.ReplaceAll(fmt.Sprint(map[string]string(t)), "\n", "")
}

func newProjectFiles(entries string) testFiles {
	return testFiles{fileName: formatServersFile(entries)}
}

func openRepo(t *testing.T, files testFiles, host claude.Host) (*vfs.Repo, *claude.Launch) {
	repo, launch := testrepo.OpenRepo(t, vfs.Disk{}, testrepo.Files(files).Write(t))
	launch.Host = host
	return repo, launch
}

func scanFiles(t *testing.T, files testFiles, host claude.Host) *Inventory {
	repo, launch := openRepo(t, files, host)
	s := Scan(repo, launch, settings.Load(launch), newKitPlugin(launch.Dir))
	s.AddSettingsFiles(settings.Scan(repo, launch).Files)
	return s
}

func runChecks(s *Inventory) []check.Finding { return testrepo.RunChecks(Checks(), s) }

// assertFindings compares the findings, as "file:line:column severity id", with want. It returns their wording.
func assertFindings(t *testing.T, s *Inventory, want ...string) (messages []string) {
	t.Helper()
	var got []string
	for _, f := range runChecks(s) {
		name := vfs.Rel(s.repo.Root, f.At.Path())
		got = append(got, fmt.Sprintf("%s:%d:%d %s %s", name, f.At.Line(), f.At.Column(), f.Severity, f.Check))
		messages = append(messages, f.Message, "  help: "+f.Help)
	}
	testrepo.AssertLines(t, got, want...)
	return messages
}

const settingsFile = ".claude/settings.json"

// newKitPlugin returns the plugin in root/kit.
func newKitPlugin(root string) *Plugin {
	return &Plugin{Name: "kit", Root: root + "/kit", Files: []string{root + "/kit/" + fileName}}
}

func TestEachErrorGivesOneFinding(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, test := range []struct {
		files testFiles
		want  string
	}{
		{newProjectFiles(`"a": {"command": "x"},`), ".mcp.json:2:22 error mcp-file-dropped"},
		{testFiles{fileName: `{"mcp": {"servers": {}}}`}, ".mcp.json:1:2 error mcp-file-dropped"},
		{testFiles{fileName: `{"a": {"command": "x"}}`}, ".mcp.json:1:2 error mcp-file-dropped"},
		{testFiles{"api/" + fileName: "[]"}, "api/.mcp.json:1:1 error mcp-file-dropped"},
		{testFiles{".claude/mcp.json": formatServersFile(`"a": {"command": "x"}`)},
			".claude/mcp.json:2:1 error mcp-servers-misplaced"},
		{testFiles{"mcp.json": formatServersFile(`"a": {"url": "x"}`)}, "mcp.json:2:1 info mcp-servers-misplaced"},
		{newProjectFiles(`"a": {"command": "x"}, "a": {"command": "y"}`), ".mcp.json:2:1 warning mcp-duplicate-key"},
		{newProjectFiles(`"a": {"url": "https://h"}`), ".mcp.json:2:1 error mcp-server-skipped"},
		{newProjectFiles(`"a": {"type": "http", "serverUrl": "https://h"}`), ".mcp.json:2:23 error mcp-server-skipped"},
		{newProjectFiles(`"a": {"type": "stdio", "url": "https://h"}`), ".mcp.json:2:15 error mcp-server-skipped"},
		{newProjectFiles(`"a": {"type": "http", "url": "https://h", "tools": ["b", "c"]}`),
			".mcp.json:2:52 error mcp-server-skipped"},
		{newProjectFiles(`"a": {"args": []}`), ".mcp.json:2:1 error mcp-server-skipped"},
		{newProjectFiles(`"workspace": {"command": "x"}`), ".mcp.json:2:1 error mcp-server-skipped"},
		{newProjectFiles(`"a": {"command": "cd b && ./c"}`), ".mcp.json:2:18 error mcp-server-cannot-start"},
		{newProjectFiles(`"a": {"type": "sse", "url": "localhost:3000"}`),
			".mcp.json:2:29 error mcp-server-cannot-start"},
		{newProjectFiles(`"a": {"command": "./serve"}`), ".mcp.json:2:18 info mcp-fragile-path"},
		{newProjectFiles(`"a": {"command": "x", "timeout": 30}`), ".mcp.json:2:34 warning mcp-key-ignored"},
		{newProjectFiles(`"a": {"command": "x", "cwd": "tools"}`), ".mcp.json:2:23 warning mcp-key-ignored"},
		{newProjectFiles(`"a": {"command": "x", "autoApprove": ["b"]}`), ".mcp.json:2:23 info mcp-key-ignored"},
		{newProjectFiles(`"a": {"command": "x", "disabled": true}`), ".mcp.json:2:23 error mcp-server-not-blocked"},
		{newProjectFiles(`"a_b": {"command": "x"}, "a.b": {"command": "y"}`), ".mcp.json:2:26 warning mcp-name-clash"},
		{newProjectFiles(`"a": {"command": "x"}`).with("api/"+fileName, formatServersFile(`"a": {"command": "y"}`)),
			"api/.mcp.json:2:1 info mcp-name-clash"},
		{newProjectFiles(`"a": {"command": "x", "args": ["é\"$TOKEN"]}`),
			".mcp.json:2:36 warning mcp-placeholder-literal"},
		{newProjectFiles(`"a": {"command": "npx", "args": ["crm", "-c", "$TEAM"]}`),
			".mcp.json:2:48 warning mcp-placeholder-literal"},
		{newProjectFiles(`"a": {"command": "/usr/bin/uvx docs"}`), ".mcp.json:2:18 error mcp-server-cannot-start"},
		{newProjectFiles(`"a": {"command": "x", "args": ["${A:-${B}}"]}`),
			".mcp.json:2:33 error mcp-placeholder-literal"},
		{newProjectFiles(`"a": {"type": "http", "url": "https://h/${npm_token:-x}"}`),
			".mcp.json:2:41 error mcp-variable-withheld"},
		{newProjectFiles(`"a": {"command": "x", "args": ["${B}"], "env": {"B": "1"}}`),
			".mcp.json:2:33 info mcp-variable-unset"},
		{newProjectFiles(`"a": {"command": "x", "args": ["${B}"]}`).with(settingsFile, `{"env": {"B": "1"}}`),
			".mcp.json:2:33 warning mcp-variable-unset"},
		{testFiles{settingsFile: `{"disabledMcpServers": ["a"]}`},
			".claude/settings.json:1:2 error mcp-server-not-blocked"},
		{testFiles{settingsFile: `{"deniedMcpServers": [{"name": "a"}]}`},
			".claude/settings.json:1:23 error mcp-server-not-blocked"},
		{testFiles{settingsFile: `{"allowedMcpServers": "a"}`},
			".claude/settings.json:1:23 error mcp-allow-list-malformed"},
		{newProjectFiles(`"db": {"command": "x"}`).with(settingsFile, `{"disabledMcpjsonServers": ["DB"]}`),
			".claude/settings.json:1:29 warning mcp-server-not-blocked"},
		{newProjectFiles(`"a": {"command": "x", "env": {"PIN": 771234}}`), ".mcp.json:2:38 error mcp-server-skipped"},
		{newProjectFiles(`"a": {"type": "sdk"}`), ".mcp.json:2:15 error mcp-server-skipped"},
		{testFiles{"kit/s.js": "", "kit/" + fileName: formatServersFile(`"a": {"command": "node", "args": ["s.js"]}`)},
			"kit/.mcp.json:2:35 warning mcp-fragile-path"},
	} {
		inventory := scanFiles(t, test.files, claude.Host{})
		messages.Add(test.files.String(), assertFindings(t, inventory, test.want)...)
	}
}

func TestValidFilesGiveNoFinding(t *testing.T) {
	otherClient := `{"servers": {"a": {"command": "x ${input:key}"}}}`
	for _, files := range []testFiles{
		newProjectFiles(`"a": {"command": "/Applications/Some App.app/bin/serve",
			"disabled": false, "autoApprove": [], "description": "x"}`),
		newProjectFiles(`"a": {"command": "C:\\Program Files\\nodejs\\node.exe"}, "b": {"command": "${RUN:-my tool}"}`),
		newProjectFiles(`"a": {"command": "docker",
			"args": ["run", "i", "bash", "-lc", "serve $HOME $(pwd) ${A:?} ${CLAUDE_PROJECT_DIR}"]}`),
		newProjectFiles(`"a": {"command": "node", "args": ["--no-warnings", "-e", "f($AB)"],
			"env": {"DB_PASSWORD": "vK8!$QZ2#Lm5w"}}`),
		newProjectFiles(`"a": {"command": "cmd", "args": ["/c", "serve", "%APPDATA%"]}`),
		newProjectFiles(`"a": {"command": "x",
			"args": ["{{.Names}}", "^a$", "$5", "pa$WORD", "https://h/caf%C3%A9%20x?$filter=a"]}`),
		newProjectFiles(`"a": {"command": "npx", "args": ["mcp-remote", "--header", "A:${B}"],
			"env": {"B": "Bearer ${C}"}}`),
		newProjectFiles(`"a": {"type": "http", "url": "${URL}", "headers": {"A": "${B}"}}`).with(settingsFile,
			`{"env": {"B": "1"}, "mcpServers": {}}`),
		newProjectFiles(`"a": {"command": "x", "disabled": true}`).with(settingsFile,
			`{"disabledMcpjsonServers": ["a", "gone"]}`),
		{".vscode/mcp.json": otherClient, ".cursor/" + fileName: otherClient, "other/.codex-plugin/plugin.json": "{}",
			"other/" + fileName: otherClient},
		{".claude/mcp.json": formatServersFile(`"a": {"command": "x"}`),
			"Makefile": "claude --mcp-config .claude/mcp.json\n"},
		newProjectFiles(`"a": {"type": "http", "url": ""}`),
		{"kit/" + fileName: `{"ide": {"command": "${CLAUDE_PLUGIN_ROOT}/serve"}}`},
	} {
		assertFindings(t, scanFiles(t, files, claude.Host{}))
	}
}

func TestUnsetVariablesAreReportedWithHostEnvironment(t *testing.T) {
	files := newProjectFiles(`"a": {"command": "x", "args": ["${A}", "${B}", "${C:-}"]}`)
	inventory := scanFiles(t, files, claude.Host{Env: map[string]string{"A": ""}})
	golden.NewMessages(t).Add("B", assertFindings(t, inventory, ".mcp.json:2:41 info mcp-variable-unset")...)
}

// applyFixes returns text, the content of the file relativePath, after the edits of all findings.
func applyFixes(s *Inventory, relativePath, text string) string {
	var edits []check.Edit
	for _, f := range runChecks(s) {
		if f.Fix != nil {
			edits = append(edits, f.Fix.Edits...)
		}
	}
	edits = sliceutil.Filter(edits, func(edit check.Edit) bool { return edit.At.Path() == s.repo.Abs(relativePath) })
	return check.ApplyEdits(&source.File{Text: text}, edits)
}

func TestFixes(t *testing.T) {
	// An empty after means that no fix applies.
	for _, test := range []struct{ before, after string }{
		{`"command": "x", "args": [1, true, null], "timeout": "5000"`,
			`"command": "x", "args": ["1", "true", null], "timeout": 5000`},
		{`"transport": "sse", "url": "https://h"`, `"type": "sse", "url": "https://h"`},
		{`"type": "streamableHttp", "url": "h://", "oauth": {"scopes": ["a","b"]}`,
			`"type": "streamable-http", "url": "h://", "oauth": {"scopes": "a b"}`},
		{`"command": "npx -y docs"`, `"command": "npx", "args": ["-y", "docs"]`},
		{"\r\n\t\"command\": \"uvx docs\"", "\r\n\t\"command\": \"uvx\",\r\n\t\"args\": [\"docs\"]"},
		{`"command": "~/bin/x -v ", "args": ["a"]`, `"command": "${HOME}/bin/x", "args": ["-v", "a"]`},
		{`"command": "x ", "environment": {"A": "b"}`, `"command": "x", "env": {"A": "b"}`},
		{`"command": "x", "args": ["${env:A}:$<B>", "${C-d}", "${workspaceFolder}/e"]`,
			`"command": "x", "args": ["${A}:${B}", "${C:-d}", "${CLAUDE_PROJECT_DIR:-.}/e"]`},
		{before: `"command": "x 'a b'", "args": ["$A_B", "${api-key}", "${input:key}"]`},
		{before: `"type": "remote", "url": "https://h/${env:NPM_TOKEN}"`},
		{before: `"command": "x", "args": ["a${}b", "${ }"]`},
		{before: `"command": "x", "args": [1], "enabled": false`},
	} {
		const help = `{"mcpServers": {"a": {%s}}}`
		text, want := fmt.Sprintf(help, test.before), fmt.Sprintf(help, cmp.Or(test.after, test.before))
		if got := applyFixes(scanFiles(t, testFiles{fileName: text}, claude.Host{}), fileName, text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHelpSuggestsValidValue(t *testing.T) {
	messages := golden.NewMessages(t)
	for member, want := range map[string]string{
		`"args": ["${{ secrets.KEY }}"]`:    ".mcp.json:2:33 error mcp-placeholder-literal",
		`"args": ["${{ secrets.my-key }}"]`: ".mcp.json:2:33 error mcp-placeholder-literal",
		`"timeout": 30.0`:                   ".mcp.json:2:34 warning mcp-key-ignored",
		`"timeout": 1.5`:                    ".mcp.json:2:34 error mcp-server-skipped",
	} {
		inventory := scanFiles(t, newProjectFiles(`"a": {"command": "x", `+member+`}`), claude.Host{})
		messages.Add(member, assertFindings(t, inventory, want)...)
	}
}

func TestMessageOmitsLongNumber(t *testing.T) {
	inventory := scanFiles(t, newProjectFiles(`"a": {"command": "x", "env": {"PIN": 771234}}`), claude.Host{})
	messages := assertFindings(t, inventory, ".mcp.json:2:38 error mcp-server-skipped")
	if strings.Contains(strings.Join(messages, " "), "771234") {
		t.Errorf("got %q, want no possible secret", messages)
	}
}

func TestNoFixWidensAnAllowList(t *testing.T) {
	found := runChecks(scanFiles(t, testFiles{settingsFile: `{"allowedMcpServers": ["docs"]}`}, claude.Host{}))
	if len(found) != 1 || found[0].Fix != nil || !strings.Contains(found[0].Help, `{"serverName": "docs"}`) {
		t.Errorf("got %+v", found)
	}
}

func TestServersMoveOutOfSettings(t *testing.T) {
	const block = "\"mcpServers\": {\n    \"a\": {\"command\": \"x\"}\n  }"
	for before, after := range map[string]string{
		"{\n  " + block + "\n}":                         "{}",
		"{\n  " + block + ",\n  \"model\": \"opus\"\n}": "{\n  \"model\": \"opus\"\n}",
		"{\n  \"model\": \"opus\",\n  " + block + "\n}": "{\n  \"model\": \"opus\"\n}",
	} {
		s := scanFiles(t, testFiles{settingsFile: before}, claude.Host{})
		if got := applyFixes(s, settingsFile, before); got != after {
			t.Errorf("settings: got %q, want %q", got, after)
		}
		if got := applyFixes(s, fileName, ""); got != "{\n  "+block+"\n}\n" {
			t.Errorf(".mcp.json: got %q", got)
		}
	}
}

func TestSecretHelpSuggestsReplacement(t *testing.T) {
	const token = "q7Lm2Xv9" + "Rk4Tz8Wb3Nd6"
	messages := golden.NewMessages(t)
	for members, wantReplacement := range map[string]string{
		`"env": {"BILLING_KEY": "§"}`:                          `"BILLING_KEY": "${BILLING_KEY}"`,
		`"env": {"TOKEN": "${WIKI_TOKEN:-§}"}`:                 `"TOKEN": "${WIKI_TOKEN}"`,
		`"args": ["--api-key", "§"]`:                           `"${NPM_API_KEY}"`,
		`"args": ["pg://app:§@db/x?token=§"]`:                  `"pg://app:${NPM_PASSWORD}@db/x?token=${NPM_TOKEN}"`,
		`"url": "h", "headers": {"Authorization": "Bearer §"}`: `"Authorization": "Bearer ${NPM_TOKEN_FOR_MCP}"`,
		`"env": {"A_KEY": "§"}}, "npm": {`:                     "",
		`"env": {"A_KEY": "§"} broken`:                         `"${A_KEY}"`,
	} {
		files := newProjectFiles(`"npm": {` + strings.ReplaceAll(members, "§", token) + `}`)
		found := scanFiles(t, files, claude.Host{}).FindSecrets()
		if len(found) != 1 || !strings.Contains(found[0].Help, wantReplacement) || found[0].At.Text() != token {
			t.Fatalf("%s: got %+v, want one finding that suggests %s", members, found, wantReplacement)
		}
		messages.Add(members, found[0].Message, "  help: "+found[0].Help)
	}
}

func TestScanAgreesWithResolverOnBlockedServers(t *testing.T) {
	const rejectDB, denyDB = `{"disabledMcpjsonServers": ["db"]}`, `{"deniedMcpServers": [{"serverName": "db"}]}`
	for _, test := range []struct {
		settingsPath, text string
		wantStart          bool
	}{
		{settingsFile, rejectDB, true},
		{settingsFile, denyDB, true},
		{"web/" + settingsFile, rejectDB, false},
		{"web/" + settingsFile, denyDB, false},
		{"web/" + settingsFile, `{"allowedMcpServers": []}`, false},
	} {
		files := testFiles{"web/" + fileName: formatServersFile(`"db": {"command": "x", "disabled": true}`)}
		inventory := scanFiles(t, files.with(test.settingsPath, test.text), claude.Host{})
		launch := inventory.launch.WithDir(inventory.repo.Abs("web"))
		starts := len(Resolve(launch, settings.Load(launch)).Active) == 1
		got := runChecks(inventory)
		isReported := len(got) == 1 && got[0].Check == "mcp-server-not-blocked"
		if starts != test.wantStart || isReported != test.wantStart {
			t.Errorf("%+v: server starts: %v, findings: %v", test, starts, got)
		}
	}
}

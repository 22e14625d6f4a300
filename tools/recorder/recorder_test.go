package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ccfg/core/claude"
	"ccfg/internal/testing/cases"
	"ccfg/settings/hooks"
)

func assertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func newRequest(made int, text string, trace ...string) request {
	return request{
		made, trace, []byte(formatJSON(object{"messages": []object{{"content": "hello"},
			{"content": []object{{"type": "text", "text": text}}}}}, false)),
	}
}

// launchFakeRelease simulates a release with one new tool and one new event, which loads a rule on a file read.
func launchFakeRelease(c *cases.Case, calls []cases.Call) (*transcript, error) {
	opening := object{
		"subtype": "init", "tools": append(excludeNames(claude.HeadlessTools, []string{"Agent"}), "Task", "Teleport"),
		"slash_commands": []string{"init", "review"},
	}
	context := skillsHeading + ":\n\n- init: Set up\n\nThe end."
	if len(c.Archive.Files) > 0 {
		opening["slash_commands"], opening["agents"] = []string{"review", "ship", "init"}, []string{"tester"}
		opening["mcp_servers"] = []object{{"name": "db", "status": "connected", "source": "project"}}
		context = "Contents of /etc/claude-code/CLAUDE.md (policy):\nAvailable agent types:\n- tester: Tests\n- of: " +
			"its description\n" +
			skillsHeading + ":\n\n- init\n\n- ship: Ships <é>\n\nThe end.\n- no: skill"
	}
	run := &transcript{Stdout: formatJSON(opening, false) + "\n", Requests: []request{newRequest(0, context, "start")}}
	if len(calls) > 0 {
		run.Requests = append(run.Requests,
			newRequest(1, context+"\nContents of /case/repo/.claude/rules/a.md:", "start", "pre:b", "pre:a"))
		run.Stdout += `{"type": "user", "message": {"content": [{"tool_use_id": "toolu_1", ` +
			`"content": [{"type":"text","text":"é"}]}]},` +
			`"tool_result_meta": [{"permission_decision": {"decision": "accept"}}]}`
	}
	if c.Spec.Args != nil {
		run.Stderr = "Valid events: Sunrise"
		for _, event := range hooks.Events[1:] {
			run.Stderr += ", " + event.Name
		}
	}
	return run, nil
}

const sample = `A sample.
-- case.json --
{"read": ["repo/a.js"], "calls": [{"tool": "Bash", "input": {}}, {"tool": "Bash", "input": {}}],
 "look_for": ["Ships <é>", "\"type\": \"text\"", "absent"]}
-- observed.json --
{"version": "1.0.0", "launch": ["repo/CLAUDE.md"], "exit": 1}
-- repo/CLAUDE.md --
Hello.
`

func loadSample(t *testing.T) (*observer, *cases.Case) {
	name := filepath.Join(t.TempDir(), "sample.txtar")
	written := os.WriteFile(name, []byte(sample), 0o644)
	all, loaded := loadCases([]string{name})
	o, started := newObserver("2.0.0", launchFakeRelease)
	if err := errors.Join(written, loaded, started); err != nil {
		t.Fatal(err)
	}
	return o, all[0]
}

func TestObserveReducesLaunchesToARecord(t *testing.T) {
	o, c := loadSample(t)
	record, err := o.recordCase(c)
	assertEqual(t, err, nil)
	rule := []string{"repo/.claude/rules/a.md"}
	assertEqual(t, record, cases.Record{
		Version: "2.0.0", Launch: []string{"managed/CLAUDE.md"}, Read: map[string]any{"repo/a.js": rule},
		Slash: []string{"review", "ship"}, Skills: []string{"ship: Ships <é>"}, Agents: []string{"tester: Tests"},
		MCP: []string{"db: connected (project)"}, Trace: []string{"start"},
		Calls: []cases.CallResult{{Decision: "allow", Result: `[{"type": "text", "text": "\u00e9"}]`,
			Trace: []string{"pre:a", "pre:b"}, Loaded: rule}, {Decision: "none"}},
		Sent: map[string]bool{"Ships <é>": true, `"type": "text"`: true, "absent": false},
	})
}

func TestReplayListsChangesAndWritesOnlyWhenAsked(t *testing.T) {
	o, c := loadSample(t)
	run := func(write bool) string {
		var out strings.Builder
		all, _ := loadCases([]string{c.Path})
		assertEqual(t, caseReplayer{o, write, 2, &out}.replayCases(all), errChanged)
		return out.String()
	}
	const tables = "tables\n  new tool: Teleport\n  new hook event: Sunrise\n  hook event no longer valid: PreToolUse\n"
	listed := run(false)
	for _, part := range []string{tables, "  exit: was 1, now null\n",
		`  launch[0]: was "repo/CLAUDE.md", now "managed/CLAUDE.md"`, "1 of 1 case changed"} {
		if !strings.Contains(listed, part) {
			t.Errorf("%q is missing from:\n%s", part, listed)
		}
	}
	assertEqual(t, run(true), listed)
	assertEqual(t, run(false), tables+"Claude Code 2.0.0: 0 of 1 case changed, 3 gaps in the tables\n")
	saved, _ := os.ReadFile(c.Path)
	assertEqual(t, strings.Contains(string(saved), "Hello.\n-- observed.json --\n{\n \"version\": \"2.0.0\",\n"), true)
}

func TestDecisions(t *testing.T) {
	for meta, want := range map[callMeta]string{
		{RefusedBy: "rule"}: "deny", {NotRun: "permission-rule"}: "deny", {Ended: "target_unavailable"}: "deny",
		{NotRun: "user-rejected"}: "ask", {}: "error",
	} {
		assertEqual(t, meta.classifyPermissionDecision("Bash is disabled"), want)
	}
}

func TestMockAPIFollowsItsScript(t *testing.T) {
	api := &mockAPI{
		script: []cases.Call{{Tool: "Bash", Input: []byte(`{"command":"ls"}`)}},
		trace:  traceFile(filepath.Join(t.TempDir(), "trace")),
	}
	post := func(target, body string) string {
		request, response := httptest.NewRequest(http.MethodPost, target, strings.NewReader(body)),
			httptest.NewRecorder()
		request.Header = http.Header{"X-Team": {"blue"}, "Accept": {"*/*"}}
		api.ServeHTTP(response, request)
		return response.Body.String()
	}
	for _, step := range [][3]string{
		{"/mcp/db?a=%7B", `{"id": 1, "method": "initialize", "params": {"protocolVersion": "v"}}`,
			`"protocolVersion":"v"`},
		{"/v1/messages", `{}`, `"text": "done"`},
		{"/v1/messages", `{"tools": [{}]}`, `"partial_json": "{\"command\":\"ls\"}"`},
		{"/v1/messages", `{"tools": [{}]}`, `"stop_reason": "end_turn"`},
	} {
		if got := post(step[0], step[1]); !strings.Contains(got, step[2]) {
			t.Errorf("%s is missing from:\n%s", step[2], got)
		}
	}
	trace, body := []string{`mcp-http /mcp/db?a=%7B {"x-team": "blue"}`}, []byte(`{"tools": [{}]}`)
	assertEqual(t, api.listRequests(), []request{{0, trace, body}, {1, trace, body}})
}

func TestStubTracesArgumentsAndEnvironment(t *testing.T) {
	trace, out := traceFile(filepath.Join(t.TempDir(), "trace")), new(strings.Builder)
	in := strings.NewReader(`{"method": "notifications/initialized"}` + "\n" + `{"id": "a", "method": "tools/call"}` +
		"\n")
	assertEqual(t, serveStdioMCPStub([]string{"<a>", "😀\n"}, []string{"T_B=2", "HOME=/", "T_A=1=1"}, in, out, trace),
		nil)
	assertEqual(t, trace.readLines(), []string{`mcp-stdio ["<a>", "\ud83d\ude00\n"] {"T_A": "1=1", "T_B": "2"}`})
	assertEqual(t, out.String(), `{"id":"a","jsonrpc":"2.0","result":{"content":[{"text":"pong","type":"text"}]}}`+"\n")
}

func TestSandboxSharesOnlyTheCase(t *testing.T) {
	options := (&sandbox{claude: "claude", self: "self"}).buildBubblewrapArgs("dir", "repo", nil)
	var writable []string
	for i, option := range options {
		if option == "--bind" {
			writable = append(writable, options[i+2])
		}
	}
	assertEqual(t, writable, []string{cases.Root, cases.Managed})
	assertEqual(t, slices.Contains(options, "--unshare-all") && slices.Contains(options, "--clearenv") &&
		!slices.Contains(options, "--share-net"), true)
}

func TestChangesNameTheItemsOfAList(t *testing.T) {
	old, now := cases.Record{Version: "1", Launch: []string{"a", "b", "b"}}, cases.Record{
		Version: "2", Launch: []string{"b", "c"},
	}
	assertEqual(t, describeChanges(old, now), []string{`launch: lost "a"`, `launch: lost "b"`, `launch: gained "c"`})
}

func TestOutputOfAllowedCommandsIsNoChangeOfDecision(t *testing.T) {
	o, c := loadSample(t)
	c.Spec.Decide, c.Record.Calls = true, []cases.CallResult{{Decision: "allow", Result: "noon"}}
	record, _ := o.recordCase(c)
	assertEqual(t, record.Calls[0].Result, "noon")
}

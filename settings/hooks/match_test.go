package hooks_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
)

func parseHooks(text, owner string) *hooks.Set {
	value, _ := document.ParseJSON(source.NewFile("/a.json", []byte(text)).FullSpan())
	return hooks.Parse(value, hooks.Origin{Owner: owner})
}

func newPreToolUseHooks(matcher, handlers string) []*hooks.Hook {
	group := `{"matcher": ` + document.QuoteJSON(matcher) + `, "hooks": [` + handlers + `]}`
	return parseHooks(`{"PreToolUse": [`+group+`]}`, "settings").Hooks
}

func listMatchingCommands(all []*hooks.Hook, tool, argument string) []string {
	var commands []string
	launch := claude.NewLaunch(vfs.NewTree(vfs.Disk{}), claude.Host{}, "/")
	for _, hook := range hooks.MatchHooks(launch, all, "PreToolUse", tool, permissions.NewCall(tool, argument).Input) {
		commands = append(commands, hook.Command)
	}
	return commands
}

const handler = `{"type": "command", "command": "a"}`

func TestDuplicateHooksRunOnce(t *testing.T) {
	all := newPreToolUseHooks("", handler+`, {"type": "command", "command": "a", "timeout": 5},
		{"type": "command", "command": "a", "args": ["x"]},
		{"type": "command", "command": "push", "if": "Bash(git push *)"},
		{"type": "command", "command": "any", "if": "Bash()"}`)
	if got := listMatchingCommands(all, "Bash", "ls"); !slices.Equal(got, []string{"a", "a", "any"}) {
		t.Errorf("got %q", got)
	}
}

func TestNameListMatchesOnlyListedTools(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tool := rapid.SampledFrom(claude.HeadlessTools)
		names, called := rapid.SliceOfN(tool, 1, 4).Draw(t, "names"), tool.Draw(t, "called")
		matcher := strings.Join(names, rapid.SampledFrom([]string{"|", ",", ", ", " | "}).Draw(t, "separator"))
		matches := listMatchingCommands(newPreToolUseHooks(matcher, handler), called, "a") != nil
		if matches != slices.Contains(names, called) {
			t.Fatalf("%q for %s: %v", matcher, called, matches)
		}
	})
}

func TestOversizedMatcherIsIndeterminate(t *testing.T) {
	all := slices.Concat(newPreToolUseHooks(strings.Repeat(".", 1<<15), handler), newPreToolUseHooks("(", handler))
	indeterminate := hooks.FindHooksExceedingMatcherLimits(all, "PreToolUse", "Bash")
	if listMatchingCommands(all, "Bash", "ls") != nil || !slices.Equal(indeterminate, all[:1]) {
		t.Errorf("%d hooks are indeterminate", len(indeterminate))
	}
}

func TestFatalProblems(t *testing.T) {
	for _, test := range []struct {
		text, owner string
		hooks       int
		fatal       bool
	}{
		{`{"Stop": [{"hooks": [` + handler + `, {"command": "b"}]}]}`, "settings", 1, false},
		{`{"PreToolUse": [{"hooks": [` + handler + `, {"command": "b"}]}]}`, "settings", 1, true},
		{`{"Stop": [{"matcher": null, "hooks": [` + handler + `]}]}`, "settings", 0, false},
		{`{"Newer": [{"hooks": [` + handler + `]}]}`, "settings", 0, false},
		{`{"hooks": {"PreToolUse": [{}]}}`, "settings", 0, true},
		{`["a"]`, "settings", 0, false},
		{`[{}]`, "settings", 0, true},
		{`[]`, "agent", 0, true},
	} {
		set := parseHooks(test.text, test.owner)
		if len(set.Hooks) != test.hooks || (len(set.FatalProblems) > 0) != test.fatal {
			t.Errorf("%s: got %d hooks and %+v", test.text, len(set.Hooks), set.FatalProblems)
		}
	}
}

func TestIsUnreachable(t *testing.T) {
	for matcher, want := range map[string]bool{
		"bash": true, "*.ts": true, "Bash(git *)": true, "mcp__db": true, "bash|write": true,
		"": false, "bash|Write": false, "NewerTool": false, "mcp__db__.*": false, strings.Repeat(".", 1<<15): false,
	} {
		if got := newPreToolUseHooks(matcher, handler)[0].IsUnreachable(); got != want {
			t.Errorf("%.20q: IsUnreachable() = %v, want %v", matcher, got, want)
		}
	}
	if !newPreToolUseHooks("Bash", `{"type": "command", "command": "a", "if": "git *"}`)[0].IsUnreachable() {
		t.Error(`an "if" that is not a permission rule must make the hook unreachable`)
	}
}

func FuzzUnreachableHookNeverMatches(f *testing.F) {
	f.Add("Bash(git *)|^Wri", "Edit(*.go)")
	f.Add("bash, Task", "")
	f.Add("(?<!Notebook)Edit|a b", "Bash(ls *)")
	f.Fuzz(func(t *testing.T, matcher, condition string) {
		conditional := `{"type": "command", "command": "a", "if": ` + document.QuoteJSON(condition) + `}`
		all := newPreToolUseHooks(matcher, conditional)
		if len(all) == 0 || !all[0].IsUnreachable() {
			return
		}
		for _, tool := range claude.HeadlessTools {
			if listMatchingCommands(all, tool, "ls") != nil {
				t.Errorf("%q with %q is unreachable, but matches %s", matcher, condition, tool)
			}
		}
	})
}

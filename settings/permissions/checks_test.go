package permissions

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

// lintRuleList checks list: one settings rule per line, or a frontmatter string if origin.Key is set.
// It formats each finding as "severity check", followed by an arrow and the text of its fix.
func lintRuleList(messages *golden.Messages, launch *claude.Launch, origin Origin, list string) string {
	origin.Scope, origin.Base = claude.Project, launch.Dir
	names := claude.DefinedNames{
		Servers: []string{"order-db", "my.db"}, Skills: []string{"release"}, Agents: []string{"reviewer"},
	}
	inventory := &Inventory{Launch: launch, Names: names}
	if origin.Key != "" {
		inventory.Rules = ParseList(list, source.NewFile("/SKILL.md", []byte(list)).FullSpan(), origin)
	} else {
		var items []string
		for text := range strings.SplitSeq(list, "\n") {
			items = append(items, document.QuoteJSON(text))
		}
		file := source.NewFile("/settings.json", []byte("["+strings.Join(items, ",")+"]"))
		value, _ := document.ParseJSON(file.FullSpan())
		for _, item := range value.Items {
			inventory.Rules = append(inventory.Rules, Parse(item.Text, item.Span, origin))
		}
	}
	var found []string
	for _, c := range Checks() {
		for _, f := range c.CollectFindings(inventory) {
			line := fmt.Sprint(f.Severity, " ", f.Check)
			messages.Add(fmt.Sprintf("%.60q", list), f.Message, "  help: "+f.Help)
			if f.Fix != nil {
				line += " -> " + strings.ReplaceAll(f.Fix.Edits[0].Text, `"`, "")
			}
			found = append(found, line)
		}
	}
	return strings.Join(found, "; ")
}

func assertFindings(t *testing.T, origin Origin, table map[string]string) {
	t.Helper()
	launch, messages := newEmptyLaunch(t), golden.NewMessages(t)
	for list, want := range table {
		if got := lintRuleList(messages, launch, origin, list); got != want {
			t.Errorf("%q:\n got %q\nwant %q", list, got, want)
		}
	}
}

func TestUnmatchableDenyRules(t *testing.T) {
	assertFindings(t, Origin{Effect: Deny}, map[string]string{
		"Bash (git log *)":                 "error malformed-rule -> Bash(git log *)",
		" Bash(pwd)":                       "error malformed-rule -> Bash(pwd)",
		"Bash(id), Bash(uname)":            "error malformed-rule -> Bash(id), Bash(uname)",
		"Bash(git log *":                   "error malformed-rule",
		"Bash()":                           "error malformed-rule",
		"Read('.env')":                     "warning malformed-rule",
		"Bash(git\u00a0push *)":            "warning malformed-rule",
		`Bash("my tool")`:                  "",
		"Read(cafe\u0301/**)":              "warning dead-path-rule",
		"Read(caf\u00e9/**)":               "",
		"Read(.env|.key)":                  "warning dead-path-rule",
		"Read(%APPDATA%/a)":                "error dead-path-rule",
		"MCP__ci":                          "error unknown-tool-in-rule -> mcp__ci",
		"Bash:*":                           "error malformed-rule",
		"Read .env":                        "error malformed-rule",
		"*.env":                            "error unknown-tool-in-rule",
		"write(*.{pem,key})":               "error malformed-rule -> Edit(*.pem), Edit(*.key)",
		"Read(secrets:*)":                  "error malformed-rule",
		"WebFetch(https://a.invalid/*)":    "error malformed-rule -> WebFetch(domain:a.invalid)",
		"WebFetch(https://a.invalid/x)":    "error malformed-rule",
		"mcp__ci__run(*)":                  "error malformed-rule -> mcp__ci__run",
		"Shell(ls)":                        "error unknown-tool-in-rule",
		"Bahs(ls)":                         "warning unknown-tool-in-rule",
		"MultiEdit(db/**)":                 "error unknown-tool-in-rule -> Edit(db/**)",
		"Edit\nMultiEdit":                  "info unknown-tool-in-rule",
		"Teleport":                         "info unknown-tool-in-rule",
		"Bash(git diff :*)":                "error dead-bash-rule -> Bash(git diff:*)",
		"Bash(git * --stat:*)":             "error dead-bash-rule -> Bash(git * --stat), Bash(git * --stat *)",
		"Bash(git:* --oneline)":            "error dead-bash-rule -> Bash(git * --oneline)",
		"Bash(command:git branch)":         "error dead-bash-rule -> Bash(git branch)",
		"Bash(curl:*, wget:*)":             "error dead-bash-rule -> Bash(curl:*), Bash(wget:*)",
		"Bash(git status.*)":               "error dead-bash-rule",
		"Bash(pwd|ls)":                     "warning dead-bash-rule",
		"Bash(cd * && make *)":             "warning dead-bash-rule",
		"Bash(* > .env)":                   "warning dead-bash-rule",
		"Read($HOME/.ssh/**)":              "error dead-path-rule -> Read(~/.ssh/**)",
		"Read(/etc/shadow)":                "error dead-path-rule -> Read(//etc/shadow)",
		"Read(/tmp/**)":                    "warning dead-path-rule",
		"Read(../up.txt)":                  "error dead-path-rule",
		`Read(conf\prod.yml)`:              "error dead-path-rule",
		"Glob(db/**)":                      "error dead-path-rule",
		"Write(db/**)\nEdit(db/**)":        "info dead-path-rule",
		"Write(.env)\nRead(.env)":          "info dead-path-rule",
		"Write(db/**)\nEdit":               "error dead-path-rule -> Edit(db/**)",
		"Read(.env*)\nRead(!.env.{a,b})":   "warning dead-path-rule",
		"Read(.env*)\nRead(!./.env.a)":     "warning dead-path-rule",
		"Read(keys/**)\nRead(!keys/a.pub)": "warning dead-path-exception",
		"Read(!a.pub)":                     "warning dead-path-exception",
		"mcp__my.db":                       "error dead-name-rule -> mcp__my_db",
		"mcp__ci:*":                        "error dead-name-rule -> mcp__ci",
		"WebFetch(domain:a.invalid/x)":     "error dead-name-rule",
		"Skill(rel*)":                      "error dead-name-rule -> Skill(rel:*)",
		"mcp__order_db__drop":              "warning misspelled-name-in-rule",
		"Skill(relaese)":                   "warning misspelled-name-in-rule",
		"Task(explore)":                    "warning misspelled-name-in-rule",
		"Bash(rm -rf *)":                   "info narrow-rm-guard",
	})
}

func TestValidDenyRules(t *testing.T) {
	table := map[string]string{}
	for _, list := range []string{
		"Bash(*)", "Bash(npm run test:* --watch)", "Bash(rm -rf /*:*)", "Bash(rm -rf .*)", "Bash(mkfs.*)",
		"Bash(cat .env.*)", "Bash(cat config.*)",
		"Bash(curl * | sh)", "Bash(a && b)", "Bash(:(){ :|:& };:*)", "Bash(timeout:5)", "Bash(command:*)",
		"Bash( make *)", "Bash(*://*)",
		`Bash(git commit -m "a, b" *)`, "Bash(rm -rf *)\nBash(rm -fr *)", "Read(//etc/**)", "Read(/src/**)",
		"Read(./**/*.pem)",
		"Read(app/$id.tsx)", "Read($id.tsx)", "Read({{name}}/**)", `Read(a\[1\]/x\ y)`,
		"Read(keys/*)\nRead(!keys/a.pub)", "Write", "Write(content:x)",
		"mcp__*", "mcp__my_db", "mcp__unknown__x", "mcp__order-db__drop(force:true)", "WebFetch(domain:*)",
		"Skill(/release)", "Skill(rel *)",
		"Agent(model:*)", "Task(Explore)", "Cd(~/x)", "*",
	} {
		table[list] = ""
	}
	assertFindings(t, Origin{Effect: Deny}, table)
}

func TestAllowRulesAreNeverRewritten(t *testing.T) {
	assertFindings(t, Origin{Effect: Allow}, map[string]string{
		"bash(ls)":                   "warning malformed-rule",
		"mcp__*":                     "warning malformed-rule",
		"Write(docs/**)":             "warning dead-path-rule",
		"Bash(cd web && npm test:*)": "info dead-bash-rule",
		"Edit(web/.npmrc)":           "warning allow-on-protected-path",
		"Bash(git -C * status)":      "warning broad-allow-rule",
		"Read":                       "info broad-allow-rule",
		"Edit(.claude/worktrees/**)": "",
		"Bash(git log * --oneline)":  "",
	})
}

func TestSkillAllowedTools(t *testing.T) {
	assertFindings(t, Origin{Effect: Allow, Key: "allowed-tools"}, map[string]string{
		"Read, Bash (git status)":           "error space-before-bracket -> ",
		"[Bash, Read, Write]":               "warning unknown-tool-in-rule",
		"* Read":                            "warning malformed-rule",
		"Bash(mkdir:*, touch:*)":            "warning dead-bash-rule",
		"Bash Read(${CLAUDE_SKILL_DIR}/**)": "",
	})
}

func TestSkillDisallowedTools(t *testing.T) {
	assertFindings(t, Origin{Effect: Deny, Key: "disallowed-tools"}, map[string]string{
		"Bash (rm *)":        "error space-before-bracket",
		"Write(*.{pem,key})": "error dead-path-rule -> Edit(*.pem) Edit(*.key)",
	})
}

func TestTemplatesAreNotComparedWithOtherFiles(t *testing.T) {
	launch := newEmptyLaunch(t)
	rule := func(file string, effect Effect, base string) *Rule {
		origin := Origin{Scope: claude.Project, Effect: effect, Base: base}
		return Parse("Bash(make *)", source.NewPathSpan(file), origin)
	}
	inventory := &Inventory{Launch: launch, Rules: []*Rule{
		rule("/strict.json", Deny, ""), rule("/strict.json", Allow, ""), rule("/lax.json", Allow, ""),
		rule("/.claude/settings.json", Allow, launch.Dir),
	}}
	var found []string
	reportAllowsOverriddenByDeny(inventory, func(f check.Finding) { found = append(found, f.At.Path()) })
	if !slices.Equal(found, []string{"/strict.json"}) {
		t.Errorf("allow rules are covered in %q", found)
	}
}

func TestTooManyRulesAreCheckedButNotCompared(t *testing.T) {
	list := strings.Repeat("Bash(make)\n", maxComparedRules) + "Edit(a)\nWrite(a)"
	want := "error dead-path-rule -> Edit(a); info allow-covered-by-deny"
	if got := lintRuleList(golden.NewMessages(t), newEmptyLaunch(t), Origin{Effect: Deny}, list); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

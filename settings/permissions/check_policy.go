package permissions

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/suggest"
)

// listPolicyChecks returns the checks of valid rules and their interactions.
func listPolicyChecks() []check.Check[*Inventory] {
	const server = `{"mcpServers": {"order-db": {"type": "http", "url": "http://localhost:7400/mcp"}}}` + "\n"
	return []check.Check[*Inventory]{{
		ID: "misspelled-name-in-rule", Severity: check.Warning,
		Summary: "A rule misspells the name of an MCP server, skill or subagent",
		Doc: "Names in rules are compared exactly, including case and hyphens. A name that is not similar to " +
			"any in the repository may be defined by the user, and is not reported.",
		Bad:  newSettingsExample(`"deny": ["mcp__order_db__drop"]`).WithFiles(".mcp.json", server),
		Good: newSettingsExample(`"deny": ["mcp__order-db__drop"]`).WithFiles(".mcp.json", server),
		Run:  forEachValidRule(checkMisspelledName),
	}, {
		ID: "dead-path-exception", Severity: check.Warning,
		Summary: "A rule that starts with ! excludes no file",
		Doc: "`Read(!name)` applies only to earlier rules in the same list whose path does not start with `/` " +
			"or `~/`. A file cannot be excluded if its whole directory is matched: write `dir/*`, not `dir/**`.",
		Bad:  newSettingsExample(`"deny": ["Read(!.env.example)", "Read(.env*)"]`),
		Good: newSettingsExample(`"deny": ["Read(.env*)", "Read(!.env.example)"]`),
		Run:  forEachValidRule(checkIneffectiveNegation),
	}, {
		ID: "allow-on-protected-path", Severity: check.Warning,
		Summary: "An allow rule names a path that always needs approval",
		Doc: "Regardless of allow rules, Claude Code asks before it writes in `.git`, `.claude`, `.vscode` and " +
			"a few other directories, or to files such as `.mcp.json` and `.npmrc`.",
		Bad:  newSettingsExample(`"allow": ["Edit(.claude/**)"]`),
		Good: newSettingsExample(`"allow": ["Edit(docs/**)"]`),
		Run:  forEachValidRule(checkProtectedPathAllow),
	}, {
		ID: "broad-allow-rule", Severity: check.Warning,
		Summary: "A committed allow rule is broader than it appears",
		Doc: "Bare `Bash` runs any command without approval for everyone who trusts the repository. A `*` " +
			"before the subcommand is similar: `Bash(git * main)` matches `git -c core.pager=PROGRAM log main`. Bare " +
			"`Read` allows reading every file, and is reported as info.",
		Bad:  newSettingsExample(`"allow": ["Bash"]`),
		Good: newSettingsExample(`"allow": ["Bash(npm test *)"]`),
		Run:  forEachValidRule(checkBroadAllow),
	}, {
		ID: "allow-covered-by-deny", Severity: check.Info,
		Summary: "A deny rule overrides an allow rule completely",
		Doc: "A deny rule takes precedence over an allow rule, regardless of specificity and file. If more than " +
			"2,000 rules apply together, this check reports that instead of comparing them.",
		Bad:  newSettingsExample(`"allow": ["Bash(git push origin docs)"], "deny": ["Bash(git push *)"]`),
		Good: newSettingsExample(`"allow": ["Bash(git push origin docs)"], "deny": ["Bash(git push --force *)"]`),
		Run:  reportAllowsOverriddenByDeny,
	}, {
		ID: "narrow-rm-guard", Severity: check.Info,
		Summary: "A deny rule for rm -rf misses equivalent commands",
		Doc:     "Rules compare text, so `Bash(rm -rf *)` does not match `rm -fr` or `rm -r -f`. `Bash(rm *)` does.",
		Bad:     newSettingsExample(`"deny": ["Bash(rm -rf:*)"]`),
		Good:    newSettingsExample(`"deny": ["Bash(rm -rf:*)"], "ask": ["Bash(rm:*)"]`),
		Run:     forEachValidRule(checkNarrowRmDenyRule),
	}}
}

// forEachValidRule runs checkRule on each rule without a problem. It discards findings with an empty Message.
func forEachValidRule(checkRule func(*Inventory, *Rule) check.Finding) func(*Inventory, check.Report) {
	return func(s *Inventory, report check.Report) {
		for _, r := range s.ensureRulesDiagnosed().validRules {
			if finding := checkRule(s, r); finding.Message != "" {
				finding.At, finding.Message = r.At, check.Quote(r.Text)+" "+finding.Message
				report(finding)
			}
		}
	}
}

var builtInAgents = []string{"Explore", "Plan", "general-purpose", "statusline-setup", "claude-code-guide"}

func checkMisspelledName(s *Inventory, r *Rule) check.Finding {
	var kind, name string
	var names []string
	switch {
	case isMCPTool(r.Tool):
		kind, names = "MCP server", sliceutil.Map(s.Names.Servers, claude.NormalizeServerName)
		name, _, _ = splitMCPToolName(r.Tool)
	case r.Tool == "Skill":
		kind, name, names = "skill", strings.TrimPrefix(r.Content, "/"), s.Names.Skills
	case r.Tool == "Agent" && r.Effect == Deny:
		kind, name, names = "subagent", r.Content, slices.Concat(s.Names.Agents, builtInAgents)
	}
	if name == "" || strings.Contains(name, "*") || slices.Contains(names, name) {
		return check.Finding{}
	}
	intended, found := suggest.FindClosest(name, names)
	if !found {
		return check.Finding{}
	}
	return check.Finding{
		Message: "does not match the " + kind + " " + check.Quote(intended) + ": names are compared exactly",
		Help:    "replace " + check.Quote(name) + " with " + check.Quote(intended),
	}
}

func checkIneffectiveNegation(s *Inventory, r *Rule) check.Finding {
	if !r.IsNegatedPathRule() {
		return check.Finding{}
	}
	policy := s.getPolicyOfRuleFile(r)
	if cover := policy.findRuleMatchingSamplePath(r.Tool, r.Effect, r); cover != nil {
		return check.Finding{
			Message: "excludes nothing: " + check.Quote(cover.Text) + " still applies",
			Help:    "move it after that rule, and give that rule a relative path that matches files, such as dir/*",
			Notes:   []check.Note{{At: cover.At, Message: "this rule takes precedence"}},
		}
	}
	if policy.isFirstInPathList(r) {
		return check.Finding{
			Message: "excludes nothing: no rule with a relative path precedes it in this list",
			Help:    "move it after the rule that it negates, in the same file",
		}
	}
	return check.Finding{}
}

func checkProtectedPathAllow(_ *Inventory, r *Rule) check.Finding {
	if r.Effect != Allow || r.Tool != "Edit" || r.Key != "" || r.IsNegatedPathRule() {
		return check.Finding{}
	}
	segment := findProtectedSegment(r.Content)
	if segment == "" {
		return check.Finding{}
	}
	return check.Finding{Message: "allows nothing: writes to " + segment + " always need approval", Help: "remove it"}
}

func checkBroadAllow(_ *Inventory, r *Rule) check.Finding {
	switch {
	case r.Effect != Allow || r.Scope != claude.Project || r.Key != "":
	case r.Tool == "Bash" && strings.Trim(r.Content, "*") == "":
		return check.Finding{
			Message: "lets Claude run any command without approval, for everyone who trusts this repository",
			Help:    `list the commands, such as "Bash(npm test *)", or move it to settings.local.json`,
		}
	case r.Tool == "Bash" && r.command.form == wildcardForm && hasWildcardBeforeSubcommand(strings.Fields(r.Content)):
		return check.Finding{
			Message: "has a * before the subcommand, which matches any other subcommand or option too",
			Help:    "write the program and its subcommand before the *",
		}
	case r.Tool == "Read" && r.Content == "":
		return check.Finding{
			Severity: check.Info,
			Message:  "lets Claude read every file on the machine; project files need no rule",
			Help:     "remove it, or name a directory",
		}
	}
	return check.Finding{}
}

func hasWildcardBeforeSubcommand(words []string) bool {
	wildcardIndex := slices.Index(words, "*")
	if wildcardIndex < 0 || wildcardIndex == len(words)-1 {
		return false
	}
	isOperand := func(word string) bool { return word[0] != '-' && word != "*" }
	return wildcardIndex == 0 || containsWord(programsWithSubcommands, words[0]) &&
		!slices.ContainsFunc(words[1:wildcardIndex], isOperand) && slices.ContainsFunc(words[wildcardIndex:], isOperand)
}

func reportAllowsOverriddenByDeny(s *Inventory, report check.Report) {
	forEachValidRule(checkAllowOverriddenByDeny)(s, report)
	for _, r := range s.Rules {
		if rules := s.rulesByProject[r.getProjectDirOrFilePath()]; len(rules) > maxComparedRules &&
			r == rules[maxComparedRules] {
			const message = "more than 2,000 rules apply here, so ccfg checks each but does not compare them"
			report(check.Finding{At: r.At, Message: message, Help: "replace exact commands with patterns"})
		}
	}
}

func checkAllowOverriddenByDeny(s *Inventory, r *Rule) check.Finding {
	if r.Effect != Allow || r.IsNegatedPathRule() {
		return check.Finding{}
	}
	deny := s.getPolicyOfRuleProject(r).findCoveringRule(Deny, r)
	if deny == nil || r.Content != "" && r.Tool == "Edit" && deny.Content == "" { // Edit(path) also applies to Write
		return check.Finding{}
	}
	return check.Finding{
		Message: "allows nothing: the deny rule " + check.Quote(deny.Text) + " overrides it",
		Help:    "remove it, or narrow the deny rule",
		Notes:   []check.Note{{At: deny.At, Message: "this rule takes precedence"}},
	}
}

func checkNarrowRmDenyRule(s *Inventory, r *Rule) check.Finding {
	prefix, _ := r.command.getLiteralPrefix()
	if r.Effect != Deny || r.Key != "" || prefix != "rm -rf" || r.command.form == exactForm {
		return check.Finding{}
	}
	policy, variant := s.getPolicyOfRuleProject(r), Parse("Bash(rm -fr *)", r.At, r.Origin)
	if policy.findCoveringRule(Deny, variant) != nil || policy.findCoveringRule(Ask, variant) != nil {
		return check.Finding{}
	}
	return check.Finding{Message: "does not match rm -fr or rm -r -f", Help: `add "Bash(rm *)" to ask or deny`}
}

package skills

import (
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/schema"
	"ccfg/core/suggest"
	"ccfg/settings/permissions"
)

func newSkillChecks() []inventoryCheck {
	const hookKeys = "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - "
	return []inventoryCheck{{
		ID: "uninvocable-skill", Severity: check.Error,
		Summary: "A skill or command cannot be invoked by the user, or by anyone",
		Doc: "A skill with `disable-model-invocation: true` and `user-invocable: false` cannot be invoked. " +
			"A name with a space cannot be typed after a slash, so only Claude can invoke that skill.",
		Bad:  newDescribedSkillExample("disable-model-invocation: true\nuser-invocable: false"),
		Good: newDescribedSkillExample("disable-model-invocation: true"),
		Run:  forEachSkill(checkInvocability),
	}, {
		ID: "malformed-skill-hooks", Severity: check.Error,
		Summary: "A malformed hook disables the hooks and the allowed-tools of a skill or command",
		Doc: "Hooks in frontmatter have the same schema as in settings. If `hooks` is not a map, or a blocking hook " +
			"is malformed, the skill runs without its hooks and pre-approves nothing.",
		Fix:  "Adds a missing `type`.",
		Bad:  newDescribedSkillExample(hookKeys + "command: echo checked"),
		Good: newDescribedSkillExample(hookKeys + "type: command\n          command: echo checked"),
		Run:  forEachSkill(checkSkillHooks),
	}, {
		ID: "ignored-skill-agent", Severity: check.Warning,
		Summary: "A skill does not run in the subagent that it names",
		Doc: "`agent` requires `context: fork`. Its value is case-sensitive, and in a plugin needs the plugin's name " +
			"as a prefix. An unknown name falls back to the general-purpose subagent, which has all tools.",
		Fix:  "Corrects the case of the name, or adds the plugin prefix.",
		Bad:  newDescribedSkillExample("context: fork\nagent: explore"),
		Good: newDescribedSkillExample("context: fork\nagent: Explore"),
		Run:  forEachSkill(checkSkillAgent),
	}, {
		ID: "dead-skill-paths", Severity: check.Warning,
		Summary: "The paths of a skill can never match, or are ignored",
		Doc: "A skill with `paths` is unavailable, even to the user, until Claude reads a matching file. As in " +
			"rules, `./src/**` and an unquoted `[*.ts]` never match. Commands and plugin skills ignore the key.",
		Fix: "Removes the `./`, or quotes the patterns.",
		Bad: newDescribedSkillExample(`paths: "./infra/**"`), Good: newDescribedSkillExample(`paths: "infra/**"`),
		Run: forEachSkill(checkSkillPaths),
	}, {
		ID: "allowed-tools-as-limit", Severity: check.Info,
		Summary: "allowed-tools lists only tools that need no approval, as if it were a restriction",
		Doc: "`allowed-tools` pre-approves tools and never restricts them, inline or forked. To prevent a skill from " +
			"writing, use `disallowed-tools`, or fork it into a subagent that has `tools`.",
		Bad:  newDescribedSkillExample("allowed-tools: Read, Grep"),
		Good: newDescribedSkillExample("disallowed-tools: Write, Edit, Bash"),
		Run:  forEachSkill(checkAllowedToolsAsRestriction),
	}}
}

func checkInvocability(_ *Inventory, s *Skill, report check.Report) {
	if s.UserInvocable {
		return
	}
	const key, renameHelp = "user-invocable", "replace the spaces in the name with hyphens"
	isTypeable := hasNoWhitespace(s.Name) || s.plugin != nil && s.plugin.isRejected
	switch message := check.Quote(s.Name) + " contains a space"; {
	case !isTypeable && s.isModelInvocationDisabled():
		message += " and model invocation is disabled, so neither the user nor Claude can invoke it"
		report(newFinding(s.file.FileLevelSpan(), message, renameHelp))
	case !isTypeable && !s.isHiddenFromUser() && s.Alias == "":
		report(newWarning(s.file.FileLevelSpan(), message+", so only Claude can invoke it", renameHelp))
	case s.isModelInvocationDisabled() && s.isHiddenFromUser() && s.isValidValue(key, s.value(key)):
		message = "both user and model invocation are disabled, so this " + s.kind + " never runs"
		report(newFinding(s.valueSpan(key), message, `remove this key or "disable-model-invocation"`))
	}
}

func checkSkillHooks(_ *Inventory, s *Skill, report check.Report) {
	consequence := "none of this " + s.kind + "'s hooks run"
	if s.value("allowed-tools") != nil {
		consequence += ` and its "allowed-tools" is ignored`
	}
	report = report.WithExtent(check.Extent{Size: s.Hooks.DeclaredCount, Guards: s.Hooks.DeclaredCount})
	for _, problem := range s.Hooks.FatalProblems {
		report(problem.ToFinding(consequence))
	}
}

func checkSkillAgent(inv *Inventory, s *Skill, report check.Report) {
	name := s.textValue("agent")
	// An invalid or misspelled "context" has its own finding.
	if name == "" || s.textValue("context") != s.enumValue("context") || s.hasMisspelledKey("context") {
		return
	}
	at := s.valueSpan("agent")
	if !s.Forked {
		const format = `"agent" requires "context: fork", so this %s runs in the main conversation, not in "%s"`
		report(newFinding(at, fmt.Sprintf(format, s.kind, name), `add "context: fork", or remove "agent"`))
		return
	}
	known := slices.Concat(builtInAgents, terminalOnlyAgents, suggest.SelectAlphabeticalNeighbors(name, inv.AgentNames))
	if slices.Contains(known, name) {
		return
	}
	const format = `unknown subagent "%s", so this %s runs in the general-purpose subagent, with all tools`
	finding := newFinding(at, fmt.Sprintf(format, name, s.kind), "use a built-in subagent, or one in the repository")
	suggestion, isCertain := suggest.FindSpellingVariant(name, known)
	if s.plugin != nil && slices.Contains(inv.AgentNames, s.plugin.Name+":"+name) {
		suggestion, isCertain = s.plugin.Name+":"+name, true
	}
	if isCertain {
		finding.Help, finding.Fix = "write "+check.Quote(suggestion), schema.NewSpellingFix(at, name, suggestion)
	} else {
		s.addSuggestionOrLowerSeverity(&finding, name, known)
	}
	report(finding)
}

// addSuggestionOrLowerSeverity adds a suggestion from candidates to finding, or makes it info if unknownName may come
// from a plugin.
func (def *definition) addSuggestionOrLowerSeverity(finding *check.Finding, unknownName string, candidates []string) {
	if suggestion, ok := suggest.FindClosest(unknownName, candidates); ok {
		finding.Help = suggest.DidYouMean(suggestion)
	} else if def.isStandalone || strings.Contains(unknownName, ":") {
		finding.Severity = check.Info
	}
}

func checkSkillPaths(_ *Inventory, s *Skill, report check.Report) {
	for _, problem := range s.Paths.Problems() {
		report(problem.ToFinding("it never activates this skill"))
	}
	if member, ok := s.frontmatter.Fields.Member("paths"); ok && !s.supportsPathsKey() {
		subject, help := "commands", "convert it to a skill, or remove the key"
		if s.plugin != nil {
			subject, help = "plugins", "remove the key"
		}
		report(newFinding(member.KeySpan, subject+` ignore "paths", so /`+s.Name+" is always available", help))
	}
}

func checkAllowedToolsAsRestriction(_ *Inventory, s *Skill, report check.Report) {
	needsApproval := func(rule *permissions.Rule) bool {
		return !slices.Contains([]string{"Read", "Grep", "Glob"}, rule.Text)
	}
	needsNoApproval := len(s.AllowRules) > 0 && !slices.ContainsFunc(s.AllowRules, needsApproval)
	if needsNoApproval && s.DenyRules == nil && s.Agent == "" {
		message := `"allowed-tools" does not restrict tools, so this ` + s.kind + " can still use Write, Edit and Bash"
		const help = `to make it read-only, add "disallowed-tools: Write, Edit, Bash"`
		report(newFinding(s.valueSpan("allowed-tools"), message, help))
	}
}

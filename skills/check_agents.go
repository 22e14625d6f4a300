package skills

import (
	"fmt"
	"slices"
	"sync"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/suggest"
	"ccfg/settings/permissions"
)

func newAgentChecks() []inventoryCheck {
	readOnlyAgent, validAgent := newAgentExample("tools: Read"), newAgentExample("tools: Read, Grep")
	preloadingAgent := newAgentExample("skills: [deploy]")
	return []inventoryCheck{{
		ID: "skipped-subagent", Severity: check.Error,
		Summary: "Claude Code does not load a subagent",
		Doc: "A subagent requires a `name` and a `description` that are strings. The name must not contain `:`, " +
			"start with `-` or exceed 256 characters. Malformed `hooks` also prevent the subagent from loading.",
		Fix: "Corrects the spelling of the key, or quotes its value.",
		Bad: check.NewExample(".claude/agents/reviewer.md",
			"---\nName: reviewer\ndescription: Reviews a diff\n---\nList what would break.\n"),
		Good: readOnlyAgent,
		Run:  forEachSkipRecord(checkSkippedAgent),
	}, {
		ID: "subagent-without-tools", Severity: check.Error,
		Summary: "A subagent has no usable tools",
		Doc: "Tool names are case-sensitive, and unknown names are ignored. If none remains, the subagent fails to " +
			"start. If `tools` is empty, a map or a boolean, it is listed as having all tools, but runs with none.",
		Fix: "Corrects the case of the names.",
		Bad: newAgentExample("tools: read, grep"), Good: validAgent,
		Run: forEachAgent(checkEmptyToolSet),
	}, {
		ID: "unknown-subagent-tool", Severity: check.Error,
		Summary: "A subagent lists a tool that is unknown or unavailable",
		Doc: "Unknown and retired names in `tools` are ignored, and some tools are never available to a subagent. " +
			"A misspelled name in `disallowedTools` removes no tool, which is an error.",
		Fix: "Corrects the case of the names.",
		Bad: newAgentExample("tools: Read, grep"), Good: validAgent,
		Run: forEachAgent(checkUnknownTools),
	}, {
		ID: "subagent-tool-pattern", Severity: check.Warning,
		Summary: "A pattern in a subagent's tool list selects the whole tool",
		Doc: "`tools` and `disallowedTools` accept names, not permission rules. `Bash(git *)` in `tools` grants all " +
			"of Bash and approves nothing; in `disallowedTools` it removes all of Bash. Restrict commands in " +
			"`permissions` or with a hook.",
		Bad: newAgentExample("tools: Read, Bash(git diff *)"), Good: newAgentExample("tools: Read, Bash"),
		Run: forEachAgent(checkPatternsInAgentTools),
	}, {
		ID: "ignored-subagent-key", Severity: check.Warning,
		Summary: "The servers, hooks or permission mode of a subagent are ignored",
		Doc: "Unlike in `.mcp.json`, a subagent's `mcpServers` is a list; a map is ignored. " +
			"A subagent in a plugin always ignores `hooks`, `mcpServers` and `permissionMode`.",
		Bad:  newAgentExample("mcpServers:\n  db:\n    command: db-server"),
		Good: newAgentExample("mcpServers:\n  - db:\n      command: db-server"),
		Run:  forEachAgent(checkIgnoredAgentKeys),
	}, {
		ID: "dead-skill-preload", Severity: check.Warning,
		Summary: "A skill that a subagent lists is not preloaded",
		Doc: "`skills` preloads only skills that are available at launch and that Claude can invoke, which excludes " +
			"those with `disable-model-invocation` or `paths`.",
		Bad:  slices.Concat(preloadingAgent, newDescribedSkillExample("disable-model-invocation: true")),
		Good: slices.Concat(preloadingAgent, newValidSkillExample(exampleSkillPath)),
		Run:  checkPreloadedSkills,
	}, {
		ID: "memory-grants-writing", Severity: check.Info,
		Summary: "memory grants Write and Edit to a subagent whose tools omit them",
		Doc:     "A subagent with `memory` gets Read, Write and Edit to maintain its notes, regardless of `tools`.",
		Bad:     newAgentExample("tools: Read\nmemory: project"), Good: readOnlyAgent,
		Run: forEachAgent(checkMemoryWriteAccess),
	}}
}

func checkIgnoredAgentKeys(_ *Inventory, a *Agent, report check.Report) {
	for member := range a.frontmatter.Fields.EffectiveMembers() {
		switch {
		case member.Value.Is(document.Null) || scalarText(member.Value) == "default":
		case a.isIgnoredInPlugin(member.Key):
			message := check.Quote(member.Key) + " is ignored in a plugin's subagent"
			report(newFinding(member.KeySpan, message, "remove the key, or move the subagent to .claude/agents"))
		case member.Key == "mcpServers" && !isList(member.Value):
			message := `"mcpServers" is ` + schema.DescribeValue(member.Value) + ", not a list, so it is ignored"
			report(newFinding(member.KeySpan, message, `start each server with "- "`))
		}
	}
}

func checkPreloadedSkills(inv *Inventory, report check.Report) {
	getIndex := sync.OnceValue(inv.indexSkillsByName)
	forEachAgent(func(inv *Inventory, a *Agent, report check.Report) {
		for _, entry := range inv.parsePermissionRules(a.definition, "skills", permissions.Allow) {
			name, skill := entry.Text, getIndex()[entry.Text]
			if skill == nil && a.plugin != nil {
				skill = getIndex()[a.plugin.Name+":"+name]
			}
			const format = `"%s" %s, so it is not preloaded into this subagent`
			switch candidates := suggest.SelectAlphabeticalNeighbors(name, inv.SkillNames); {
			case skill != nil && skill.isModelInvocationDisabled():
				message := fmt.Sprintf(format, name, `has "disable-model-invocation"`)
				report(newFinding(entry.At, message, "remove that key from the skill, or the skill from this list"))
			case skill != nil && skill.Paths != nil:
				message := fmt.Sprintf(format, name, `has "paths" and is unavailable until a matching file is read`)
				report(newFinding(entry.At, message, "remove that key from the skill"))
			case skill == nil && !IsBuiltIn(KindSkill, name) && !slices.Contains(candidates, name):
				message := fmt.Sprintf(format, name, "is not a known skill")
				finding := newFinding(entry.At, message, "use the name of the skill's directory")
				a.addSuggestionOrLowerSeverity(&finding, name, candidates)
				report(finding)
			}
		}
	})(inv, report)
}

// indexSkillsByName prefers a skill that can be preloaded if several have the same name or alias.
func (inv *Inventory) indexSkillsByName() map[string]*Skill {
	byName := map[string]*Skill{}
	for _, skill := range inv.skills {
		for _, name := range []string{skill.Name, skill.Alias} {
			if byName[name] == nil || !skill.isModelInvocationDisabled() && skill.Paths == nil {
				byName[name] = skill
			}
		}
	}
	return byName
}

func checkMemoryWriteAccess(_ *Inventory, a *Agent, report check.Report) {
	if slices.Contains(a.memoryTools, "Write") && slices.Contains(a.memoryTools, "Edit") {
		const message = `"memory" adds Write and Edit to this subagent's tools, so it is not read-only`
		report(newFinding(a.valueSpan("memory"), message, `remove "memory" if it must not modify files`))
	}
}

package capability

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccfg/core/frontmatter"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/rules"
	"ccfg/skills"
)

// BodySeparator follows the frontmatter in the Value of a Skill or an Agent.
const BodySeparator = "\n\x00\n"

// The frontmatter keys that have capabilities of their own.
var (
	skillCapabilityKeys = []string{
		"disable-model-invocation", "user-invocable", "allowed-tools", "disallowed-tools", "disallowedTools",
		"hooks", "context", "agent", "paths",
	}
	agentCapabilityKeys = []string{"tools", "disallowedTools", "permissionMode", "hooks", "mcpServers"}
)

func (b *capabilityCollector) addSkills(catalog *skills.Catalog) {
	for _, skill := range slices.Concat(catalog.Skills, catalog.Conditional) {
		parent := Capability{Kind: Skill, Name: "/" + skill.Name, At: skill.Source.FileLevelSpan(),
			Direction: Context, Label: skill.Kind,
			Value: formatSortedFrontmatterAndBody(skill.Source, skillCapabilityKeys)}
		if skill.ModelInvocable {
			parent.Direction = Widens
		}
		parent = b.add(parent)
		if skill.ModelInvocable {
			b.addChild(parent, Capability{Kind: SkillModelInvocation, Direction: Widens})
		}
		if paths := skill.Paths; paths != nil {
			patterns := joinPatterns(paths)
			b.addChild(parent, Capability{Kind: SkillPaths, Value: patterns, At: paths.At, Direction: Context})
		}
		if skill.UserInvocable {
			b.addChild(parent, Capability{Kind: SkillUserInvocation, Direction: Other})
		}
		if skill.Forked {
			agentName := cmp.Or(skill.Agent, "general-purpose")
			b.addChild(parent, Capability{Kind: SkillFork, Key: agentName, Value: agentName, Direction: Narrows})
		}
		b.addSkillPermissionRules(parent, skill)
		if skill.Hooks != nil {
			b.addHooks(parent.Key, skill.Hooks.Hooks)
		}
	}
}

// joinPatterns sorts the patterns unless a negated one makes their order significant.
func joinPatterns(paths *rules.Paths) string {
	patterns := sliceutil.Map(paths.Patterns, func(pattern *rules.Pattern) string { return pattern.Text })
	if !slices.ContainsFunc(patterns, func(text string) bool { return strings.HasPrefix(text, "!") }) {
		slices.Sort(patterns)
	}
	return strings.Join(patterns, ", ")
}

func (b *capabilityCollector) addSkillPermissionRules(parent Capability, skill *skills.Skill) {
	for _, rule := range slices.Concat(skill.AllowRules, skill.DenyRules) {
		if !rule.IsUnmatchable() {
			c := newRuleCapability(rule)
			c.Kind, c.Value, c.Label = SkillRule, rule.Text, "denies"
			if c.Direction == Widens {
				c.Label = "pre-approves"
			}
			b.addChild(parent, c)
		}
	}
}

func (b *capabilityCollector) addAgents(catalog *skills.Catalog) {
	for _, agent := range catalog.Agents {
		parent := b.add(Capability{Kind: Agent, Name: agent.Name, At: agent.Source.FileLevelSpan(),
			Direction: Widens, Value: formatSortedFrontmatterAndBody(agent.Source, agentCapabilityKeys), Agent: agent})
		tools := agent.Tools
		if agent.AllTools {
			tools = agent.DisallowedTools
		}
		value := fmt.Sprint(agent.AllTools, slices.Sorted(slices.Values(tools)))
		b.addChild(parent, Capability{Kind: AgentTools, Value: value, Direction: Widens, Agent: agent})
		b.addAgentModeHooksAndServers(parent, agent)
	}
}

// addAgentModeHooksAndServers adds the permission mode, hooks and MCP servers of agent. Any of its hooks may be a
// blocking hook.
func (b *capabilityCollector) addAgentModeHooksAndServers(parent Capability, agent *skills.Agent) {
	fields := frontmatter.Read(agent.Source).Fields
	mode := fields.Get("permissionMode")
	if direction := comparePermissionModeToDefault(mode.Str()); direction != Other {
		b.addChild(parent, Capability{Kind: AgentMode, Key: agent.Name + "\x00" + mode.Text, Value: mode.Text,
			At: mode.Span, Direction: direction, IsHighRisk: direction == Widens})
	}
	for _, key := range []string{"hooks", "mcpServers"} {
		if value := fields.Get(key); value != nil {
			b.addChild(parent, Capability{Kind: AgentOption, Key: key, Label: key, Value: value.CanonicalJSON(),
				At: value.Span, Direction: Widens, CanBlock: key == "hooks"})
		}
	}
}

// formatSortedFrontmatterAndBody returns the sorted frontmatter of file, without excludedKeys, followed by its body.
func formatSortedFrontmatterAndBody(file *source.File, excludedKeys []string) string {
	block := frontmatter.Read(file)
	var lines []string
	for member := range block.Fields.EffectiveMembers() {
		if !slices.Contains(excludedKeys, member.Key) {
			lines = append(lines, member.Key+": "+cmp.Or(member.Value.Str(), member.Value.CanonicalJSON()))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n") + BodySeparator + block.Body.Text()
}

package permissions

import (
	"net/url"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/syntax/glob"
)

// Call is one use of a tool.
type Call struct {
	Tool string
	// Input is the tool's input object. It may be nil.
	Input *document.Value
	// SkillNeedsApproval is true for a Skill call whose skill has allowed-tools or hooks.
	SkillNeedsApproval bool
}

// NewCall returns a call of tool whose PrimaryArgumentField is primaryArgument.
func NewCall(tool, primaryArgument string) Call {
	field := document.Member{
		Key: PrimaryArgumentField(tool), Value: &document.Value{Kind: document.String, Text: primaryArgument},
	}
	return Call{Tool: tool, Input: &document.Value{Kind: document.Object, Members: []document.Member{field}}}
}

// PrimaryArgument returns the command, path, URL, skill or subagent of the call.
func (c Call) PrimaryArgument() string { return c.Input.Get(PrimaryArgumentField(c.Tool)).Str() }

// matchesEveryCallOfTool reports whether r has no content and matches tool by name, by MCP server or by wildcard.
func (r *Rule) matchesEveryCallOfTool(tool string) bool {
	if r.Content != "" {
		return false
	}
	server, _, hasTool := splitMCPToolName(r.Tool)
	return glob.MatchWildcard(r.Tool, tool) || server != "" && !hasTool && strings.HasPrefix(tool, r.Tool+"__")
}

// isParameterRule reports whether Claude Code evaluates r as Tool(field:value).
func (r *Rule) isParameterRule() bool {
	return r.Effect != Allow && r.parseInputFieldName() != "" &&
		!isFieldForbiddenInRule(r.Tool, r.parseInputFieldName())
}

func (r *Rule) matchesParameter(call Call) bool {
	if r.Tool != call.Tool || !r.isParameterRule() {
		return false
	}
	_, pattern, _ := strings.Cut(r.Content, ":")
	value := call.Input.Get(r.parseInputFieldName())
	scalar := value.Is(document.String) || value.Is(document.Number) || value.Is(document.Bool)
	return scalar && glob.MatchCommand(strings.Split(strings.TrimSpace(pattern), "*"), value.Text)
}

// matchesURLHost reports whether WebFetch(domain:...) matches the host of address.
func (r *Rule) matchesURLHost(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	labels := func(host string) []string { return strings.Split(strings.ToLower(strings.TrimSuffix(host, ".")), ".") }
	pattern, host := labels(strings.TrimPrefix(r.Content, "domain:")), labels(parsed.Hostname())
	if pattern[0] == "*" && len(host) > len(pattern) {
		host = host[len(host)-len(pattern):]
	}
	return slices.EqualFunc(pattern, host, glob.MatchWildcard)
}

// parseSkillPattern returns the name in Skill(...), and whether it matches as a prefix.
func (r *Rule) parseSkillPattern() (name string, prefix bool) {
	name = strings.TrimPrefix(r.Content, "/")
	if strings.HasSuffix(name, ":*") || strings.HasSuffix(name, " *") {
		return name[:len(name)-2], true
	}
	return name, false
}

func (r *Rule) matchesSkill(skill string) bool {
	name, prefix := r.parseSkillPattern()
	skill = strings.TrimPrefix(skill, "/")
	return skill == name || prefix && strings.HasPrefix(skill, name)
}

// MatchesAsHookCondition reports whether r, as the "if" of a hook, matches call.
// In a condition the tool name is literal, and only Bash and the file tools accept a pattern.
func (r *Rule) MatchesAsHookCondition(launch *claude.Launch, call Call) bool {
	switch {
	case r.IsMalformed() || r.Tool != claude.CanonicalToolName(call.Tool):
		return false
	case r.Content == "":
		return true
	case r.Tool == "Bash":
		return parseCommandLine(call.PrimaryArgument()).matchesHookCondition(r.command)
	case getPathInputField(r.Tool) != "":
		return newPathRuleList(launch,
			r).findMatchingRule(resolveToolPath(launch, launch.Dir, call.PrimaryArgument())) != nil
	}
	return false
}

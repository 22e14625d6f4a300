package permissions

import (
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sliceutil"
)

func (r *Rule) diagnoseMCPToolName() *ruleProblem {
	normalized := strings.Join(sliceutil.Map(strings.Split(r.Tool, "*"), claude.NormalizeServerName), "*")
	switch server, tool, hasTool := splitMCPToolName(r.Tool); {
	case strings.Contains(r.Tool, ".*"):
		return newProblemWithReplacements(regexpMessage, r.formatRulesWithTool(strings.ReplaceAll(r.Tool, ".*", "*")),
			true)
	case !hasTool && strings.HasSuffix(server, ":*"):
		return newProblemWithReplacements(prefixSyntaxMessage, r.formatRulesWithTool(strings.TrimSuffix(r.Tool, ":*")),
			true)
	case hasTool && tool == "":
		return newProblemWithReplacements("has an empty tool name", r.formatRulesWithTool(r.Tool+"*"), true)
	case normalized == r.Tool:
		return nil
	}
	p := newProblem("has an invalid character for a tool name", `use "_" for any character but letters, digits and "-"`)
	if strings.ContainsAny(r.Tool, "|,<>[]{}$") {
		return p
	}
	return p.withReplacements(r.formatRulesWithTool(normalized), !strings.ContainsAny(r.Tool, ":/"))
}

// diagnoseHostSkillOrAgentName handles the tools whose content names a host, a skill or a subagent.
func (r *Rule) diagnoseHostSkillOrAgentName() *ruleProblem {
	name, _ := r.parseSkillPattern()
	host := strings.TrimPrefix(r.Content, "domain:")
	hasSkillName := r.Tool == "Skill" && !containsWord("skill args", r.parseInputFieldName())
	hasAgentName := r.Tool == "Agent" && !r.isParameterRule()
	switch {
	case r.Tool == "WebFetch" && strings.ContainsAny(host, "/: ") && !strings.Contains(host, "["):
		return r.newWebFetchHostProblem("contains more than a host name, but only the host is compared")
	case (hasSkillName || hasAgentName) && r.Effect == Ask:
		help := "deny it, or add " + check.Quote(r.Tool) + " without a name to ask"
		return newProblem("has a name, which ask rules do not support", help).withMaxSeverity(check.Warning)
	case hasSkillName && strings.Contains(name, "*"):
		p := newProblem(`contains a literal * (only a final ":*" or " *" is a wildcard)`, "name each skill")
		if prefix := strings.TrimSuffix(name, "*"); prefix != "" && !strings.Contains(prefix, "*") {
			return p.withReplacements(r.formatRulesWithContents(prefix+":*"), true)
		}
		return p
	case hasAgentName && r.Effect == Deny && strings.Contains(r.Content, "*"):
		return newProblem("contains a *, which is matched literally", "name each subagent")
	}
	return nil
}

// newWebFetchHostProblem suggests the host in a WebFetch rule. That is unambiguous only if it discards no port or path.
func (r *Rule) newWebFetchHostProblem(message string) *ruleProblem {
	address := strings.TrimSpace(strings.TrimPrefix(r.Content, "domain:"))
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	hostAndPort, urlPath, _ := strings.Cut(address, "/")
	host, port, _ := strings.Cut(hostAndPort, ":")
	if (strings.Contains(host, ".") || host == "localhost") && !strings.ContainsAny(host, " ,") {
		return newProblemWithReplacements(message, r.formatRulesWithContents("domain:"+host),
			strings.Trim(urlPath+port, "*") == "")
	}
	return newProblem(message, "write WebFetch(domain:HOST)")
}

package permissions

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/suggest"
)

// diagnoseRuleSyntax returns the problem of a rule that is not of the form Tool or Tool(pattern), or nil.
func (r *Rule) diagnoseRuleSyntax(launch *claude.Launch) *ruleProblem {
	tool, _ := r.splitRawText()
	if trimmed := strings.TrimSpace(r.Text); trimmed != r.Text && trimmed != "" {
		return newProblemWithReplacements("has a leading or trailing space, which is not trimmed", []string{trimmed},
			true)
	}
	if name := strings.TrimSpace(tool); name != tool && launch.IsKnownTool(name) {
		return newProblemWithReplacements("has a space before the parenthesis", r.formatRulesWithTool(name), true)
	}
	hasUnknownTool := func(entry string) bool {
		entryTool, _, _ := strings.Cut(entry, "(")
		return !launch.IsKnownTool(entryTool)
	}
	if entries := splitRuleList(r.Text); len(entries) > 1 && !slices.ContainsFunc(entries, hasUnknownTool) {
		return newProblemWithReplacements("contains several rules but is parsed as one", entries, true)
	}
	if p := r.diagnoseMissingParentheses(launch); p != nil || !r.IsMalformed() {
		return p
	}
	return r.describeSyntaxError(launch)
}

// diagnoseQuotesOrNoBreakSpace detects a no-break space in the pattern, or quotes around it.
func (r *Rule) diagnoseQuotesOrNoBreakSpace() *ruleProblem {
	_, content := r.splitRawText()
	quote, message := content[:1], ""
	isQuoted := strings.ContainsAny(quote, `"'`) && strings.Count(content, quote) == 2 &&
		strings.HasSuffix(content, quote)
	switch {
	case strings.Contains(content, "\u00a0"):
		message, content = "contains a no-break space (U+00A0)", strings.ReplaceAll(content, "\u00a0", " ")
	case isQuoted && (r.Tool != "Bash" || strings.HasSuffix(content, "*"+quote)): // a program name may be quoted
		message, content = "has quotes around its pattern, which are matched literally", strings.Trim(content, quote)
	default:
		return nil
	}
	p := newProblemWithReplacements(message, r.formatRulesWithContents(content), false)
	return p.withMaxSeverity(check.Warning).withCheckID(malformedRuleID)
}

// diagnoseMissingParentheses detects a pattern that follows its tool after a colon or a space: Bash:* or "Read .env".
func (r *Rule) diagnoseMissingParentheses(launch *claude.Launch) *ruleProblem {
	end := strings.IndexAny(r.Text, ": ")
	if end < 0 || isMCPTool(r.Text) || strings.ContainsAny(r.Text, "()") {
		return nil
	}
	tool, pattern := r.Text[:end], strings.TrimSpace(r.Text[end+1:])
	if _, retired := claude.LookupRetiredTool(tool); !retired && !launch.IsKnownTool(tool) {
		return nil
	}
	if pattern != "*" && pattern != "" {
		tool += "(" + pattern + ")"
	}
	return newProblemWithReplacements("has no parentheses and is parsed as a tool name", []string{tool}, false)
}

func (r *Rule) describeSyntaxError(launch *claude.Launch) *ruleProblem {
	tool, content := r.splitRawText()
	switch r.syntaxError {
	case missingTool:
		return newProblem("has no tool name", "write Tool or Tool(pattern)")
	case unbalancedParentheses:
		if strings.Contains(r.Text, "(") && !strings.Contains(r.Text, ")") {
			return newProblemWithReplacements("has no closing parenthesis", []string{r.Text + ")"}, false)
		}
		return newProblem("does not have the form Tool(pattern)", "end the rule at its closing parenthesis")
	case emptyParentheses, emptyPrefix:
		return newProblem("has an empty pattern", "write a pattern, or only "+check.Quote(tool)+" to match every call")
	case lowercaseTool:
		if intended, found := suggest.FindSpellingVariant(tool, append(launch.KnownToolNames(), "Task")); found {
			return newProblemWithReplacements("has the wrong case for "+intended, r.formatRulesWithTool(intended), true)
		}
		return newProblem("is not a tool name", "use Bash(...) for a command, or mcp__SERVER__TOOL for an MCP tool")
	case prefixInPath:
		if prefix, found := strings.CutSuffix(content, ":*"); found && prefix != "" {
			return newProblemWithReplacements(prefixSyntaxMessage, r.formatRulesWithContents(prefix+"*"), false)
		}
		return newProblem(prefixSyntaxMessage, "write a path pattern, such as src/**")
	case missingDomain:
		return r.newWebFetchHostProblem("does not have the form WebFetch(domain:HOST)")
	case searchWildcard:
		return newProblemWithReplacements("has a wildcard, which WebSearch rules do not support", []string{tool}, false)
	case serverArguments:
		return newProblemWithReplacements("has a pattern, which MCP rules do not support", []string{tool},
			content == "*")
	}
	if r.invalidatesAllowedTools() {
		return newProblem("is not a tool and disables the other entries of the list", "list the tools by name")
	}
	const help = "name the tool or the server; a * is valid only after mcp__SERVER__"
	return newProblem("has a wildcard where an allow rule requires a name", help)
}

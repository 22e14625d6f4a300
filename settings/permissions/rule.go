// Package permissions parses permission rules and decides which of them match a tool call.
//
// Start at Parse, which parses one rule, and Policy.Decide, which decides one call. The bash_ files evaluate a shell
// line command by command. The check_ files diagnose the rules of an Inventory.
package permissions

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ccfg/core/claude"
	"ccfg/core/source"
)

// Effect is what a rule does to the calls that it matches.
type Effect string

// The effects, which are also the decisions.
const (
	Allow Effect = "allow"
	Ask   Effect = "ask"
	Deny  Effect = "deny"
)

// Origin describes where a rule is declared.
type Origin struct {
	Scope claude.Scope
	// Effect is empty for the "if" of a hook.
	Effect Effect
	// Base is the directory that the leading "/" of a path rule refers to.
	Base string
	// Key is the frontmatter key, such as "allowed-tools", for a rule outside a settings file.
	Key string
}

// Rule is one entry of a permission list.
type Rule struct {
	Origin
	// Text is the source text: Tool, or Tool(Content).
	Text string
	// Tool is the tool's current name. Content is unescaped, and is empty for Tool(*).
	Tool, Content string
	At            source.Span

	syntaxError syntaxError
	command     commandPattern
}

// syntaxError is the reason why Claude Code ignores a malformed rule.
type syntaxError int

const (
	noSyntaxError syntaxError = iota
	missingTool
	unbalancedParentheses
	emptyParentheses
	lowercaseTool
	emptyPrefix
	prefixInPath
	missingDomain
	searchWildcard
	serverArguments
	toolWildcard
)

// Parse parses one rule. If text is malformed, the returned rule matches nothing.
func Parse(text string, at source.Span, origin Origin) *Rule {
	tool, rest, hasParentheses := strings.Cut(text, "(")
	content, isClosed := strings.CutSuffix(rest, ")")
	rule := &Rule{Origin: origin, Text: text, Tool: claude.CanonicalToolName(tool), At: at}
	if content != "*" {
		rule.Content = unescapeContent(content)
	}
	if PrimaryArgumentField(tool) == "command" {
		rule.command = parseCommandPattern(rule.Content)
	}
	switch {
	case tool == "":
		rule.syntaxError = missingTool
	case hasParentheses && !isClosed, strings.Contains(tool, ")"):
		rule.syntaxError = unbalancedParentheses
	case hasParentheses && content == "":
		rule.syntaxError = emptyParentheses
	case hasParentheses && isMCPTool(tool) && (origin.Effect == Allow || rule.parseInputFieldName() == ""):
		rule.syntaxError = serverArguments
	default:
		rule.syntaxError = rule.findToolSyntaxError()
	}
	return rule
}

func (r *Rule) findToolSyntaxError() syntaxError {
	first, _ := utf8.DecodeRuneInString(r.Tool)
	server, _, hasTool := splitMCPToolName(r.Tool)
	switch {
	case r.Effect == Allow && strings.Contains(r.Tool, "*") && (!hasTool || strings.Contains(server, "*")):
		return toolWildcard
	case unicode.IsLower(first) && !isMCPTool(r.Tool):
		return lowercaseTool
	case r.Content == "":
		return noSyntaxError
	case r.Tool == "Bash" && r.Content == ":*":
		return emptyPrefix
	case getPathInputField(r.Tool) != "" && strings.Contains(r.Content, ":*"):
		return prefixInPath
	case r.Tool == "WebFetch" && (!strings.HasPrefix(r.Content, "domain:") || strings.Contains(r.Content, "://")):
		return missingDomain
	case r.Tool == "WebSearch" && strings.ContainsAny(r.Content, "*?"):
		return searchWildcard
	}
	return noSyntaxError
}

// parseInputFieldName returns the name before the colon, if the content has the form field:value.
func (r *Rule) parseInputFieldName() string {
	name, _, found := strings.Cut(r.Content, ":")
	if name = strings.TrimSpace(name); !found || claude.NormalizeServerName(name) != name {
		return ""
	}
	return name
}

// IsMalformed reports whether Claude Code ignores r because of its syntax.
func (r *Rule) IsMalformed() bool { return r.syntaxError != noSyntaxError }

func unescapeContent(content string) string {
	for _, escaped := range []string{`\(`, `\)`, `\\`} {
		content = strings.ReplaceAll(content, escaped, escaped[1:])
	}
	return content
}

func isMCPTool(tool string) bool { return strings.HasPrefix(tool, "mcp__") }

// splitMCPToolName splits mcp__SERVER__TOOL. For any other name, server is "".
func splitMCPToolName(name string) (server, tool string, hasTool bool) {
	if !isMCPTool(name) {
		return "", "", false
	}
	return strings.Cut(name[len("mcp__"):], "__")
}

// NormalizedText returns the canonical form of r, which is equal for equivalent rules.
func (r *Rule) NormalizedText() string {
	content := r.Content
	if prefix, found := strings.CutSuffix(content, ":*"); found && r.Tool == "Bash" {
		content = prefix + " *"
	}
	if content == "" {
		return r.Tool
	}
	return r.Tool + "(" + content + ")"
}

// IsNegatedPathRule reports whether r excludes files from the preceding rules, as Read(!.env.example) does.
func (r *Rule) IsNegatedPathRule() bool { return r.isPathRule() && strings.HasPrefix(r.Content, "!") }

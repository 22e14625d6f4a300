package permissions

import (
	"cmp"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

// ruleProblem describes why a rule does not match what its author intended.
type ruleProblem struct {
	// Message is a clause that follows the quoted rule. Help is used if there are no replacements.
	check.Problem
	checkID string
	// replacements are the rules to write instead. If isUnambiguous, they are the only plausible intent.
	replacements  []string
	isUnambiguous bool
	// maxSeverity, unless 0, caps the severity of a problem that may be harmless.
	maxSeverity check.Severity
}

func newProblem(message, help string) *ruleProblem {
	return &ruleProblem{Problem: check.Problem{Message: message, Help: help}}
}

func newProblemWithReplacements(message string, replacements []string, isUnambiguous bool) *ruleProblem {
	return newProblem(message, "").withReplacements(replacements, isUnambiguous)
}

func (p *ruleProblem) withReplacements(replacements []string, isUnambiguous bool) *ruleProblem {
	p.replacements, p.isUnambiguous = replacements, isUnambiguous
	return p
}

func (p *ruleProblem) withMaxSeverity(severity check.Severity) *ruleProblem {
	p.maxSeverity = severity
	return p
}

// withCheckID returns nil if p is nil.
func (p *ruleProblem) withCheckID(checkID string) *ruleProblem {
	if p != nil {
		p.checkID = checkID
	}
	return p
}

const (
	malformedRuleID      = "malformed-rule"
	unknownToolID        = "unknown-tool-in-rule"
	deadBashRuleID       = "dead-bash-rule"
	deadPathRuleID       = "dead-path-rule"
	deadNameRuleID       = "dead-name-rule"
	spaceBeforeBracketID = "space-before-bracket"
)

// Messages that several diagnoses share.
const (
	extraSpaceMessage   = "has an extra space, which is not trimmed"
	regexpMessage       = "is a regular expression, but only * is special"
	prefixSyntaxMessage = `contains ":*", which only Bash rules support`
	variableMessage     = "contains a variable, which is not expanded"
)

// maxReplacementCount limits the number of rules that replace one rule.
const maxReplacementCount = 32

// IsUnmatchable reports whether the text of r alone proves that it matches no real call.
func (r *Rule) IsUnmatchable() bool {
	if r.IsMalformed() {
		return true
	}
	if r.Effect == Allow && r.command.form == wildcardForm && r.Tool == "Bash" { // a command can be crafted to match it
		return false
	}
	_, retired := claude.LookupRetiredTool(r.Tool)
	p := r.findProblem(&claude.Launch{})
	return retired || p != nil && (p.maxSeverity == 0 || p.checkID == deadNameRuleID)
}

// DiagnoseHookCondition returns why r, as a hook's "if", matches no real call, or nil.
// The problem has no position, and its message is a predicate that follows the quoted condition.
func (r *Rule) DiagnoseHookCondition(launch *claude.Launch) *check.Problem {
	pattern := *r
	if isWritingTool(r.Tool) { // in a condition, all of them accept a path
		pattern.Tool = "Edit"
	}
	p := pattern.findProblem(launch)
	if p == nil || p.checkID != deadBashRuleID && p.checkID != deadPathRuleID || r.Tool == "Glob" || r.Tool == "Grep" {
		return nil
	}
	if len(p.replacements) == 1 {
		p.Help = "write " + check.Quote(p.replacements[0])
	} else if p.Help == "" {
		p.Help = "write one hook for each of " + strings.Join(p.replacements, " and ")
	}
	return &p.Problem
}

// findProblem returns the first problem of r, or nil.
func (r *Rule) findProblem(launch *claude.Launch) *ruleProblem {
	if tool, _ := r.splitRawText(); !slices.Contains(launch.ExtraTools, tool) {
		if p := r.diagnoseRuleSyntax(launch); p != nil {
			return p.withCheckID(malformedRuleID)
		}
		isGlob := strings.Contains(r.Tool, "*") && isIdentifier(strings.ReplaceAll(r.Tool, "*", "_"))
		if !launch.IsKnownTool(r.Tool) && !isGlob && r.Tool != "Cd" {
			return r.diagnoseUnknownTool(launch).withCheckID(unknownToolID)
		}
	}
	switch {
	case isMCPTool(r.Tool):
		return r.diagnoseMCPToolName().withCheckID(deadNameRuleID)
	case r.Content == "":
		return nil
	case r.Tool == "Bash":
		return cmp.Or(r.diagnoseQuotesOrNoBreakSpace(), r.diagnoseCommand().withCheckID(deadBashRuleID))
	case getPathInputField(r.Tool) != "":
		return cmp.Or(r.diagnoseQuotesOrNoBreakSpace(), r.diagnosePathPattern(launch).withCheckID(deadPathRuleID))
	}
	return r.diagnoseHostSkillOrAgentName().withCheckID(deadNameRuleID)
}

// resolveReplacements rewrites the replacements until none can be rewritten further.
// isUnambiguous is true if every step was unambiguous and the resulting rules are valid.
func (p *ruleProblem) resolveReplacements(launch *claude.Launch, origin Origin) (rules []*Rule, isUnambiguous bool) {
	pending, isUnambiguous := slices.Clone(p.replacements), p.isUnambiguous
	for stepCount := 0; len(pending) > 0; stepCount++ {
		rule := Parse(pending[0], source.Span{}, origin)
		next := rule.findProblem(launch)
		switch pending = pending[1:]; {
		case stepCount > 2*maxReplacementCount || len(rules)+len(pending) > maxReplacementCount:
			return nil, false
		case next != nil && len(next.replacements) > 0:
			pending, isUnambiguous = slices.Concat(next.replacements, pending), isUnambiguous && next.isUnambiguous
		default:
			rules, isUnambiguous = append(rules, rule), isUnambiguous && next == nil
		}
	}
	return rules, isUnambiguous
}

// splitRawText returns the tool name and the content of r.Text, without unescaping.
func (r *Rule) splitRawText() (tool, content string) {
	tool, content, _ = strings.Cut(r.Text, "(")
	return tool, strings.TrimSuffix(content, ")")
}

// formatRulesWithTool returns r.Text with toolName as its tool, as a list of one replacement.
func (r *Rule) formatRulesWithTool(toolName string) []string {
	tool, _ := r.splitRawText()
	return []string{toolName + r.Text[len(tool):]}
}

// formatRulesWithContents returns one rule with the tool of r for each of contents.
func (r *Rule) formatRulesWithContents(contents ...string) []string {
	tool, _ := r.splitRawText()
	return sliceutil.Map(contents, func(content string) string { return tool + "(" + content + ")" })
}

package hooks

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/suggest"
	"ccfg/settings/permissions"
)

func reportUnmatchableConditions(s *Inventory, report check.Report) {
	for _, hook := range s.listHooks() {
		problem, severity, consequence := s.diagnoseCondition(hook), check.Error, neverRuns
		if problem == nil && hook.If != "" {
			origin := permissions.Origin{Effect: permissions.Ask}
			origin.Scope, origin.Base, origin.Key = hook.Scope, hook.set.ProjectDir, hook.set.Owner
			problem = parseCondition(hook.If, origin).DiagnoseHookCondition(s.Launch)
			severity, consequence = check.Warning, "this hook misses the intended calls"
		}
		if problem != nil {
			problem.At, problem.Message = hook.Value.Get("if").Span, check.Quote(hook.If)+" "+problem.Message
			report(problem.ToFinding(consequence).WithSeverity(severity))
		}
	}
}

// diagnoseCondition returns why the "if" of hook matches no call that reaches it, or nil.
// The message is a predicate that follows the quoted condition.
func (s *Inventory) diagnoseCondition(hook *Hook) *check.Problem {
	if hook.If == "" {
		return nil
	}
	if hook.group.event.Subject != Tool {
		return newProblem("applies to tool calls, which "+hook.Event+" does not have", `remove "if"`)
	}
	tool := parseCondition(hook.If, permissions.Origin{}).Tool
	if suggestion, isNearMiss := s.Launch.SuggestTool(tool); isNearMiss && !s.Launch.IsKnownTool(tool) {
		return newProblem("does not name a tool", suggest.DidYouMean(suggestion))
	}
	if problem := diagnoseConditionSyntax(hook.If); problem != nil {
		return problem
	}
	// A matcher that matches no tool at all is reported by dead-hook-matcher.
	matches, tools := hook.group.matcher.matchesTool, claude.HeadlessTools
	if slices.Contains(tools, tool) && !matches(tool) && slices.ContainsFunc(tools, matches) {
		return newProblem("applies to "+tool+", which the matcher excludes", "name the same tool in both")
	}
	return nil
}

// diagnoseConditionSyntax is the part of diagnoseCondition that depends only on the text of condition.
func diagnoseConditionSyntax(condition string) *check.Problem {
	const oneRuleHelp = `write one permission rule, such as "Bash(git push *)", in each hook`
	rule := parseCondition(condition, permissions.Origin{})
	beforeSecondParen, _, hasSecondParen := strings.Cut(rule.Content, "(")
	isFileTool := slices.Contains([]string{"Read", "Edit", "Write", "NotebookEdit"}, rule.Tool)
	_, afterBrace, _ := strings.Cut(rule.Content, "{")
	switch {
	case rule.IsMalformed(), strings.ContainsFunc(rule.Tool, func(r rune) bool { return !isWordRune(r) && r != '-' }):
		return newProblem("is not a permission rule for one tool", oneRuleHelp)
	case hasSecondParen && strings.Contains(beforeSecondParen, ")") && !strings.Contains(condition, `\)`):
		return newProblem("is more than one rule", oneRuleHelp)
	case strings.HasPrefix(rule.Tool, "mcp__") && strings.Count(rule.Tool, "__") == 1:
		return newProblem("is compared with the full tool name", "name one tool, or filter with the matcher")
	case isFileTool && (strings.Contains(rule.Content, "|") || strings.Contains(afterBrace, ",")):
		return newProblem("has alternatives, which a path pattern matches literally", "write one hook per pattern")
	case rule.Content != "" && slices.Contains([]string{"WebFetch", "Agent", "Skill"}, rule.Tool):
		help := "write " + check.Quote(rule.Tool) + " and filter in the hook itself"
		return newProblem(`has a pattern, which "if" supports only for Bash and the file tools`, help)
	}
	return nil
}

package hooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/core/suggest"
	"ccfg/core/syntax/jsregexp"
)

// probeToolName is as long as the longest tool names, so a matcher that backtracks on those also does on it.
const probeToolName = "mcp__plugin_name_server_name__a_tool_with_a_long_name_of_its_own"

func reportUnmatchableMatchers(s *Inventory, report check.Report) {
	hasTimedOut := false
	for _, g := range s.listMatcherGroups() {
		if !g.hasEffectiveMatcher() || len(g.hooks) == 0 {
			continue
		}
		_, err := g.matcher.matchesAny(probeToolName)
		switch {
		case err == nil:
			s.reportUnmatchableAlternative(g, report)
		case !hasTimedOut || !g.matcher.isSharedTimeBudgetError(err): // one finding covers all skipped matchers
			report(describeMatcherError(g, err))
		}
		hasTimedOut = hasTimedOut || errors.Is(err, jsregexp.ErrTimeout)
	}
}

// reportUnmatchableAlternative reports the first alternative in the matcher of g that has a problem.
func (s *Inventory) reportUnmatchableAlternative(g *matcherGroup, report check.Report) {
	at, alternatives, consequence := g.value.Get("matcher").Span, g.matcher.splitAlternatives(), neverRuns
	if len(alternatives) == 0 {
		message := check.Quote(g.matcher.text) + " contains no name"
		report(check.NewProblem(at, message, `to match everything, write "*"`).ToFinding(consequence))
	} else if len(alternatives) > 1 {
		consequence = "this part of the matcher never matches"
	}
	for _, alternative := range alternatives {
		if problem, severity := s.diagnoseMatcherAlternative(g, alternative); problem != nil {
			problem.At = at.NarrowTo(alternative)
			report(problem.ToFinding(consequence).WithSeverity(severity))
			return
		}
	}
}

// hasEffectiveMatcher reports whether the matcher can prevent the hooks from running.
// The matcher of FileChanged only lists the files to watch.
func (g *matcherGroup) hasEffectiveMatcher() bool {
	return !g.matcher.isMatchAllPattern() && g.event.Subject != Nothing && g.event.Name != "FileChanged"
}

// describeMatcherError returns the finding for a matcher whose compilation or evaluation failed with err.
func describeMatcherError(g *matcherGroup, err error) check.Finding {
	at, text := g.value.Get("matcher").Span, g.matcher.text
	if isRegexpLimitError(err) {
		message := "this matcher " + err.Error()
		if g.matcher.isSharedTimeBudgetError(err) {
			message = "earlier matchers exceeded the time limit by backtracking, so ccfg stopped checking here"
		}
		const help = "list the names, separated by |"
		return check.Finding{At: at.EmptyAtStart(), Severity: check.Warning, Message: message, Help: help}
	}
	message := fmt.Sprintf("%s is not a valid regular expression (%s)", check.Quote(text), err)
	help := "a matcher is compared with a name only; separate names with |, and write .* for any text"
	problem := check.NewProblem(at, message, help)
	tool, _, hasParen := strings.Cut(text, "(")
	if hasParen && slices.Contains(claude.HeadlessTools, tool) && g.event.Subject == Tool {
		problem.Help, problem.Fix = suggestMovingRuleToIfField(g, text)
	}
	return problem.ToFinding(neverRuns)
}

// diagnoseMatcherAlternative returns why one name or alternative in the matcher of g never matches, or nil and 0.
func (s *Inventory) diagnoseMatcherAlternative(g *matcherGroup, alternative string) (*check.Problem, check.Severity) {
	switch {
	case g.event.Subject == Agent:
		suggestion, isNearMiss := suggest.FindClosest(alternative, s.Names.Agents)
		if isNearMiss && g.matcher.regexp == nil && !slices.Contains(s.Names.Agents, alternative) {
			message := "no subagent in this project is named " + check.Quote(alternative)
			return newProblem(message, suggest.DidYouMean(suggestion)), check.Warning
		}
	case g.event.Subject == Other:
		return s.diagnoseMatcherEventValue(g, alternative)
	case strings.HasPrefix(strings.TrimPrefix(alternative, "^"), "mcp__") && !strings.Contains(alternative, `\.`):
		return s.diagnoseMCPName(g, alternative)
	case g.matcher.regexp != nil:
		return s.diagnoseToolPattern(g, alternative)
	case !s.Launch.IsKnownTool(alternative):
		return s.diagnoseUnknownTool(g, alternative)
	}
	return nil, 0
}

// diagnoseMatcherEventValue is diagnoseMatcherAlternative for an event with a fixed set of values, such as
// SessionStart.
func (s *Inventory) diagnoseMatcherEventValue(g *matcherGroup, alternative string) (*check.Problem, check.Severity) {
	event, values, quoted := g.event.Name, g.event.Values, check.Quote(alternative)
	matches, err := g.matcher.compileAlternative(alternative).matchesAny(values...)
	if matches || err != nil || values == nil {
		return nil, 0
	}
	if suggestion, ok := suggest.FindClosest(alternative, values); ok {
		problem := newProblem(quoted+" is not a matcher value for "+event, suggest.DidYouMean(suggestion))
		return problem.WithFix(newMatcherLetterCaseFix(g, alternative, suggestion)), check.Error
	}
	help := "write " + schema.OneOf(values...).String() + ", or remove the matcher"
	if s.Launch.IsKnownTool(alternative) {
		return newProblem(quoted+" is a tool, but "+event+" is not a tool event", help), check.Error
	}
	return newProblem(quoted+" is not a known matcher value for "+event, help), check.Info
}

// diagnoseUnknownTool is diagnoseMatcherAlternative for an exact name that is not a tool.
func (s *Inventory) diagnoseUnknownTool(g *matcherGroup, name string) (*check.Problem, check.Severity) {
	message, hasOtherNames := check.Quote(name)+" is not a tool", len(g.matcher.names) > 1
	suggestion, hasSuggestion := s.Launch.SuggestTool(name)
	switch _, isRetired := claude.LookupRetiredTool(name); {
	case hasSuggestion && g.matcher.matchesTool(suggestion), isRetired && !hasSuggestion && hasOtherNames:
		return nil, 0 // listed for other releases or other programs
	case isRetired && hasSuggestion:
		problem := newProblem(check.Quote(name)+" is no longer a tool", "write "+check.Quote(suggestion))
		if hasOtherNames && suggestion != "Edit" || g.set.hasMatcherNamingTool(g.event, suggestion) {
			return problem, check.Info // no intended call is missed
		}
		return problem, check.Error
	case hasSuggestion:
		return newProblem(message,
			suggest.DidYouMean(suggestion)).WithFix(newMatcherLetterCaseFix(g, name, suggestion)), check.Error
	case len(strings.Fields(name)) > 1:
		return newProblem(message, `separate tool names with |, and filter arguments with "if"`), check.Error
	case slices.Contains(s.Names.Servers, name):
		pattern := "mcp__" + claude.NormalizeServerName(name) + "__.*"
		return newProblem(message, "to match the tools of that server, write "+check.Quote(pattern)), check.Error
	case !hasOtherNames && (isRetired || name[0] < 'A' || name[0] > 'Z'):
		help := "name a tool such as Bash or Edit, or remove the matcher to match all tools"
		return newProblem(message, help), check.Warning
	}
	return newProblem(check.Quote(name)+" is not a known tool", ""), check.Info
}

// hasMatcherNamingTool reports whether a matcher for event lists tool as an exact name.
func (s *Set) hasMatcherNamingTool(event *Event, tool string) bool {
	s.indexOnce.Do(func() {
		s.matcherNames = map[[2]string]bool{}
		for _, g := range s.groups {
			for _, name := range g.matcher.names {
				s.matcherNames[[2]string{g.event.Name, name}] = true
			}
		}
	})
	return s.matcherNames[[2]string{event.Name, tool}]
}

// newMatcherLetterCaseFix replaces name with suggestion if they differ only in case and name occurs once. Otherwise it
// returns nil.
func newMatcherLetterCaseFix(g *matcherGroup, name, suggestion string) *check.Fix {
	if !strings.EqualFold(name, suggestion) || strings.Count(g.matcher.text, name) > 1 {
		return nil
	}
	fixed := strings.Replace(g.matcher.text, name, suggestion, 1)
	return schema.NewReplaceScalarFix("write "+check.Quote(suggestion), g.value.Get("matcher"), fixed)
}

// diagnoseMCPName is diagnoseMatcherAlternative for an alternative that starts with mcp__.
func (s *Inventory) diagnoseMCPName(g *matcherGroup, alternative string) (*check.Problem, check.Severity) {
	server, tool, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(alternative, "^"), "mcp__"), "__")
	if g.matcher.regexp == nil && tool == "" {
		pattern := strings.TrimRight(alternative, "_") + "__.*"
		help := "write " + check.Quote(pattern)
		problem := newProblem(check.Quote(alternative)+" is compared with the full tool name", help)
		if len(g.matcher.names) == 1 && server != "" {
			problem.Fix = schema.NewReplaceScalarFix("match all tools of the server", g.value.Get("matcher"), pattern)
		}
		return problem, check.Error
	}
	known := sliceutil.Map(s.Names.Servers, claude.NormalizeServerName)
	suggestion, isNearMiss := suggest.FindClosest(server, known)
	if isNearMiss && tool != "" && server == claude.NormalizeServerName(server) && !slices.Contains(known, server) {
		message := "no MCP server in this project is named " + check.Quote(server)
		return newProblem(message, suggest.DidYouMean(suggestion)), check.Warning
	}
	return nil, 0
}

// diagnoseToolPattern is diagnoseMatcherAlternative for a regular expression.
// It accepts any pattern that could match an MCP tool or a tool of a later release.
func (s *Inventory) diagnoseToolPattern(g *matcherGroup, pattern string) (*check.Problem, check.Severity) {
	tools, quoted := append(s.Launch.KnownToolNames(), "Task"), check.Quote(pattern)
	if matches, err := g.matcher.compileAlternative(pattern).matchesAny(tools...); matches || err != nil {
		return nil, 0
	}
	name, _, hasParen := strings.Cut(strings.TrimSpace(pattern), "(")
	if hasParen && slices.Contains(tools, strings.TrimSuffix(name, `\`)) {
		help, fix := suggestMovingRuleToIfField(g, pattern)
		return newProblem(quoted+" is compared with the tool name only", help).WithFix(fix), check.Error
	}
	if character := findCharInvalidInToolNames(pattern); character != "" {
		message := quoted + " is a regular expression, and no tool name contains " + check.Quote(character)
		help := `separate tool names with | only, and filter arguments or files with "if"`
		return newProblem(message, help), check.Error
	}
	for _, tool := range tools {
		if containsLowercaseTool(pattern, tool) && !g.matcher.matchesTool(tool) {
			return newProblem(quoted+" has the wrong case for a built-in tool", suggest.DidYouMean(tool)), check.Warning
		}
	}
	return nil, 0
}

// containsLowercaseTool reports whether pattern contains tool in lowercase where it cannot be part of an MCP tool name.
func containsLowercaseTool(pattern, tool string) bool {
	lower := strings.ToLower(tool)
	if !strings.Contains(pattern, lower) || strings.Contains(pattern, "_") || strings.Contains(pattern, ".*"+lower) {
		return false
	}
	return slices.Contains(strings.FieldsFunc(pattern, func(r rune) bool { return !isWordRune(r) }), lower)
}

// suggestMovingRuleToIfField returns help and an optional fix that move permissionRule, a permission rule in a matcher,
// to "if".
func suggestMovingRuleToIfField(g *matcherGroup, permissionRule string) (help string, fix *check.Fix) {
	tool, _, _ := strings.Cut(strings.TrimSpace(permissionRule), "(")
	help = fmt.Sprintf(`match %q and give the hook an "if" with one permission rule`, strings.TrimSuffix(tool, `\`))
	isRegexp := strings.ContainsAny(permissionRule, `\|`) || strings.Contains(permissionRule, ".*")
	if isRegexp || permissionRule != g.matcher.text || diagnoseConditionSyntax(permissionRule) != nil {
		return help, nil
	}
	fix = check.NewReplaceFix(`move the rule to "if"`, g.value.Get("matcher").Span, document.QuoteJSON(tool))
	for _, hook := range g.hooks {
		if hook.Value.Get("if") != nil {
			return help, nil
		}
		fix.Edits = append(fix.Edits, schema.NewPrependMemberFix(hook.Value, "if", permissionRule).Edits...)
	}
	return fmt.Sprintf(`match %q and give the hook "if": %s`, tool, document.QuoteJSON(permissionRule)), fix
}

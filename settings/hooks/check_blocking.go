package hooks

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

func reportFailOpenHook(inv *hookInvocation, report check.Report) {
	if inv.Event != "PreToolUse" {
		return
	}
	for _, background := range []struct{ key, effect string }{
		{"async", "Claude Code does not wait for this blocking hook, so the call runs regardless of its result"},
		{"asyncRewake", "this hook is documented to run in the background, so it reliably blocks only in `claude -p`"},
	} {
		if member, _ := inv.Value.Member(background.key); member.Value.IsTrue() && inv.provablyBlocksToolCalls() {
			key := check.Quote(background.key)
			message := "with " + key + ", " + background.effect
			report(check.Finding{At: member.KeySpan, Message: message, Help: "remove " + key})
			return
		}
	}
	if fallback := inv.findFallbackMaskingExitStatus(); fallback != "" {
		message := check.Quote(fallback) + " masks the script's exit status 2"
		const help = "remove it; to handle a missing script, test for the file first"
		report(check.NewProblem(inv.At.NarrowTo(fallback), message, help).ToFinding(notBlocked))
		return
	}
	if inv.mayBlockToolCalls() {
		return
	}
	for _, prog := range inv.programs {
		behavior := prog.analyzeBlocking()
		if at := behavior.invalidDecisionAt; at.End > 0 {
			const decision = `{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}`
			const problem = "prints JSON that Claude Code does not recognize as a decision, so " + notBlocked
			report(inv.newProgramFinding(prog, at, problem, "print "+decision+", or exit with status 2"))
			return
		}
		if at := behavior.exit1At; at.End > 0 {
			const problem = "exits with status 1 and never 2, so " + notBlocked
			report(inv.newProgramFinding(prog, at, problem, "to block, print the reason to stderr and exit 2"))
			return
		}
	}
}

// findFallbackMaskingExitStatus returns a fallback such as "|| true" that masks a script's exit status 2, or "".
func (inv *hookInvocation) findFallbackMaskingExitStatus() string {
	for _, script := range inv.scripts {
		if script.program == nil {
			continue
		}
		callee, caller := script.program.analyzeBlocking(), inv.line.analyzeBlocking()
		if !callee.exitsWith2 || callee.printsDecision || caller.exitsWith2 || caller.isIndeterminate {
			continue
		}
		_, after, _ := strings.Cut(inv.line.text[script.command.End:], "||")
		if after = strings.TrimSpace(after); after == "true" || after == ":" || after == "exit 0" {
			return "|| " + after
		}
	}
	return ""
}

func (h *Hook) canRunForTool(tool string) bool {
	conditionTool, _, _ := strings.Cut(h.If, "(")
	return h.group.matcher.matchesTool(tool) && (h.If == "" || conditionTool == tool)
}

// hasMisspelledTool reports whether the matcher of g contains a misspelling or a former name of tool.
func (s *Inventory) hasMisspelledTool(g *matcherGroup, tool string) bool {
	return slices.ContainsFunc(g.matcher.names[:min(len(g.matcher.names), maxAlternatives)], func(name string) bool {
		suggestion, _ := s.Launch.SuggestTool(name)
		return suggestion == tool
	})
}

// toolCoverage identifies a tool for which a Set has a blocking hook.
type toolCoverage struct {
	set  *Set
	tool string
}

// collectToolsCoveredByHooks returns the tools that blockingHooks cover. A hook for both Write and Edit has a separate
// purpose, so it does not complete a hook for only one of them.
func collectToolsCoveredByHooks(blockingHooks []*hookInvocation) map[toolCoverage]bool {
	covered := map[toolCoverage]bool{}
	for _, inv := range blockingHooks {
		if tool, other := inv.orderWriteAndEditByMatch(); inv.canRunForTool(tool) && !inv.canRunForTool(other) {
			covered[toolCoverage{inv.set, tool}] = true
		}
		if inv.canRunForTool("Bash") {
			covered[toolCoverage{inv.set, "Bash"}] = true
		}
	}
	return covered
}

// orderWriteAndEditByMatch returns Write and Edit. If the hook runs for either, it runs for the first result.
func (h *Hook) orderWriteAndEditByMatch() (matchedTool, otherTool string) {
	if h.canRunForTool("Write") {
		return "Write", "Edit"
	}
	return "Edit", "Write"
}

// getConditionOrMatcherSpan returns the span of the "if" or matcher that selects the hook's calls.
func (h *Hook) getConditionOrMatcherSpan() source.Span {
	if h.If != "" {
		return h.Value.Get("if").Span
	}
	if matcher := h.group.value.Get("matcher"); matcher != nil {
		return matcher.Span
	}
	return schema.FirstLineSpan(h.Value)
}

func reportBypassableHooks(s *Inventory, report check.Report) {
	const sameFile = ", which can change the same file"
	const denyRuleHelp = "to protect a path, add the deny rule Edit(path), which also covers Write and redirects"
	blockingHooks := sliceutil.Filter(s.listInvocations(), func(inv *hookInvocation) bool {
		return inv.Event == "PreToolUse" && inv.mayBlockToolCalls()
	})
	covered := collectToolsCoveredByHooks(blockingHooks)
	for _, inv := range blockingHooks {
		switch tool, other := inv.orderWriteAndEditByMatch(); {
		case !inv.canRunForTool(tool) || !inv.provablyBlocksToolCalls():
		case !inv.canRunForTool(other) && s.hasMisspelledTool(inv.group, other): // reported by dead-hook-matcher
		case !inv.canRunForTool(other) && !covered[toolCoverage{inv.set, other}]:
			message := "this blocking hook covers " + tool + " but not " + other + sameFile
			report(check.Finding{At: inv.getConditionOrMatcherSpan(), Message: message,
				Help: "match both tools; or, " + denyRuleHelp})
		case !covered[toolCoverage{inv.set, "Bash"}]:
			const message = "this blocking hook covers the editing tools but not Bash" + sameFile
			report(check.Finding{At: inv.getConditionOrMatcherSpan(), Severity: check.Info, Message: message,
				Help: denyRuleHelp})
		}
	}
}

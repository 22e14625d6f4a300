package hooks

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/settings/permissions"
)

// MatchHooks returns the hooks for event that run when tool is called with input. Duplicates are returned once.
func MatchHooks(launch *claude.Launch, hooks []*Hook, event, tool string, input *document.Value) []*Hook {
	call := permissions.Call{Tool: tool, Input: input}
	matched := sliceutil.Filter(hooks, func(hook *Hook) bool {
		if hook.Event != event || !hook.group.matcher.matchesTool(tool) {
			return false
		}
		origin := permissions.Origin{Scope: hook.Scope, Base: launch.Dir}
		return hook.If == "" || parseCondition(hook.If, origin).MatchesAsHookCondition(launch, call)
	})
	return sliceutil.DistinctFunc(matched, (*Hook).computeDeduplicationKey)
}

// FindHooksExceedingMatcherLimits returns the hooks that MatchHooks omits because their matchers exceed ccfg's limits.
// They may run.
func FindHooksExceedingMatcherLimits(hooks []*Hook, event, tool string) []*Hook {
	return sliceutil.Filter(hooks, func(hook *Hook) bool {
		if hook.Event != event {
			return false
		}
		_, err := hook.group.matcher.matchesAny(tool)
		return isRegexpLimitError(err)
	})
}

// IsUnreachable reports whether the hook's matcher or "if" provably prevents it from running.
func (h *Hook) IsUnreachable() bool {
	s, g := &Inventory{Launch: &claude.Launch{}}, h.group
	if s.diagnoseCondition(h) != nil {
		return true
	}
	if !g.hasEffectiveMatcher() {
		return false
	}
	if _, err := g.matcher.matchesAny(probeToolName); err != nil {
		return !isRegexpLimitError(err)
	}
	alternatives := g.matcher.splitAlternatives()
	return len(alternatives) < maxAlternatives && !slices.ContainsFunc(alternatives, func(alternative string) bool {
		_, severity := s.diagnoseMatcherAlternative(g, alternative)
		return severity != check.Error
	})
}

// hookKey has the fields by which Claude Code deduplicates hooks.
type hookKey struct{ handlerType, command, arguments, server, condition, pluginRoot string }

func (h *Hook) computeDeduplicationKey() hookKey {
	arguments := formatShellLine(h.Value.Get("args").List())
	return hookKey{h.Type, h.Command, arguments, h.Value.Get("server").Str(), h.If, h.set.PluginRoot}
}

// parseCondition parses the text of an "if". Unlike in a permission list, Tool() is equivalent to Tool.
func parseCondition(text string, origin permissions.Origin) *permissions.Rule {
	return permissions.Parse(strings.TrimSuffix(text, "()"), source.Span{}, origin)
}

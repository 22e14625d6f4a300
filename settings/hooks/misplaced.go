package hooks

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/document"
)

// maxSearchDepth is the nesting depth up to which Claude Code searches for misplaced hooks.
const maxSearchDepth = 4

// dataKeys contain user-defined names, so Claude Code does not search them for hooks.
var dataKeys = []string{
	"env", "enabledPlugins", "extraKnownMarketplaces", "mcpServers", "pluginConfigs", "skillOverrides",
}

// misplacedHookFinder finds a value that may be a misplaced blocking hook.
// Claude Code rejects the file rather than run without such a hook.
type misplacedHookFinder struct {
	depth int
	// inHooks is set inside the "hooks" key, and underEvent below a key that is an event.
	inHooks, underEvent bool
}

// CheckKeyForMisplacedHooks returns a problem if member, a top-level key other than "hooks", may contain a blocking
// hook.
func CheckKeyForMisplacedHooks(member document.Member) *check.Problem {
	if member.Key == "hooks" {
		return nil
	}
	return misplacedHookFinder{}.findMisplacedHooksInMember(member)
}

// checkHooksChildForMisplacedHooks is CheckKeyForMisplacedHooks for a direct child of "hooks".
func checkHooksChildForMisplacedHooks(member document.Member) *check.Problem {
	if member.Key == "hooks" && len(member.Value.List()) > 0 {
		return describeMisplacedHooks(member)
	}
	// A list under an unknown key is assumed to belong to an event of a later release.
	isEvent := LookupEvent(member.Key) != nil || member.Value.Is(document.List)
	return misplacedHookFinder{inHooks: true, underEvent: isEvent}.findMisplacedHooksInValue(member, member.Value)
}

func (s misplacedHookFinder) findMisplacedHooksInMember(member document.Member) *check.Problem {
	event := LookupEvent(member.Key)
	switch {
	case !s.inHooks && slices.Contains(dataKeys, member.Key):
		return nil
	case event != nil && event.CanBlock && !isEmpty(member.Value):
		message := check.Quote(member.Key) + ` is not directly inside the outermost "hooks"`
		return check.NewProblem(member.KeySpan, message, "move it there or delete it"+noOtherKeyHelp)
	}
	s.underEvent = s.underEvent || event != nil
	return s.findMisplacedHooksInValue(member, member.Value)
}

// findMisplacedHooksInValue searches value, which is enclosingMember.Value or an item in it.
func (s misplacedHookFinder) findMisplacedHooksInValue(enclosingMember document.Member,
	value *document.Value) *check.Problem {
	if s.depth++; s.depth > maxSearchDepth {
		return nil
	}
	for inner := range value.EffectiveMembers() {
		if problem := s.findMisplacedHooksInMember(inner); problem != nil {
			return problem
		}
	}
	if !s.underEvent && len(value.Get("hooks").List()) > 0 {
		return describeMisplacedHooks(enclosingMember)
	}
	for _, item := range value.Items {
		if problem := s.findMisplacedHooksInValue(enclosingMember, item); problem != nil {
			return problem
		}
	}
	return nil
}

const noOtherKeyHelp = "; hooks cannot be stored under another key"

func describeMisplacedHooks(member document.Member) *check.Problem {
	message := check.Quote(member.Key) + ` contains hooks but is not an event directly inside the outermost "hooks"`
	return check.NewProblem(member.KeySpan, message, "move them under an event there or delete them"+noOtherKeyHelp)
}

func isEmpty(value *document.Value) bool {
	return value.Is(document.Null) || value.Is(document.List) && len(value.Items) == 0
}

package hooks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/suggest"
)

func reportMalformedHooks(s *Inventory, report check.Report) {
	for _, set := range s.listHookSets() {
		for _, problem := range set.skippedProblems {
			report(problem.ToFinding("Claude Code ignores it"))
		}
	}
}

func reportUnknownEvents(s *Inventory, report check.Report) {
	for _, set := range s.listHookSets() {
		for _, member := range set.unknownKeys {
			if schema.IsCommentKey(member.Key) || isEmpty(member.Value) {
				continue
			}
			problem := check.NewProblem(member.KeySpan, check.Quote(member.Key)+" is not a hook event", "")
			severity := check.Error
			if suggestion, ok := suggest.FindClosest(member.Key, listEventNames()); ok {
				problem.Help, problem.Fix = suggest.DidYouMean(suggestion), set.newRenameEventFix(member, suggestion)
			} else if problem.Help = suggestEvent(member.Key); problem.Help == "" {
				severity = check.Info
				problem.Message += " in Claude Code " + claude.Release
			}
			report(problem.ToFinding("its hooks never run").WithSeverity(severity))
		}
	}
}

// newRenameEventFix renames member to event. It returns nil if that would duplicate a key or activate a malformed hook.
func (s *Set) newRenameEventFix(member document.Member, event string) *check.Fix {
	renamed := newObject(document.Member{Key: event, KeySpan: member.KeySpan, Value: member.Value})
	_, isCertain := suggest.FindSpellingVariant(member.Key, []string{event})
	if !isCertain || s.value.Get(event) != nil || !Parse(renamed, s.Origin).IsValid() {
		return nil
	}
	return schema.NewSpellingFix(member.KeySpan, member.Key, event)
}

var toolEventAliases = []string{
	"pretool", "posttool", "pretoolcall", "posttoolcall", "beforetool", "aftertool", "beforetooluse", "aftertooluse",
}

// suggestEvent returns help for an invalid event name. It returns "" if name could be an event of a later release.
func suggestEvent(name string) string {
	lower := strings.ToLower(name)
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
	}
	event := "PreToolUse"
	if has("post", "after") {
		event = "PostToolUse"
	}
	switch {
	case name == "hooks":
		return `remove the nested "hooks" key and keep its contents`
	case has("commit", "push"):
		return "use a git hook or, for Claude's commands, " + event + ` with an "if" such as "Bash(git commit *)"`
	case has("edit", "write", "save"):
		return "use " + event + ` with the matcher "Edit|Write"`
	case has("bash"):
		return "use " + event + ` with the matcher "Bash"`
	case slices.Contains(toolEventAliases, lower):
		return suggest.DidYouMean(event)
	case lower == "start", lower == "startup", lower == "onstart":
		return suggest.DidYouMean("SessionStart")
	case lower == "userprompt", lower == "promptsubmit", lower == "preprompt":
		return suggest.DidYouMean("UserPromptSubmit")
	case name == "" || name[0] < 'A' || name[0] > 'Z' || strings.ContainsAny(name, "-_ :|,("):
		return "each key must be one event, such as PreToolUse, PostToolUse, SessionStart or Stop"
	}
	return ""
}

func reportIgnoredKeys(s *Inventory, report check.Report) {
	commandSchema := newHandlerSchema("command")
	for _, g := range s.listMatcherGroups() {
		if g.event.Subject == Nothing && !g.matcher.isMatchAllPattern() && g.matcher.text != ".*" {
			problem := check.NewProblem(g.value.Get("matcher").Span, g.event.Name+" ignores matchers",
				"remove the matcher and filter in the hook itself")
			report(problem.ToFinding(alwaysRuns))
		}
		reportUnknownKeys(g.value, groupSchema, commandSchema, `move it into each item of "hooks"`, report)
		for _, hook := range g.hooks {
			reportUnknownKeys(hook.Value, newHandlerSchema(hook.Type), groupSchema, `move it next to "hooks"`, report)
			if once, _ := hook.Value.Member("once"); once.Value.IsTrue() && g.set.Owner == "settings" {
				const help = "remove it and make the hook record that it ran"
				report(check.NewProblem(once.KeySpan, `"once" applies only in skills`, help).ToFinding(alwaysRuns))
			}
		}
	}
}

// reportUnknownKeys reports the keys of value that the schema own lacks. misplacedKeyHelp is the help for a key of
// otherLevelSchema.
func reportUnknownKeys(value *document.Value, expectedSchema, otherLevelSchema *schema.Schema, misplacedKeyHelp string,
	report check.Report) {
	for member := range expectedSchema.UnknownMembersWithParentSchema(value) {
		key := member.Key
		finding := check.Finding{At: member.KeySpan, Message: check.Quote(key) + " has no effect here"}
		switch suggestion, isNearMiss := suggest.FindClosest(key, expectedSchema.FieldNames()); {
		case schema.IsCommentKey(key), key == "id", key == "name":
			continue
		case key == "enabled" && member.Value.IsFalse(), key == "disabled" && member.Value.IsTrue():
			finding.Message += ", so the hook still runs"
			finding.Help = "remove the hook to disable it"
		case otherLevelSchema.Field(key) != nil && key != "type":
			finding.Help = misplacedKeyHelp
		case isNearMiss:
			finding.Help = suggest.DidYouMean(suggestion)
		case key == "condition", key == "when", key == "filter":
			finding.Help = `write one permission rule under "if" in the hook`
		default:
			finding.Severity, finding.Message = check.Info, check.Quote(key)+" is not a known hook key"
		}
		report(finding)
	}
}

func reportMillisecondTimeouts(s *Inventory, report check.Report) {
	for _, hook := range s.listHooks() {
		timeout := hook.Value.Get("timeout")
		seconds, _ := timeout.Float()
		// 20 minutes and multiples of 15 minutes up to two hours are probably intended.
		if seconds >= 1000 && (seconds > 7200 || math.Mod(seconds, 900) != 0 && seconds != 1200) {
			duration := check.FormatCount(int(min(seconds, 1e9)/60), "minute")
			help := fmt.Sprintf("for %s milliseconds, write %g", timeout.Text, seconds/1000)
			problem := check.NewProblem(timeout.Span, `"timeout" is in seconds`, help)
			report(problem.ToFinding(timeout.Text + " lets this hook hang for " + duration))
		}
	}
}

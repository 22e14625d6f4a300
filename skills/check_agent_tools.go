package skills

import (
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/suggest"
)

func (a *Agent) hasNoTools() bool { return !a.AllTools && len(a.Tools) == 0 }

func checkEmptyToolSet(inv *Inventory, a *Agent, report check.Report) {
	if !a.hasNoTools() || a.isValueMisparsed("tools") {
		return
	}
	value, isEmpty := a.value("tools"), len(a.toolEntries) == 0
	finding := newFinding(a.valueSpan("tools"), "", `list tools by name, or remove "tools" to grant all tools`)
	switch unknown := filterUnknownTools(a.toolEntries); {
	case isEmpty && isList(value):
		finding.Severity, finding.Message = check.Info, `"tools" is an empty list, so this subagent has no tools`
	case isEmpty && (isString(value) || value.Is(document.Null)):
		finding.Severity, finding.Message = check.Warning, `"tools" is empty, so this subagent has no tools`
	case isEmpty:
		finding.Message = `"tools" is ` + value.Kind.String() + ", so this subagent has no tools"
	case unknown == nil || listToolNames(a.toolEntries) != nil:
		finding.Message = "every listed tool is disallowed or unavailable to subagents, so this subagent has no tools"
	default:
		finding.Message = describeUnknownTools(unknown) + ", so this subagent has no tools and fails to start"
		suggestToolNames(&finding, inv.launch, unknown)
		if !slices.ContainsFunc(unknown, func(entry toolEntry) bool { return !mayBeNewTool(inv.launch, entry) }) {
			finding.Severity = check.Warning
		}
	}
	report(finding)
}

func filterUnknownTools(entries []toolEntry) []toolEntry {
	isUnknown := func(entry toolEntry) bool {
		return entry.tool == "" && !isWildcardToolEntry(entry) && entry.rawName() != ""
	}
	return sliceutil.Filter(entries, isUnknown)
}

func describeUnknownTools(entries []toolEntry) string {
	names := formatQuotedList(sliceutil.Map(entries, toolEntry.rawName))
	if len(entries) == 1 {
		return names + " is not a tool"
	}
	return names + " are not tools"
}

// suggestToolNames sets the help of finding if any of entries resembles a tool, and its fix if all of them are
// spelling variants.
func suggestToolNames(finding *check.Finding, launch *claude.Launch, entries []toolEntry) {
	var suggestions []string
	var edits []check.Edit
	for _, entry := range entries {
		if tool, ok := launch.SuggestTool(entry.rawName()); ok {
			suggestions = append(suggestions, check.Quote(tool))
		}
		if tool, ok := suggest.FindSpellingVariant(entry.Text, launch.KnownToolNames()); ok &&
			entry.At.Text() == entry.Text {
			edits = append(edits, check.Edit{At: entry.At, Text: tool})
		}
	}
	if suggestions != nil {
		finding.Help = "write " + check.FormatList(sliceutil.Distinct(suggestions), "and")
		if len(edits) == len(entries) {
			finding.Fix = &check.Fix{Label: "correct the tool names", Edits: edits}
		}
	}
}

func checkUnknownTools(inv *Inventory, a *Agent, report check.Report) {
	if unknown := filterUnknownTools(a.disallowedEntries); unknown != nil {
		finding := newUnknownToolsFinding(inv.launch, unknown, a.DisallowedTools, "removed from")
		if finding.Fix != nil {
			finding.Severity = check.Error
		}
		report(finding)
	}
	if a.AllTools || a.hasNoTools() {
		return
	}
	if unknown := filterUnknownTools(a.toolEntries); unknown != nil {
		report(newUnknownToolsFinding(inv.launch, unknown, a.Tools, "granted to"))
	}
	for _, entry := range a.toolEntries {
		if slices.Contains(mainAgentOnlyTools, entry.tool) {
			message := check.Quote(entry.Text) + " is not available to subagents"
			const help = "remove it, unless this file also runs as the main agent"
			report(newFinding(entry.At, message, help).WithSeverity(check.Info))
		}
	}
}

// newUnknownToolsFinding returns only info if each of unknownEntries may be a new tool, is retired without a successor,
// or resembles one of listedToolNames. messageVerbPhrase is what would have happened to the tool, such as "granted to".
func newUnknownToolsFinding(launch *claude.Launch, unknownEntries []toolEntry, listedToolNames []string,
	messageVerbPhrase string) check.Finding {
	message := describeUnknownTools(unknownEntries) + ", so no such tool is " + messageVerbPhrase + " this subagent"
	finding := newFinding(unknownEntries[0].At, message, "use the name of a built-in tool, or mcp__server__tool")
	suggestToolNames(&finding, launch, unknownEntries)
	for _, entry := range unknownEntries {
		suggestion, isSimilar := launch.SuggestTool(entry.rawName())
		if isSimilar && !slices.Contains(listedToolNames, suggestion) || !isSimilar && !isCapitalized(entry) {
			return finding.WithSeverity(check.Warning)
		}
	}
	return finding.WithSeverity(check.Info)
}

// mayBeNewTool reports whether the unknown entry could name a tool that is newer than ccfg.
func mayBeNewTool(launch *claude.Launch, entry toolEntry) bool {
	_, isSimilar := launch.SuggestTool(entry.rawName())
	_, isRetired := claude.LookupRetiredTool(entry.rawName())
	return !isSimilar && !isRetired && isCapitalized(entry)
}

func isCapitalized(entry toolEntry) bool { return 'A' <= entry.Text[0] && entry.Text[0] <= 'Z' }

func checkPatternsInAgentTools(_ *Inventory, a *Agent, report check.Report) {
	switch entry, rule := findFirstToolPattern(a.toolEntries); {
	case rule == "" || a.AllTools:
	case entry.tool == "Agent":
		message := check.Quote(entry.Text) + " does not restrict which subagents a subagent starts"
		const help = "the list applies only when this file runs as the main agent"
		report(newFinding(entry.At, message, help).WithSeverity(check.Info))
	default:
		const format = `"tools" accepts only names, so "%s" grants this subagent all of %s and approves nothing`
		help := `write "` + entry.tool + `", and restrict it in "permissions" or with a hook`
		report(newFinding(entry.At, fmt.Sprintf(format, rule, entry.tool), help))
	}
	if entry, rule := findFirstToolPattern(a.disallowedEntries); rule != "" {
		message := fmt.Sprintf(`"disallowedTools" accepts only names, so "%s" removes all of %s`, rule, entry.tool)
		report(newFinding(entry.At, message, `add a deny rule to "permissions", or use a hook`))
	}
}

// findFirstToolPattern returns the first of entries that has a pattern, and its text as a permission rule, or "".
// With a space before its parenthesis, a pattern is a separate entry and applies to the preceding tool.
func findFirstToolPattern(entries []toolEntry) (match toolEntry, permissionRuleText string) {
	for _, entry := range entries {
		match.Rule, permissionRuleText = entry.Rule, match.tool+" "+entry.Text
		if entry.rawName() != "" {
			match.tool, permissionRuleText = entry.tool, entry.Text
		}
		hasPattern := strings.Trim(entry.Text[len(entry.rawName()):], "(*)") != ""
		if hasPattern && match.tool != "" && !slices.Contains(mainAgentOnlyTools, match.tool) {
			return match, permissionRuleText
		}
	}
	return match, ""
}

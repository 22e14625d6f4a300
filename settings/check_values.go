package settings

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
)

func checkWhollyRejectedFile(file *File, report check.Report) {
	consequence := "Claude Code ignores the whole file"
	if file.Scope == claude.Managed {
		consequence = "Claude Code refuses to start"
	} else if droppedEntries := file.DescribeDroppedRulesAndHooks(); droppedEntries != "" {
		consequence += ", including " + droppedEntries
	}
	rules := file.Value.Get("permissions")
	restrictionCount := len(rules.Get("deny").List()) + len(rules.Get("ask").List()) + file.Hooks.DeclaredCount
	report = report.WithExtent(check.Extent{Size: check.CountJSONEntries(file.Source.Text), Guards: restrictionCount})
	for _, problem := range file.Problems {
		report(problem.ToFinding(consequence))
	}
}

func checkRejectedValues(file *File, report check.Report) {
	for _, problem := range file.rejectedValues {
		finding := problem.ToFinding("Claude Code ignores the setting")
		if file.Scope != claude.Managed {
			finding.Severity = check.Warning
		}
		report(finding)
	}
	if file.Scope == claude.Managed {
		for _, problem := range file.Hooks.FatalProblems {
			report(problem.ToFinding("Claude Code ignores every hook in this file"))
		}
	}
	for _, item := range file.nonStringRules {
		message := fmt.Sprintf("this %s rule is %s, not a string", item.effect, schema.DescribeValue(item.value))
		const help = `write each rule as "Tool" or "Tool(content)"`
		finding := check.NewProblem(schema.FirstLineSpan(item.value), message, help).ToFinding("Claude Code ignores it")
		if item.effect == permissions.Allow {
			finding.Severity = check.Warning
		}
		report(finding)
	}
}

func checkDuplicateKeys(file *File, report check.Report) {
	for object := range file.Value.Walk() {
		if len(object.Members) < 2 {
			continue
		}
		for overridden, effective := range object.OverriddenAndEffectivePairs() {
			if schema.IsCommentKey(overridden.Key) {
				continue
			}
			finding := check.Finding{
				At:      overridden.KeySpan,
				Extent:  check.Extent{Size: check.CountJSONEntries(overridden.Value.Span.Text())},
				Message: "duplicate key " + check.Quote(overridden.Key) + ", so Claude Code ignores this value",
				Help:    "merge the two entries",
				Notes:   []check.Note{{At: effective.KeySpan, Message: "this entry takes precedence"}},
			}
			if hasNoScalars(overridden.Value) || overridden.Value.CanonicalJSON() == effective.Value.CanonicalJSON() {
				finding.Severity, finding.Help = check.Info, "delete this entry"
				finding.Message = "duplicate key " + check.Quote(overridden.Key) + " has no effect"
			} else if !file.IsDropped() {
				finding.Fix = newMergeListsFix(overridden, effective)
			}
			report(finding)
		}
	}
}

// newMergeListsFix moves the items of overridden into effective. It returns nil for a list that may grant access.
func newMergeListsFix(overridden, effective document.Member) *check.Fix {
	events := &document.Value{Kind: document.Object, Members: []document.Member{overridden}}
	isRestrictive := overridden.Key == "deny" || overridden.Key == "ask" ||
		hooks.LookupEvent(overridden.Key) != nil && hooks.Parse(events, hooks.Origin{}).IsValid()
	if !isRestrictive || !overridden.Value.Is(document.List) || !effective.Value.Is(document.List) {
		return nil
	}
	file, items := overridden.KeySpan.File, overridden.Value.Items
	moved, into := file.Text[items[0].Span.Start:items[len(items)-1].Span.End], effective.Value.Span.Sub(1, 1)
	if len(effective.Value.Items) > 0 {
		into = effective.Value.Items[0].Span.EmptyAtStart()
		moved += "," + schema.LeadingWhitespace(into)
	}
	next := len(file.Text) - len(strings.TrimLeft(file.Text[overridden.Value.Span.End:], ", \t\r\n"))
	// The second edit includes the key, so that verification sees every deleted word written again.
	head := file.Span(effective.KeySpan.Start, into.Start)
	edits := []check.Edit{{At: file.Span(overridden.KeySpan.Start, next)}, {At: head, Text: head.Text() + moved}}
	return &check.Fix{Label: "merge the lists", Edits: edits}
}

// shellExpansionPattern matches what a shell would expand, except a $ inside a word, which may be part of a password.
var shellExpansionPattern = sync.OnceValue(func() *regexp.Regexp {
	const variables = `(?:^|[:;/= ])(\$[A-Z_]{2}[A-Z0-9_]*)(?:$|[:;/ ])|(\$\{[A-Za-z_][^}]*\})`
	return regexp.MustCompile(variables + `|^(\$\().*\)$|(?:^|:)(~)/`)
})

func checkUnexpandedVariables(file *File, report check.Report) {
	for _, dir := range file.Value.Get("permissions", "additionalDirectories").List() {
		if strings.HasPrefix(dir.Text, "$") {
			report(check.Finding{
				At:      dir.Span,
				Message: "the variable in " + check.Quote(dir.Text) + " is not expanded, so the directory is not added",
				Help:    "start the path with ~/, or write it relative to the project",
			})
		}
	}
	for variable := range file.Value.Get("env").EffectiveMembers() {
		text := variable.Value.Str()
		if !strings.ContainsAny(text, "$~") {
			continue
		}
		if found := shellExpansionPattern().FindStringSubmatch(text); found != nil {
			word := strings.Join(found[1:], "")
			report(check.Finding{
				At:      variable.Value.Span.NarrowTo(word),
				Message: check.Quote(word) + " in " + variable.Key + " is not expanded, so programs get it literally",
				Help:    "write the literal value, or export it to $CLAUDE_ENV_FILE from a SessionStart hook",
			})
		}
	}
}

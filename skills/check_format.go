package skills

import (
	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

func formatDefinitionKind(kind string) string {
	if kind == KindAgent {
		return "subagent"
	}
	return kind
}

// formatShortList joins items, or the first few and the number of the others.
func formatShortList(items []string) string {
	const shown = 3
	if len(items) > shown+1 {
		items = append(items[:shown:shown], check.FormatNumber(len(items)-shown)+" more")
	}
	return check.FormatList(items, "and")
}

func formatQuotedList(items []string) string {
	return formatShortList(sliceutil.Map(items, check.Quote))
}

// newFinding returns a finding with the severity that its check declares.
func newFinding(at source.Span, message, help string) check.Finding {
	return check.Finding{At: at, Message: message, Help: help}
}

func newWarning(at source.Span, message, help string) check.Finding {
	return newFinding(at, message, help).WithSeverity(check.Warning)
}

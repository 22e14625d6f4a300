package report

import (
	"cmp"

	"ccfg/core/check"
	"ccfg/core/secret"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/terminal"
)

// If one check has more than maxUncollapsedFindings findings, only the first is printed in full.
// Up to maxRepeatLines of the others get one line each.
const (
	maxUncollapsedFindings = 3
	maxRepeatLines         = 7
)

// WriteText prints errors and warnings, and collapses repeated findings. With showAll it prints every finding in full.
func WriteText(out *terminal.Printer, findings []check.Finding, showAll bool, notices ...lint.Notice) {
	var redactor secret.Redactor
	type groupKey struct {
		check    string
		severity check.Severity
	}
	groups := map[groupKey][]*check.Finding{}
	for i, finding := range findings {
		key := groupKey{finding.Check, finding.Severity}
		groups[key] = append(groups[key], &findings[i])
	}
	for i, finding := range findings {
		group := groups[groupKey{finding.Check, finding.Severity}]
		isCollapsed := !showAll && len(group) > maxUncollapsedFindings
		if !showAll && finding.Severity == check.Info || isCollapsed && group[0] != &findings[i] {
			continue
		}
		printFinding(out, SanitizeFinding(finding, &redactor), &redactor)
		if isCollapsed {
			printSimilarFindings(out, group, &redactor)
		}
		out.PrintLine("")
	}
	if !hasNothingCheckedNotice(notices) {
		printSummary(out, findings, showAll)
	}
	printNotices(out, notices, showAll)
}

func selectSeverityStyle(severity check.Severity) terminal.Style {
	styles := [...]terminal.Style{check.Info: terminal.Cyan, check.Warning: terminal.Yellow, check.Error: terminal.Red}
	return styles[severity]
}

func printFinding(out *terminal.Printer, finding check.Finding, redactor *secret.Redactor) {
	style := selectSeverityStyle(finding.Severity)
	out.PrintLine("%s: %s: %s %s", terminal.Bold.Apply(out.FormatFileLineColumn(finding.At)),
		style.Apply(finding.Severity.String()), finding.Message, terminal.Faint.Apply("["+finding.Check+"]"))
	printExcerpt(out, finding.At, style, redactor)
	for _, note := range finding.Notes {
		out.PrintLine("  note: %s: %s", out.FormatFileLineColumn(note.At), note.Message)
	}
	switch {
	case finding.Fix.IsUnsafe():
		out.PrintLine("  help: %s", cmp.Or(finding.Help, finding.Fix.Label))
		out.PrintLine("  unsafe fix: %s %s", finding.Fix.UnsafeReason, terminal.Yellow.Apply("[--unsafe-fixes]"))
	case finding.Fix != nil:
		out.PrintLine("  help: %s %s", cmp.Or(finding.Help, finding.Fix.Label), terminal.Green.Apply("[--fix]"))
	case finding.Help != "":
		out.PrintLine("  help: %s", finding.Help)
	}
}

// printSimilarFindings lists the positions of group[1:], with each message that differs from the first.
func printSimilarFindings(out *terminal.Printer, group []*check.Finding, redactor *secret.Redactor) {
	repeats := group[1:]
	out.PrintLine("  %s:", check.FormatCount(len(repeats), "similar finding"))
	for i, finding := range repeats {
		if i == maxRepeatLines && len(repeats) > maxRepeatLines+1 {
			out.PrintLine("    and %s more; --all shows them", check.FormatNumber(len(repeats)-i))
			return
		}
		if finding.Message == group[0].Message {
			out.PrintLine("    %s", out.FormatFileLineColumn(finding.At))
		} else {
			out.PrintLine("    %s: %s", out.FormatFileLineColumn(finding.At),
				SanitizeFinding(*finding, redactor).Message)
		}
	}
}

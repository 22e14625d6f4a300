package report

import (
	"cmp"
	"strings"

	"ccfg/core/check"
	"ccfg/internal/output/terminal"
)

// findingCounts counts the findings by severity, and those that --fix can fix.
type findingCounts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
	Fixable  int `json:"fixable"`
	// UnsafeFixable counts the findings that need --unsafe-fixes. Fixable excludes them.
	UnsafeFixable int `json:"unsafe_fixable,omitempty"`
}

func countFindings(findings []check.Finding) findingCounts {
	var counts findingCounts
	for _, finding := range findings {
		switch finding.Severity {
		case check.Error:
			counts.Errors++
		case check.Warning:
			counts.Warnings++
		default:
			counts.Infos++
		}
		switch {
		case finding.Fix == nil || finding.Severity == check.Info:
		case finding.Fix.IsUnsafe():
			counts.UnsafeFixable++
		default:
			counts.Fixable++
		}
	}
	return counts
}

func printSummary(out *terminal.Printer, findings []check.Finding, showAll bool) {
	counts := countFindings(findings)
	var parts []string
	if counts.Errors > 0 {
		parts = append(parts, check.FormatCount(counts.Errors, "error"))
	}
	if counts.Warnings > 0 {
		parts = append(parts, check.FormatCount(counts.Warnings, "warning"))
	}
	summary := cmp.Or(strings.Join(parts, ", "), "No problems")
	if counts.Fixable > 0 {
		summary += " (" + check.FormatNumber(counts.Fixable) + " fixable with --fix)"
	}
	summary += "."
	if counts.UnsafeFixable > 0 {
		summary += " " + check.FormatNumber(counts.UnsafeFixable) + " fixable only with --fix --unsafe-fixes."
	}
	switch {
	case counts.Infos > 0 && showAll:
		summary += " " + check.FormatNumber(counts.Infos) + " info."
	case counts.Infos > 0:
		summary += " --all shows " + check.FormatNumber(counts.Infos) + " info."
	}
	out.PrintLine("%s", summary)
}

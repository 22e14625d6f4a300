// Package check defines checks and findings. A check is one value, from which help, the reference page and SARIF
// metadata are generated. It never prints, writes or opens files itself.
package check

import (
	"slices"

	"ccfg/core/vfs"
)

// Severity indicates how certain and how serious a finding is.
type Severity int

// The severities, in increasing order.
const (
	// Info is worth knowing.
	Info Severity = iota + 1
	// Warning is very likely not what the author intended.
	Warning
	// Error means that Claude Code provably ignores, misreads or leaks something.
	Error
)

// SeverityNames is indexed by Severity. The zero value denotes a disabled check.
var SeverityNames = []string{"off", "info", "warning", "error"}

func (s Severity) String() string { return SeverityNames[s] }

// ParseSeverity is the inverse of Severity.String.
func ParseSeverity(name string) (Severity, bool) {
	i := slices.Index(SeverityNames, name)
	return Severity(max(i, 0)), i >= 0
}

// Check finds one kind of problem in a model of type M.
type Check[M any] struct {
	// ID names the problem, not the solution: "broken-import". It is never reused.
	ID string
	// Severity is the highest severity that the check reports.
	Severity Severity
	// Summary is one line without a final period.
	Summary string
	// Doc describes, in Markdown, what Claude Code does and what to write instead.
	Doc string
	// Fix describes the automatic fix. It is empty if the check never offers one.
	Fix string
	// InfoIn is the set of path classes in which lint lowers the findings to info and removes their fixes.
	InfoIn vfs.PathClass
	// Bad produces the finding, and Good produces none. Tests verify both.
	Bad, Good Example
	Run       func(model M, report Report)
}

// Report receives a finding from a running check.
type Report func(Finding)

// CollectFindings runs the check on model and returns what it reports.
func (c Check[M]) CollectFindings(model M) []Finding {
	var findings []Finding
	c.Run(model, func(finding Finding) {
		finding.Check = c.ID
		if finding.Severity == 0 {
			finding.Severity = c.Severity
		}
		findings = append(findings, finding)
	})
	return findings
}

// AdaptChecks converts checks of a Part to checks of the Whole from which selectPart extracts it.
func AdaptChecks[Whole, Part any](checks []Check[Part], selectPart func(Whole) Part) []Check[Whole] {
	adapted := make([]Check[Whole], len(checks))
	for i, c := range checks {
		run := c.Run
		adapted[i] = Check[Whole]{c.ID, c.Severity, c.Summary, c.Doc, c.Fix, c.InfoIn, c.Bad, c.Good,
			func(whole Whole, report Report) { run(selectPart(whole), report) }}
	}
	return adapted
}

package report

import (
	"ccfg/core/check"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/terminal"
)

type jsonRange struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

type jsonNote struct {
	jsonRange
	Message string `json:"message"`
}

type jsonFinding struct {
	jsonRange
	Severity string `json:"severity"`
	Check    string `json:"check"`
	Message  string `json:"message"`
	Help     string `json:"help,omitempty"`
	Fix      string `json:"fix,omitempty"`
	// UnsafeFix replaces Fix for a fix that needs --unsafe-fixes.
	UnsafeFix    string     `json:"unsafe_fix,omitempty"`
	UnsafeReason string     `json:"unsafe_reason,omitempty"`
	Notes        []jsonNote `json:"notes,omitempty"`
}

func newJSONRange(baseDir string, at source.Span) jsonRange {
	end := at.EmptyAtEnd()
	return jsonRange{secret.Redact(vfs.Rel(baseDir, at.Path())), at.Line(), at.Column(), end.Line(), end.Column()}
}

// WriteJSON prints every finding, including info findings.
func WriteJSON(out *terminal.Printer, findings []check.Finding, notices ...lint.Notice) error {
	redactor := newPreloadedRedactor(findings)
	result := struct {
		Version  int                   `json:"version"`
		Findings terminal.StreamedList `json:"findings"`
		Summary  findingCounts         `json:"summary"`
		Notices  []jsonNotice          `json:"notices,omitempty"`
	}{
		Version: terminal.FormatVersion, Summary: countFindings(findings),
		Notices: convertNoticesToJSON(out.Dir, notices),
	}
	return out.PrintJSONWithStreamedList(result, len(findings), func(i int) any {
		finding := SanitizeFinding(findings[i], redactor)
		row := jsonFinding{jsonRange: newJSONRange(out.Dir, finding.At), Severity: finding.Severity.String(),
			Check: finding.Check, Message: finding.Message, Help: finding.Help}
		if finding.Fix.IsUnsafe() {
			row.UnsafeFix, row.UnsafeReason = finding.Fix.Label, finding.Fix.UnsafeReason
		} else if finding.Fix != nil {
			row.Fix = finding.Fix.Label
		}
		for _, note := range finding.Notes {
			row.Notes = append(row.Notes, jsonNote{newJSONRange(out.Dir, note.At), note.Message})
		}
		return row
	})
}

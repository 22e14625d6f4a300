// Package report prints findings, and the documentation of checks, in each format.
package report

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/parallel"
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

// maxMessageLength is the length at which a message that quotes a large value is truncated.
const maxMessageLength = 500

// newPreloadedRedactor scans the files of findings for secrets in parallel, because that dominates the printing time.
func newPreloadedRedactor(findings []check.Finding) *secret.Redactor {
	redactor := &secret.Redactor{}
	files := sliceutil.Map(findings, func(f check.Finding) *source.File { return f.At.File })
	parallel.Map(slices.Compact(files), redactor.SecretSpans)
	return redactor
}

// FilterVisible omits info findings unless includeInfo is true.
func FilterVisible(findings []check.Finding, includeInfo bool) []check.Finding {
	if includeInfo {
		return findings
	}
	return sliceutil.Filter(findings, func(finding check.Finding) bool { return finding.Severity > check.Info })
}

// SanitizeFinding returns a copy of finding with its secrets redacted and its long texts truncated.
func SanitizeFinding(finding check.Finding, redactor *secret.Redactor) check.Finding {
	sanitizeText := func(text string) string {
		return sanitize.Shorten(redactor.Redact(text, finding.At.File), maxMessageLength)
	}
	finding.Message, finding.Help = sanitizeText(finding.Message), sanitizeText(finding.Help)
	finding.Notes = sliceutil.Map(finding.Notes, func(note check.Note) check.Note {
		return check.Note{At: note.At, Message: sanitizeText(redactor.Redact(note.Message, note.At.File))}
	})
	if finding.Fix != nil {
		fix := *finding.Fix
		fix.Label, fix.UnsafeReason = sanitizeText(fix.Label), sanitizeText(fix.UnsafeReason)
		finding.Fix = &fix
	}
	return finding
}

// formatMessageWithHelp joins the texts of finding, for a format that has only one message field.
func formatMessageWithHelp(finding check.Finding) string {
	text := finding.Message
	if finding.Help != "" {
		text += "\nhelp: " + finding.Help
	}
	if finding.Fix.IsUnsafe() {
		text += "\nunsafe fix: " + finding.Fix.UnsafeReason
	}
	return text
}

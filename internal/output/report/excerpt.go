package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/internal/output/terminal"
)

// A long line is truncated to this many bytes before and after the start of a finding.
const (
	maxBytesBefore = 60
	maxBytesAfter  = 100
)

// printExcerpt prints the line on which at starts, with carets under the span.
func printExcerpt(out *terminal.Printer, at source.Span, style terminal.Style, redactor *secret.Redactor) {
	file, line := at.File, at.File.LineSpan(at.Line())
	if strings.TrimSpace(line.Text()) == "" || secret.IsSecretsFile(file.Path) {
		return
	}
	start := min(max(at.Start, line.Start), line.End)
	from, to := line.Start, line.End
	if to-from > maxBytesBefore+maxBytesAfter {
		from = findRuneStart(file, max(from, start-maxBytesBefore))
		to = findRuneStart(file, min(to, start+maxBytesAfter))
	}
	end := min(max(at.End, start), to)
	sanitizeRange := func(start, end int) string {
		return sanitize.EscapeControlRunes(strings.ReplaceAll(redactor.RedactSpan(file.Span(start, end)), "\t", "    "))
	}
	before, marked, after := sanitizeRange(from, start), sanitizeRange(start, end), sanitizeRange(end, to)
	whole := sanitizeRange(from, to)
	if before+marked+after != whole { // the span ends inside a secret
		marked = whole[min(len(before), len(whole)):]
	}
	if from > line.Start {
		before, whole = "…"+before, "…"+whole
	}
	if to < line.End {
		whole += "…"
	}
	number := strconv.Itoa(at.Line())
	out.PrintText("  "+number+" | "+whole+"\n", terminal.Plain)
	carets := style.Apply(strings.Repeat("^", max(terminal.DisplayWidth(marked), 1)))
	out.PrintLine("  %*s | %*s%s", len(number), "", terminal.DisplayWidth(before), "", carets)
}

func findRuneStart(file *source.File, offset int) int {
	lowest := max(offset-utf8.UTFMax, 0)
	for offset > lowest && offset < len(file.Text) && !utf8.RuneStart(file.Text[offset]) {
		offset--
	}
	return offset
}

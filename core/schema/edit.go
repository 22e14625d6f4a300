package schema

import (
	"fmt"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

// FirstLineSpan returns the span to report for value: its first line.
func FirstLineSpan(value *document.Value) source.Span {
	if end := strings.IndexAny(value.Span.Text(), "\r\n"); end > 0 {
		return value.Span.Sub(0, end)
	}
	return value.Span
}

// NewSpellingFix returns a fix that replaces word within span, a JSON or YAML string, or nil if word is escaped.
func NewSpellingFix(span source.Span, word, replacement string) *check.Fix {
	at := span.NarrowTo(word)
	if at.Text() != word {
		return nil
	}
	return check.NewReplaceFix("write "+check.Quote(replacement), at, replacement)
}

// LeadingWhitespace returns the separator before the key or item at: a line break with indentation, or a space.
func LeadingWhitespace(at source.Span) string {
	before := at.File.Text[:at.Start]
	indented := strings.TrimRight(before, " \t")
	if !strings.HasSuffix(indented, "\n") {
		return " "
	}
	return at.File.LineEnding() + before[len(indented):]
}

// NewPrependMemberFix returns a fix that inserts key and the string value at the start of a JSON or YAML object.
func NewPrependMemberFix(object *document.Value, key, value string) *check.Fix {
	first := object.Members[0].KeySpan
	member := fmt.Sprintf("%q: %s", key, document.QuoteJSON(value))
	text := member + "," + LeadingWhitespace(first)
	if !strings.HasPrefix(object.Span.Text(), "{") {
		if strings.Trim(value, "abcdefghijklmnopqrstuvwxyz") != "" {
			value = document.QuoteJSON(value)
		}
		text = key + ": " + value + first.File.LineEnding() + strings.Repeat(" ", first.Column()-1)
	}
	return check.NewReplaceFix("add "+member, first.EmptyAtStart(), text)
}

// LocateSubstring returns the span of scalar.Text[start:end]. If escapes prevent that, it returns the whole scalar.
func LocateSubstring(scalar *document.Value, start, end int) (at source.Span, exact bool) {
	raw := scalar.Span.Text()
	if raw == document.QuoteJSON(scalar.Text) {
		offset := func(i int) int { return len(document.QuoteJSON(scalar.Text[:i])) - len(`"`) }
		return scalar.Span.Sub(min(offset(start), len(raw)), min(offset(end), len(raw))), true
	}
	i := strings.Index(raw, strings.TrimSuffix(scalar.Text, "\n"))
	if i >= 0 && !strings.HasPrefix(raw, `"`) && i+end <= len(raw) {
		return scalar.Span.Sub(i+start, i+end), true
	}
	return scalar.Span, false
}

// NewReplaceScalarFix returns a minimal fix that changes the content of scalar, a JSON or YAML string, to replacement,
// or nil if its quoting style prevents that. The changed text must be ASCII and contain no YAML syntax except double
// quotes.
func NewReplaceScalarFix(label string, scalar *document.Value, replacement string) *check.Fix {
	start, end := 0, len(scalar.Text)
	for start < min(end, len(replacement)) && scalar.Text[start] == replacement[start] {
		start++
	}
	change := replacement[start:]
	for end > start && change != "" && scalar.Text[end-1] == change[len(change)-1] {
		end, change = end-1, change[:len(change)-1]
	}
	at, exact := LocateSubstring(scalar, start, end)
	switch raw := scalar.Span.Text(); {
	case raw == scalar.Text && strings.HasPrefix(replacement, `"`), strings.HasPrefix(raw, `"`) && !exact:
		return check.NewReplaceFix(label, scalar.Span, document.QuoteJSON(replacement))
	case !exact:
		return nil
	case strings.HasPrefix(raw, `"`):
		quoted := document.QuoteJSON(change)
		change = quoted[1 : len(quoted)-1]
	}
	return check.NewReplaceFix(label, at, change)
}

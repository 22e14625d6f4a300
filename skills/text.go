package skills

import (
	"iter"
	"strings"
	"unicode/utf16"

	"ccfg/core/document"
	"ccfg/core/source"
)

// scalarText returns a string, number or boolean as trimmed text, and "" for anything else.
func scalarText(value *document.Value) string {
	if value.Is(document.String) || value.Is(document.Number) || value.Is(document.Bool) {
		return strings.TrimSpace(value.Text)
	}
	return ""
}

func isString(v *document.Value) bool { return v.Is(document.String) }
func isList(v *document.Value) bool   { return v.Is(document.List) }

func isSingleLine(span source.Span) bool {
	return span.Text() != "" && !strings.Contains(span.Text(), "\n")
}

// countUTF16Units returns the JavaScript length of text.
func countUTF16Units(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

func isWordRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// maxLineScanBytes bounds the scan of one line, so that time stays linear for very long lines.
const maxLineScanBytes = 256

func sliceLineBefore(text string, offset int) string {
	before := text[max(0, offset-maxLineScanBytes):offset]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// findOccurrences yields the offset of each non-overlapping occurrence of needle in text.
func findOccurrences(text, needle string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := strings.Index(text[from:], needle)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(needle)
		}
	}
}

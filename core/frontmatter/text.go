package frontmatter

import (
	"iter"
	"strings"

	"ccfg/core/source"
)

func trimBOM(file *source.File) source.Span {
	return file.Span(len(file.Text)-len(strings.TrimPrefix(file.Text, source.BOM)), len(file.Text))
}

func countLeadingWhitespace(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, source.IsSpace))
}

func countLeadingSpaces(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

func startsWithAny(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[0]) >= 0
}

func trimSpan(text source.Span) source.Span {
	text.Start += countLeadingWhitespace(text.Text())
	return text.Sub(0, len(strings.TrimRightFunc(text.Text(), source.IsSpace)))
}

// splitLines yields each line without its ending.
func splitLines(text source.Span) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		start := 0
		for line := range strings.Lines(text.Text()) {
			if !yield(text.Sub(start, start+len(strings.TrimRight(line, "\r\n")))) {
				return
			}
			start += len(line)
		}
	}
}

func firstLine(text source.Span) source.Span {
	line, _, _ := strings.Cut(text.Text(), "\n")
	return trimSpan(text.Sub(0, len(line)))
}

func isOneLine(text source.Span) bool { return !strings.Contains(text.Text(), "\n") }

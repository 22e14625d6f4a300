package markdown

import "strings"

// codeIndent is the indent of a code block, and the width of a tab.
const codeIndent = 4

// line is a source line without the markers of its enclosing quotes and lists.
type line struct {
	// start is after the indent, and end before the line ending. Files are far shorter than 2 GiB.
	start, end, indent int32
}

func (l line) isBlank() bool { return l.start == l.end }

func (l line) content(text string) string { return text[l.start:l.end] }

// advance returns l without its first byteCount bytes. The whitespace after them is the new indent.
func (l line) advance(text string, byteCount int) line {
	l.start, l.indent = l.start+int32(byteCount), 0
	for ; l.start < l.end && (text[l.start] == ' ' || text[l.start] == '\t'); l.start++ {
		if l.indent++; text[l.start] == '\t' {
			l.indent += codeIndent - 1
		}
	}
	return l
}

// splitLines ends a line at LF, CRLF or a lone CR.
func splitLines(text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	hasReturns := strings.Contains(text, "\r")
	for start := 0; start < len(text); {
		var length int
		if hasReturns {
			length = strings.IndexAny(text[start:], "\r\n")
		} else {
			length = strings.IndexByte(text[start:], '\n')
		}
		if length < 0 {
			length = len(text) - start
		}
		lines = append(lines, line{start: int32(start), end: int32(start + length)}.advance(text, 0))
		if start += length + 1; strings.HasPrefix(text[start-1:], "\r\n") {
			start++
		}
	}
	return lines
}

// getTextUnlessCodeIndented returns the content of l, or "" if it is indented like code and so cannot open a block.
func (p *markdownParser) getTextUnlessCodeIndented(l line) string {
	if l.indent >= codeIndent {
		return ""
	}
	return l.content(p.text)
}

// countLeadingBytes returns the length of the run of c at the start of text.
func countLeadingBytes(text string, c byte) int {
	n := 0
	for n < len(text) && text[n] == c {
		n++
	}
	return n
}

// isWordEnd reports whether offset is at a space, a tab or the end of text.
func isWordEnd(text string, offset int) bool {
	return offset == len(text) || text[offset] == ' ' || text[offset] == '\t'
}

func isHeading(text string) bool {
	level := countLeadingBytes(text, '#')
	return 1 <= level && level <= 6 && isWordEnd(text, level)
}

func isSetextUnderline(text string) bool {
	return text != "" && (text[0] == '=' || text[0] == '-') &&
		strings.TrimLeft(text[countLeadingBytes(text, text[0]):], " ") == ""
}

func isThematicBreak(text string) bool {
	return text != "" && (text[0] == '-' || text[0] == '*' || text[0] == '_') &&
		strings.TrimLeft(text, text[:1]+" \t") == "" && strings.Count(text, text[:1]) >= 3
}

func isBlockQuoteStart(text string) bool { return strings.HasPrefix(text, ">") }

func hasFencePrefix(text string) bool {
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")
}

// getOpeningFence returns the run of backticks or tildes with which text opens a code block, or "".
func getOpeningFence(text string) string {
	if !hasFencePrefix(text) {
		return ""
	}
	length := countLeadingBytes(text, text[0])
	if text[0] == '`' && strings.Contains(text[length:], "`") {
		return ""
	}
	return text[:length]
}

func isClosingFence(text, fence string, expandsTabs bool) bool {
	if expandsTabs {
		text = strings.TrimRight(text, " \t")
	}
	rest, found := strings.CutPrefix(text, fence)
	return found && strings.TrimLeft(strings.TrimLeft(rest, "`~"), " ") == ""
}

// getListMarker returns the "-" or "12." with which text opens a list item, or "".
func getListMarker(text string) string {
	const maxDigits = 9
	length := 0
	for length < min(len(text), maxDigits) && '0' <= text[length] && text[length] <= '9' {
		length++
	}
	delimiters := ".)"
	if length == 0 {
		delimiters = "-*+"
	}
	if length == len(text) || strings.IndexByte(delimiters, text[length]) < 0 || !isWordEnd(text, length+1) {
		return ""
	}
	return text[:length+1]
}

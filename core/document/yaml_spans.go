package document

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// yaml.v3 reports only the line and column at which a node starts. This file computes its byte range.

const whitespace = " \t\r\n"

func isWhitespace(c rune) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// cursor only moves forward through text, so that locating all nodes takes one pass. Its fields are zero-based.
type cursor struct {
	text                 string
	offset, line, column int
}

// seekToByteOffset returns the offset of a one-based line and column.
func (c *cursor) seekToByteOffset(line, column int) int {
	for c.offset < len(c.text) && (c.line < line-1 || c.line == line-1 && c.column < column-1) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		if r == '\n' || r == '\r' && !strings.HasPrefix(c.text[c.offset:], "\n") {
			c.line, c.column = c.line+1, 0
		}
	}
	return c.offset
}

// measureScalarLength returns the length of the scalar at the start of text, whose parsed value is parsedValue.
func measureScalarLength(text, parsedValue string, node *yaml.Node) int {
	if parsedValue == "" && node.Style&^yaml.TaggedStyle == 0 {
		return measureEmptyScalarLength(text, node)
	}
	start := measureTagAndAnchorLength(text)
	switch {
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return start + measureQuotedScalarLength(text[start:])
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		header := start + measureUntilAnyOf(text[start:], "\r\n")
		return header + measureUnquotedScalarLength(text[header:], parsedValue)
	}
	return start + measureUnquotedScalarLength(text[start:], parsedValue)
}

// measureEmptyScalarLength returns the length of the tag or anchor of an otherwise empty value.
func measureEmptyScalarLength(text string, node *yaml.Node) int {
	if node.Anchor == "" && node.Style == 0 && !strings.HasPrefix(text, "!") {
		return 0
	}
	return measureUntilAnyOf(text, whitespace)
}

// measureTagAndAnchorLength includes the whitespace after them.
func measureTagAndAnchorLength(text string) int {
	length := 0
	for length < len(text) && (text[length] == '!' || text[length] == '&') {
		length += measureUntilAnyOf(text[length:], whitespace)
		length += measureSeparatorsAndComments(text[length:], whitespace)
	}
	return length
}

// measureSeparatorsAndComments returns the length of the leading run of comments and of bytes in separators.
func measureSeparatorsAndComments(text, separators string) int {
	rest := strings.TrimLeft(text, separators)
	for strings.HasPrefix(rest, "#") {
		rest = strings.TrimLeft(rest[measureUntilAnyOf(rest, "\r\n"):], separators)
	}
	return len(text) - len(rest)
}

// measureThroughClosingBracket returns the distance from the last value of a flow collection to the end of its bracket.
func measureThroughClosingBracket(text string) int {
	return min(measureSeparatorsAndComments(text, whitespace+",:")+1, len(text))
}

func measureQuotedScalarLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return len(text)
}

// measureUnquotedScalarLength returns the length of the prefix of text that equals parsedValue except for whitespace.
func measureUnquotedScalarLength(text, parsedValue string) int {
	length := 0
	for _, r := range parsedValue {
		if isWhitespace(r) {
			continue
		}
		for length < len(text) && isWhitespace(rune(text[length])) {
			length++
		}
		_, size := utf8.DecodeRuneInString(text[length:])
		length += size
	}
	return length
}

func measureUntilAnyOf(text, characters string) int {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return i
	}
	return len(text)
}

package frontmatter

import (
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
)

// Claude Code rejects tabs in three positions in which package document accepts them.

const (
	tabAsIndent    = "a tab as indentation"
	tabOnBlankLine = "a tab at the start of a blank line or comment"
)

// validateBlockScalarTabs checks all lines of block, including blank ones.
// Its first line sets the indentation unless the header has a digit.
func validateBlockScalarTabs(block source.Span, indent int) *document.SyntaxError {
	if header, content, _ := strings.Cut(block.Text(), "\n"); !strings.ContainsAny(header, digits) {
		indent = max(indent, countLeadingSpaces(content)-1)
	}
	return findTabInIndent(block, indent, tabAsIndent)
}

// validatePlainScalarTabs checks the lines of an unquoted value, except the blank ones.
func validatePlainScalarTabs(text source.Span, indent int) *document.SyntaxError {
	text.Start -= columnOffset(text)
	for line := range splitLines(text) {
		if err := findTabInIndent(line, indent, tabAsIndent); err != nil && trimSpan(line).Text() != "" {
			return err
		}
	}
	return nil
}

// validateBlankLineTabs checks the blank lines and comments between values, from the first key that follows another.
// They may start with a tab directly after an unquoted value, and so may one line after a block scalar.
func validateBlankLineTabs(text source.Span, root *document.Value) *document.SyntaxError {
	if !strings.Contains(text.Text(), "\n\t") {
		return nil
	}
	text = text.EmptyAtEnd()
	for node := range root.Walk() {
		if len(node.Members) > 1 && !isFlowStyle(node) {
			text.Start = min(text.Start, node.Members[1].KeySpan.Start)
		}
	}
	for node := range root.Walk() {
		if node.Span.Start < text.Start || node.Span.Text() == "" || node.Kind > document.String && !isFlowStyle(node) {
			continue
		}
		if err := findTabInIndent(text.File.Span(text.Start, node.Span.Start), 0, tabOnBlankLine); err != nil {
			return err
		}
		text.Start = node.Span.End
		switch rest := text.Text(); {
		case isBlockScalar(node):
			_, next, _ := strings.Cut(rest, "\n")
			text.Start = text.End - len(strings.TrimLeft(next, "\t"))
		case !isFlowStyle(node):
			text.Start += countLeadingWhitespace(rest)
		}
	}
	return findTabInIndent(text, 0, tabOnBlankLine)
}

// findTabInIndent returns an error for the first line of text that has a tab after at most indent spaces.
func findTabInIndent(text source.Span, indent int, message string) *document.SyntaxError {
	for line := range splitLines(text) {
		spaces := countLeadingSpaces(line.Text())
		if spaces <= indent && startsWithAny(line.Text()[spaces:], "\t") && columnOffset(line) == 0 {
			return &document.SyntaxError{At: line.Sub(spaces, spaces+1), Message: message}
		}
	}
	return nil
}

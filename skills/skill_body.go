package skills

import (
	"strings"

	"ccfg/core/source"
)

// shellCommand is a command that Claude Code runs before Claude sees the body.
type shellCommand struct {
	text string
	at   source.Span
}

// findShellCommands returns each !`command`, then each fence that opens with ```!. Both run even in a code block.
func findShellCommands(body source.Span) []shellCommand {
	const fence = "```"
	var inline, fenced []shellCommand
	text := body.Text()
	spans := codeSpanScanner{text: text}
	for start := range findOccurrences(text, "!") {
		before, after := text[:start], text[start+1:]
		afterSpace := start == 0 || strings.ContainsRune(" \t\r\n", rune(text[start-1]))
		switch {
		case strings.HasSuffix(before, fence):
			if command, _, isClosed := strings.Cut(after, fence); isClosed && strings.TrimSpace(command) != "" {
				command = strings.ReplaceAll(strings.TrimSpace(command), "\r\n", "\n")
				fenced = append(fenced, shellCommand{command, body.Sub(start-len(fence), start+1)})
			}
		case afterSpace && strings.HasPrefix(after, "`"):
			command, _, isClosed := strings.Cut(after[1:], "`")
			if trimmed := strings.TrimSpace(command); isClosed && trimmed != "" && !spans.isInCodeSpan(start) {
				inline = append(inline, shellCommand{trimmed, body.Sub(start, start+len("!``")+len(command))})
			}
		}
	}
	return append(inline, fenced...)
}

// codeSpanScanner tracks the code spans of text in one pass.
type codeSpanScanner struct {
	text          string
	offset        int
	openBackticks int
}

// isInCodeSpan reports whether offset follows an unclosed backtick on its line. offset must increase between calls.
// As in Claude Code, only a single backtick opens a span.
func (c *codeSpanScanner) isInCodeSpan(offset int) bool {
	for ; c.offset < offset; c.offset++ {
		switch b := c.text[c.offset]; {
		case b == '`' && (c.openBackticks == 0 || c.text[c.offset-1] == '`'):
			c.openBackticks++
		case b == '`', b == '\n':
			c.openBackticks = 0
		}
	}
	return c.openBackticks == 1
}

// findArgumentPlaceholders returns each "$" followed by digit that Claude Code replaces with an argument.
func findArgumentPlaceholders(body source.Span, digit string) (uses []source.Span) {
	text := body.Text()
	for start := range findOccurrences(text, "$"+digit) {
		before, after := sliceLineBefore(text, start), text[start+2:]
		escaped := strings.HasSuffix(before, `\`) && !strings.HasSuffix(before, `\\`)
		if !escaped && !continuesNumberOrWord(after) && !isAwkFieldReference(before) {
			uses = append(uses, body.Sub(start, start+2))
		}
	}
	return uses
}

// continuesNumberOrWord reports whether the text after "$1" makes it an amount or a word: $10, $1k, $1.50, $1,000.
func continuesNumberOrWord(textAfterDigit string) bool {
	countLeadingDigits := func(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }
	switch {
	case textAfterDigit == "":
		return false
	case textAfterDigit[0] == '.':
		return countLeadingDigits(textAfterDigit[1:]) > 0
	case textAfterDigit[0] == ',':
		return countLeadingDigits(textAfterDigit[1:]) >= 3
	}
	return isWordRune(rune(textAfterDigit[0]))
}

// isAwkFieldReference reports whether the text before a "$1" opens the program of awk '{print $1}'.
func isAwkFieldReference(textBeforeDollar string) bool {
	command, program, _ := strings.Cut(textBeforeDollar[max(0, strings.LastIndex(textBeforeDollar, "awk ")):], "'{")
	fields, prints := strings.CutPrefix(strings.TrimLeft(program, " "), "print ")
	return strings.HasPrefix(command, "awk ") && prints && strings.Trim(fields, "$0123456789, ") == ""
}

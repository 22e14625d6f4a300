// Package cursor finds the syntactic context of an offset in JSON or frontmatter. Unlike a parser it never fails,
// and reads only up to that offset, because text that is being edited is rarely valid.
package cursor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ccfg/core/source"
)

// Item is the Path element for a list item.
const Item = ""

// Context is the syntactic position of a cursor.
type Context struct {
	// Path leads from the root to the value at the cursor or, if Key is true, to the enclosing object.
	Path []string
	// Key is true where a key is valid. In YAML, until the colon is typed, the value at Path is valid there too.
	Key bool
	// Word is the name around the cursor. It may be empty.
	Word source.Span
	// Quoted is true inside quotes, and Unclosed if the line has no closing quote.
	Quoted, Unclosed bool
	// Colon is true if a colon follows Word.
	Colon bool
	// Argument is true inside the parentheses of a permission rule such as Bash(git push).
	Argument bool
}

// withWordAtCursor sets Word, Argument and Colon for cursorOffset. tokenStart is the offset of the key or value.
func (c Context) withWordAtCursor(file *source.File, tokenStart, cursorOffset int) Context {
	before := file.Text[tokenStart:cursorOffset]
	rest := strings.TrimLeftFunc(file.Text[cursorOffset:], isNameRune)
	c.Word = file.Span(tokenStart+len(strings.TrimRightFunc(before, isNameRune)), len(file.Text)-len(rest))
	c.Argument = strings.Count(before, "(") > strings.Count(before, ")")
	c.Colon = strings.HasPrefix(strings.TrimLeft(rest, "\"' \t"), ":")
	return c
}

func isNameRune(r rune) bool {
	return r != utf8.RuneError && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-$", r))
}

func findLineEnd(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

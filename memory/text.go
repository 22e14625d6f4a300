package memory

import (
	"strings"

	"ccfg/core/source"
)

func trimSpace(text string) string { return strings.TrimFunc(text, source.IsSpace) }

// cutBeforeAny returns text up to the first occurrence of any of characters, or all of text.
func cutBeforeAny(text, characters string) string {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return text[:i]
	}
	return text
}

// containsWord reports whether word is in spaceSeparatedList.
func containsWord(spaceSeparatedList, word string) bool {
	for listed := range strings.SplitSeq(spaceSeparatedList, " ") {
		if listed == word {
			return true
		}
	}
	return false
}

func isTruthy(value string) bool {
	return containsWord("1 true yes on", strings.ToLower(strings.TrimSpace(value)))
}

func isFalsy(value string) bool {
	return containsWord("0 false no off", strings.ToLower(strings.TrimSpace(value)))
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func isAlphanumeric(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }

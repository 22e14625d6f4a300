package glob

import "strings"

// MatchCommand reports whether all of text matches the pattern of a permission rule, given as the literals around its
// "*" wildcards. Unlike in MatchWildcard, "/**/" also matches a single slash.
func MatchCommand(literalsAroundWildcards []string, text string) bool {
	offset, last := len(literalsAroundWildcards[0]), len(literalsAroundWildcards)-1
	if last == 0 || !strings.HasPrefix(text, literalsAroundWildcards[0]) {
		return text == literalsAroundWildcards[0]
	}
	for i := 1; i < last; i++ {
		index := strings.Index(text[offset:], literalsAroundWildcards[i])
		if index < 0 {
			return false
		}
		offset += index + len(literalsAroundWildcards[i])
		if literalsAroundWildcards[i] == "" && strings.HasSuffix(literalsAroundWildcards[i-1], "/") &&
			strings.HasPrefix(literalsAroundWildcards[i+1], "/") {
			offset--
		}
	}
	return strings.HasSuffix(text[offset:], literalsAroundWildcards[last])
}

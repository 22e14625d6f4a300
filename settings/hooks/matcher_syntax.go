package hooks

import (
	"iter"
	"slices"
	"strings"
)

// maxAlternatives limits the work for a pathological matcher.
const maxAlternatives = 64

// splitAlternatives returns the names in m, or the top-level alternatives of its regular expression.
func (m *matcher) splitAlternatives() []string {
	parts := m.names
	if m.regexp != nil {
		start := 0
		for i, token := range iterateTopLevelRegexpTokens(m.text) {
			if token == "|" {
				parts, start = append(parts, m.text[start:i]), i+1
			}
		}
		parts = append(parts, m.text[start:])
	}
	return parts[:min(len(parts), maxAlternatives)]
}

// compileAlternative returns a matcher for text, an alternative of m, with the meaning that it has in m.
func (m *matcher) compileAlternative(text string) *matcher {
	switch {
	case text == m.text:
		return m
	case m.regexp != nil:
		text = "(?:" + text + ")"
	}
	return newMatcher(text, m.set)
}

// iterateTopLevelRegexpTokens yields the offset and text of each character or escape outside groups and classes in
// pattern.
func iterateTopLevelRegexpTokens(pattern string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		depth, inClass := 0, false
		for i := 0; i < len(pattern); {
			token := pattern[i : i+1]
			if token == `\` {
				token = pattern[i:min(i+2, len(pattern))]
			}
			switch {
			case inClass || token == "[":
				inClass = token != "]"
			case token == "(" || token == "{":
				depth++
			case token == ")" || token == "}":
				depth--
			case depth == 0 && !yield(i, token):
				return
			}
			i += len(token)
		}
	}
}

// findCharInvalidInToolNames returns a character that alternative requires and that no tool name contains, or "".
func findCharInvalidInToolNames(alternative string) string {
	impossibleTokens := []string{" ", ",", ";", `"`, "'", "=", "/", ":", "&", "!", `\.`, `\(`, `\/`}
	for i, token := range iterateTopLevelRegexpTokens(alternative) {
		after := alternative[i+len(token):]
		isOptional := strings.IndexAny(after, "*?{") == 0
		if !isOptional && slices.Contains(impossibleTokens, token) {
			return token[len(token)-1:]
		}
	}
	return ""
}

package permissions

import (
	"slices"
	"strings"

	"ccfg/core/syntax/glob"
)

// commandPattern is the content of a Bash rule.
type commandPattern struct {
	form patternForm
	// text is the whole command, or the prefix.
	text string
	// segments are the literal strings between the wildcards.
	segments []string
}

type patternForm int

const (
	exactForm    patternForm = iota // npm test
	prefixForm                      // npm test:*
	wildcardForm                    // npm * --watch
)

func parseCommandPattern(content string) commandPattern {
	if prefix, found := strings.CutSuffix(content, ":*"); found {
		return commandPattern{form: prefixForm, text: collapseSpaces(prefix)}
	}
	if segments := splitAtWildcards(collapseSpaces(strings.TrimSpace(content))); len(segments) > 1 {
		return commandPattern{form: wildcardForm, text: strings.TrimSpace(content), segments: segments}
	}
	return commandPattern{text: content}
}

// splitAtWildcards splits text at each unescaped *.
func splitAtWildcards(text string) []string {
	var segments []string
	start := 0
	for i := range len(text) + 1 {
		if i == len(text) || text[i] == '*' && (i == 0 || text[i-1] != '\\') {
			segments, start = append(segments, strings.ReplaceAll(text[start:i], `\*`, "*")), i+1
		}
	}
	return segments
}

func (c commandPattern) matches(command string) bool {
	if c.form == exactForm {
		return command == c.text
	}
	command = collapseSpaces(command)
	if prefix, ok := c.getLiteralPrefix(); ok {
		rest, found := strings.CutPrefix(command, prefix)
		return found && (rest == "" || rest[0] == ' ')
	}
	return glob.MatchCommand(c.segments, command)
}

// getLiteralPrefix returns the text before a final ":*", or before a final " *" that is the only wildcard.
func (c commandPattern) getLiteralPrefix() (string, bool) {
	if len(c.segments) == 2 && c.segments[1] == "" {
		return strings.CutSuffix(c.segments[0], " ")
	}
	return c.text, c.form == prefixForm
}

// allowsTrailingArguments reports whether the pattern still matches after xargs appends arguments.
func (c commandPattern) allowsTrailingArguments() bool {
	return c.form == prefixForm || c.form == wildcardForm && c.segments[len(c.segments)-1] == ""
}

func (c commandPattern) matchesAny(commands []string) bool {
	return slices.ContainsFunc(commands, c.matches)
}

func collapseSpaces(text string) string {
	text = strings.ReplaceAll(text, "\t", " ")
	for strings.Contains(text, "  ") {
		text = strings.ReplaceAll(text, "  ", " ")
	}
	return text
}

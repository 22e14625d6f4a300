package gitignore

import (
	"regexp"
	"strings"
)

// Claude Code translates patterns to regular expressions, which is observable in two cases. An unclosed "[" extends
// into the translation of a later wildcard, so "[src/*" matches the directory "src". And a trailing "/***" matches
// the directory before it.

// maxRegexpLine limits the size of such an expression.
const maxRegexpLine = 512

// compileFallbackRegexp returns the expression for such a line, or nil. It expects directories to end in "/".
func (p *Pattern) compileFallbackRegexp(line string) *regexp.Regexp {
	needsRegexp := p.Error == UnclosedClass || p.Error == Valid && strings.HasSuffix(line, "/***")
	if p.dialect != Claude || len(line) > maxRegexpLine || !needsRegexp {
		return nil
	}
	expression, rest := "(?:^|/)", strings.ToLower(strings.TrimPrefix(line, "/"))
	if inner, anyDepth := strings.CutPrefix(rest, "**/"); anyDepth {
		expression, rest = "^(?:.*/)?", inner
	} else if p.Anchored {
		expression = "^"
	}
	for rest != "" {
		token, length := p.translateRegexpToken(rest)
		expression, rest = expression+token, rest[length:]
	}
	if expression += "/"; !p.DirOnly {
		expression += "?"
	}
	compiled, _ := regexp.Compile(expression + "$") // an invalid one matches nothing
	return compiled
}

// translateRegexpToken translates the first token of rest, and returns the number of bytes consumed.
func (p *Pattern) translateRegexpToken(rest string) (token string, length int) {
	switch {
	case strings.HasPrefix(rest, "/**/"), rest == "/**" && p.DirOnly:
		return "(?:/[^/]+)*", len("/**")
	case rest == "/**":
		return "/.+", len(rest)
	case rest == "/*":
		return "/[^/]+", len(rest)
	case len(rest) > 1 && strings.Trim(rest, "*") == "" && !p.DirOnly: // the last "*" is a separate wildcard
		return "[^/]*", len(rest) - 1
	case rest[0] == '*':
		return "[^/]*", len(rest) - len(strings.TrimLeft(rest, "*"))
	case rest[0] == '?':
		return "[^/]", 1
	case rest[0] == '[' && !strings.ContainsAny(strings.TrimSuffix(rest, "*"), "*?/]"):
		return "[]", len(rest) // closes an earlier "[", or else makes the expression invalid
	case rest[0] == '[', rest[0] == ']':
		return rest[:1], 1
	case rest[0] == '\\' && len(rest) > 1:
		return regexp.QuoteMeta(rest[1:2]), 2
	}
	return regexp.QuoteMeta(rest[:1]), 1 // copying byte by byte preserves multi-byte characters
}

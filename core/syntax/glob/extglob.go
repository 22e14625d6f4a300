package glob

import (
	"regexp"
	"strings"
	"sync"
)

// Metacharacters start a wildcard or a group in an Extglob.
const Metacharacters = "*?[{("

// MaxExtglobLength is in bytes. A longer pattern matches only as literal text.
const MaxExtglobLength = 4096

// Extglob is a pattern in the dialect of JavaScript's glob libraries, which claudeMdExcludes uses.
type Extglob struct {
	source string
	// requiredText is a substring of every match. Testing it first avoids compiling most patterns.
	requiredText string
	// compiled returns nil for a malformed pattern. Its capture group i must not match negations[i].
	compiled  func() *regexp.Regexp
	negations []*regexp.Regexp
}

// CompileExtglob parses pattern. A malformed pattern matches only its own text.
func CompileExtglob(pattern string) *Extglob {
	g := &Extglob{source: pattern}
	if extension, ok := strings.CutPrefix(pattern, "**."); ok && !strings.ContainsAny(extension, "/"+Metacharacters) {
		pattern = "**/*." + extension // this form crosses directories only as a whole pattern
	}
	beforeGroups := pattern[:strings.IndexAny(pattern+"(", "[{(")]
	isSeparator := func(r rune) bool { return strings.ContainsRune("*?/@+!", r) }
	for literal := range strings.FieldsFuncSeq(beforeGroups, isSeparator) {
		if len(literal) > len(g.requiredText) {
			g.requiredText = literal
		}
	}
	g.compiled = sync.OnceValue(func() *regexp.Regexp {
		if len(pattern) > MaxExtglobLength || !strings.ContainsAny(pattern, Metacharacters) {
			return nil
		}
		return compileAnchored(g.translatePattern(pattern))
	})
	return g
}

// compileAnchored returns nil if expression is malformed.
func compileAnchored(expression string) *regexp.Regexp {
	compiled, _ := regexp.Compile("^(?s:" + expression + ")$")
	return compiled
}

// Match reports whether all of filePath matches g.
func (g *Extglob) Match(filePath string) bool {
	if filePath == g.source {
		return true
	}
	if !strings.Contains(filePath, g.requiredText) || g.compiled() == nil || !g.compiled().MatchString(filePath) {
		return false
	}
	for i, captured := range g.compiled().FindStringSubmatch(filePath)[1:] {
		if i < len(g.negations) && g.negations[i] != nil && g.negations[i].MatchString(captured) {
			return false
		}
	}
	return true
}

// translatePattern returns the regular expression for pattern.
func (g *Extglob) translatePattern(pattern string) string {
	var out strings.Builder
	for i := 0; i < len(pattern); {
		expression, length := g.translateToken(pattern[i:], i == 0 || pattern[i-1] == '/')
		out.WriteString(expression)
		i += length
	}
	return out.String()
}

// translateToken returns the regular expression for the first token of rest, and its length in bytes.
func (g *Extglob) translateToken(rest string, startsSegment bool) (expression string, length int) {
	switch {
	case rest == "/**":
		return "(?:/.*)?", len(rest)
	case startsSegment && rest == "**":
		return ".*", len(rest)
	case startsSegment && strings.HasPrefix(rest, "**/"):
		return "(?:.*/)?", len("**/")
	}
	if expression, length := g.translateGroup(rest); length > 0 {
		return expression, length
	}
	end := strings.IndexByte(rest, ']')
	if strings.HasPrefix(rest, "[[:") && strings.HasPrefix(rest[end+1:], "]") {
		end++
	}
	switch {
	case rest[0] == '*':
		return "[^/]*", 1
	case rest[0] == '?':
		return "[^/]", 1
	case rest[0] == '[' && end > 1:
		// A class also matches itself, so that a directory named [id] needs no escaping.
		return "(?:" + regexp.QuoteMeta(rest[:end+1]) + "|" + rest[:end+1] + ")", end + 1
	}
	return regexp.QuoteMeta(rest[:1]), 1 // a multi-byte character is copied byte by byte
}

// translateGroup translates a leading {a,b}, {1..3}, (a|b) or extglob. length is 0 if rest starts with none of them.
func (g *Extglob) translateGroup(rest string) (expression string, length int) {
	operator := ""
	if len(rest) > 1 && rest[1] == '(' && strings.IndexByte("@?+*!", rest[0]) >= 0 {
		operator, rest = rest[:1], rest[1:]
	}
	alternatives, length := splitAlternatives(rest)
	if length == 0 {
		return "", 0
	}
	if rest[0] == '{' && len(alternatives) == 1 {
		if from, to, isRange := strings.Cut(alternatives[0], ".."); isRange && len(from) == 1 && len(to) == 1 {
			return "[" + regexp.QuoteMeta(min(from, to)) + "-" + regexp.QuoteMeta(max(from, to)) + "]", length
		}
		return "", 0
	}
	inner := g
	if operator == "!" {
		inner = &Extglob{}
	}
	for i, alternative := range alternatives {
		alternatives[i] = inner.translatePattern(alternative)
	}
	expression = "(?:" + strings.Join(alternatives, "|") + ")"
	if operator == "!" {
		g.negations = append(g.negations, compileAnchored(expression))
		return "([^/]*)", 1 + length
	}
	return expression + strings.TrimPrefix(operator, "@"), len(operator) + length
}

// splitAlternatives splits the brace or parenthesis group at the start of text. length is 0 if there is none.
func splitAlternatives(text string) (alternatives []string, length int) {
	kind := strings.IndexByte("{(", text[0])
	if kind < 0 {
		return nil, 0
	}
	depth, start := 0, 1
	for i := range len(text) {
		switch c := text[i]; {
		case c == '{' || c == '(':
			depth++
		case c == "})"[kind] && depth == 1:
			return append(alternatives, text[start:i]), i + 1
		case c == '}' || c == ')':
			depth--
		case c == ",|"[kind] && depth == 1:
			alternatives, start = append(alternatives, text[start:i]), i+1
		}
	}
	return nil, 0
}

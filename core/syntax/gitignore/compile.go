package gitignore

import (
	"strings"
	"unicode/utf8"
)

// Compile parses one line. Pattern.Error is set if the line can match nothing.
func Compile(line string, dialect Dialect) Pattern {
	p := Pattern{dialect: dialect}
	if strings.HasPrefix(line, "#") {
		p.Error = Comment
		return p
	}
	line, p.Negated = strings.CutPrefix(trimTrailingSpaces(line), "!")
	if dialect == Claude && p.Negated && line == "" {
		line = "*"
	}
	if line, p.DirOnly = strings.CutSuffix(line, "/"); line == "" {
		p.Error = Blank
		return p
	}
	if dialect == Claude && line == "/**" && !p.DirOnly {
		line = "/*" // this matters only in a negation, because matching a directory matches its files
	}
	p.Anchored = strings.Contains(line, "/")
	p.segments, p.Error = p.compileSegments(strings.Split(strings.TrimPrefix(line, "/"), "/"))
	if p.fallback = p.compileFallbackRegexp(line); p.fallback == nil && len(p.segments) > 0 {
		p.finalByte = p.segments[len(p.segments)-1].getRequiredLastByte()
	}
	return p
}

func (s segment) getRequiredLastByte() byte {
	if s.kind == literal {
		return lastByte(s.prefix)
	}
	return lastByte(s.suffix)
}

// trimTrailingSpaces keeps a space that is escaped.
func trimTrailingSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

func (p *Pattern) compileSegments(segmentPatterns []string) ([]segment, PatternError) {
	segments := make([]segment, 0, len(segmentPatterns)+1)
	for i, name := range segmentPatterns {
		isGlobstar := name == "**" || p.dialect == Git && len(name) > 2 && strings.Trim(name, "*") == ""
		followsLeadingGlobstar := p.dialect == Claude && i == 1 && segmentPatterns[0] == "**"
		if p.Anchored && isGlobstar && !followsLeadingGlobstar {
			segments = append(segments, segment{kind: globstar})
			continue
		}
		compiled, patternErr := compileSegment(name, p.dialect)
		if patternErr != Valid {
			return nil, patternErr
		}
		segments = append(segments, compiled)
	}
	// A trailing "**" matches a directory's contents, but not the directory. For Claude, "a/**/" also matches "a".
	if segments[len(segments)-1].kind == globstar && (p.dialect == Git || !p.DirOnly) {
		segments = append(segments, segment{kind: oneStar})
	}
	return segments, Valid
}

// compileSegment translates segmentPattern to a doublestar glob, and records the literal text that every match
// contains.
func compileSegment(segmentPattern string, dialect Dialect) (segment, PatternError) {
	if segmentPattern == "" {
		return segment{}, EmptySegment
	}
	if !strings.ContainsAny(segmentPattern, `*?[\`) {
		return segment{kind: literal, prefix: dialect.foldCase(segmentPattern)}, Valid
	}
	var glob, run strings.Builder
	var runs []string
	for segmentPattern != "" {
		wildcard, rest, patternErr := cutWildcard(segmentPattern, dialect)
		if patternErr != Valid {
			return segment{}, patternErr
		}
		if wildcard == "" {
			var character string
			character, rest = cutCharacter(segmentPattern, dialect)
			run.WriteString(character)
			glob.WriteString(escapeGlobCharacter(character))
		} else {
			runs = append(runs, run.String())
			run.Reset()
			glob.WriteString(wildcard)
		}
		segmentPattern = rest
	}
	return newSegment(glob.String(), append(runs, run.String())), Valid
}

func newSegment(glob string, literalRuns []string) segment {
	if len(literalRuns) == 1 {
		return segment{kind: literal, prefix: literalRuns[0]}
	}
	s := segment{kind: wildcards, prefix: literalRuns[0], suffix: literalRuns[len(literalRuns)-1], glob: glob}
	if len(literalRuns) == 2 && glob == s.prefix+"*"+s.suffix {
		s.kind = oneStar
	}
	for _, run := range literalRuns[1 : len(literalRuns)-1] {
		if len(run) > len(s.inner) {
			s.inner = run
		}
	}
	return s
}

// cutWildcard returns the leading wildcard of text as a glob, or "".
func cutWildcard(text string, dialect Dialect) (glob, rest string, patternErr PatternError) {
	switch {
	case text == `\`:
		return "", "", LoneBackslash
	case text[0] == '*':
		return "*", strings.TrimLeft(text, "*"), Valid
	case text[0] == '?':
		return "?", text[1:], Valid
	case text[0] == '[':
		return cutCharacterClass(text[1:], dialect)
	case text[0] == '\\' && dialect == Claude:
		return cutRegexpEscape(text)
	}
	return "", text, Valid
}

// cutRegexpEscape handles the escapes that Claude Code passes on to a regular expression.
func cutRegexpEscape(text string) (glob, rest string, patternErr PatternError) {
	if i := strings.IndexByte("dDwWsS", text[1]); i >= 0 {
		return [...]string{"[0-9]", "[!0-9]", "[0-9a-z_]", "[!0-9a-z_]", "[ \t]", "[! \t]"}[i], text[2:], Valid
	}
	if strings.IndexByte("bcfnrtv0123456789", text[1]) >= 0 {
		return "", "", ControlEscape
	}
	return "", text, Valid
}

// cutCharacter returns the first character of text, which may be escaped.
func cutCharacter(text string, dialect Dialect) (character, rest string) {
	text = strings.TrimPrefix(text, `\`)
	_, size := utf8.DecodeRuneInString(text)
	return dialect.foldCase(text[:size]), text[size:]
}

func escapeGlobCharacter(character string) string {
	if strings.ContainsAny(character, `*?[]{}\`) {
		return `\` + character
	}
	return character
}

// cutCharacterClass translates a character class. text starts after the "[".
func cutCharacterClass(text string, dialect Dialect) (glob, rest string, patternErr PatternError) {
	opening := "["
	if dialect == Git && (strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^")) {
		opening, text = "[!", text[1:]
	}
	var members strings.Builder
	start := text
	for first := dialect == Git; first || !strings.HasPrefix(text, "]"); first = false {
		if text == "" {
			return "", "", UnclosedClass
		}
		if ranges, after := cutPOSIXClass(text); dialect == Git && ranges != "" {
			members.WriteString(ranges)
			text = after
			continue
		}
		var low string
		low, text = cutCharacter(text, dialect)
		high := low
		if len(text) > 1 && text[0] == '-' && text[1] != ']' {
			high, text = cutCharacter(text[1:], dialect)
		}
		switch {
		case low < high:
			members.WriteString(`\` + low + `-\` + high)
		case low == high, dialect == Git:
			members.WriteString(`\` + low)
		}
	}
	if dialect == Claude && (strings.HasPrefix(start, "]]") || strings.Contains(strings.TrimSuffix(start, text), "]")) {
		return "", "", BracketInClass
	}
	if members.Len() == 0 {
		return "", "", EmptyClass
	}
	return opening + members.String() + "]", text[1:], Valid
}

// cutPOSIXClass translates a POSIX class such as "[:digit:]".
func cutPOSIXClass(text string) (ranges, rest string) {
	if !strings.HasPrefix(text, "[:") {
		return "", text
	}
	for _, class := range [...][2]string{
		{"alnum", "0-9A-Za-z"}, {"alpha", "A-Za-z"}, {"blank", " \t"}, {"cntrl", "\x00-\x1f\x7f"},
		{"digit", "0-9"}, {"graph", `\!-~`}, {"lower", "a-z"}, {"print", " -~"},
		{"punct", "\\!-/:-@\\[-`\\{-~"}, {"space", " \t-\r"}, {"upper", "A-Z"}, {"xdigit", "0-9A-Fa-f"},
	} {
		if rest, found := strings.CutPrefix(text[len("[:"):], class[0]+":]"); found {
			return class[1], rest
		}
	}
	return "", text
}

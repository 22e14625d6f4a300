// Package gitignore matches paths against lines in the style of .gitignore.
// Paths are relative to the base directory of the patterns, with forward slashes.
//
// Compile (compile.go) converts a line to a Pattern, which is a list of segments. List.Match matches a path.
package gitignore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Dialect is one program's interpretation of the syntax.
type Dialect int

const (
	// Git is the dialect of .gitignore files.
	Git Dialect = iota
	// Claude is for Claude Code's rules and permissions. It is case-insensitive, and [!a] matches "!" or "a".
	Claude
)

func (d Dialect) foldCase(text string) string {
	if d == Claude {
		return strings.ToLower(text)
	}
	return text
}

// PatternError is the reason why a pattern matches nothing. With UnclosedClass it may still match by accident.
type PatternError int

// The pattern errors.
const (
	Valid PatternError = iota
	Blank
	Comment
	EmptySegment
	LoneBackslash
	ControlEscape
	UnclosedClass
	EmptyClass
	BracketInClass
)

// Pattern is one compiled line.
type Pattern struct {
	// Negated patterns start with "!", and override earlier matches.
	Negated bool
	// DirOnly patterns end in "/".
	DirOnly bool
	// Anchored patterns match from the base. The others match a name at any depth.
	Anchored bool
	Error    PatternError

	// finalByte is the last byte of every matching name, or 0 if it varies.
	finalByte byte
	dialect   Dialect
	segments  []segment
	// fallback is used instead of segments for the few lines that regexp.go describes.
	fallback *regexp.Regexp
}

// segment matches one name, or as "**" any number of names.
type segment struct {
	kind segmentKind
	// prefix and suffix are the literal text around the wildcards.
	prefix, suffix string
	// inner is the longest literal text between them.
	inner string
	glob  string
}

type segmentKind int

const (
	literal segmentKind = iota
	oneStar
	wildcards
	globstar
)

func (s *segment) matches(name string) bool {
	if s.kind == literal {
		return name == s.prefix
	}
	return len(name) >= len(s.prefix)+len(s.suffix) &&
		strings.HasSuffix(name, s.suffix) && strings.HasPrefix(name, s.prefix) &&
		(s.kind != wildcards || strings.Contains(name, s.inner) && doublestar.MatchUnvalidated(s.glob, name))
}

// matches tests relativePath, but not its ancestors. relativePath is already case-folded, and baseName is its last
// segment.
func (p *Pattern) matches(relativePath, baseName string, isDir bool) bool {
	if p.fallback != nil {
		if isDir {
			relativePath += "/"
		}
		return p.fallback.MatchString(relativePath)
	}
	return (isDir || !p.DirOnly) && p.MatchesName(baseName) && (!p.Anchored || matchSegments(p.segments, relativePath))
}

// MatchesName tests one name against the last segment alone. For Claude the name must be in lower case.
func (p *Pattern) MatchesName(name string) bool {
	return len(p.segments) > 0 && p.segments[len(p.segments)-1].matches(name)
}

// matchSegments backtracks only to the latest "**", so its time is at most the product of the two lengths.
func matchSegments(segments []segment, relativePath string) bool {
	next, retry, retryAt := 0, -1, ""
	for relativePath != "" {
		name, rest, _ := strings.Cut(relativePath, "/")
		switch {
		case next < len(segments) && segments[next].kind == globstar:
			next++
			retry, retryAt = next, relativePath
		case next < len(segments) && segments[next].matches(name):
			next, relativePath = next+1, rest
		case retry < 0:
			return false
		default:
			_, retryAt, _ = strings.Cut(retryAt, "/")
			next, relativePath = retry, retryAt
		}
	}
	for next < len(segments) && segments[next].kind == globstar {
		next++
	}
	return next == len(segments)
}

// List is the lines of one file, in order and in one dialect.
type List []Pattern

// Parse compiles the text of a file. It omits the lines that match nothing.
func Parse(text string, dialect Dialect) List {
	var list List
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		// Git removes one CR, and ends a pattern at a NUL byte, which UTF-16 text has on every line.
		line, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\x00")
		if pattern := Compile(line, dialect); pattern.Error == Valid {
			list = append(list, pattern)
		}
	}
	return list
}

// LastMatchIndex returns the index of the last pattern that matches the path itself, negated or not, or -1.
// It does not test the ancestors of relativePath, so it suits one step of a directory walk.
func (l List) LastMatchIndex(relativePath string, isDir bool) int {
	return l.findLastMatchIndex(l.foldCase(relativePath), isDir)
}

func (l List) findLastMatchIndex(relative string, isDir bool) int {
	name := relative[strings.LastIndexByte(relative, '/')+1:]
	finalByte := lastByte(name)
	for i := len(l) - 1; i >= 0; i-- {
		if p := &l[i]; (p.finalByte == 0 || p.finalByte == finalByte) && p.matches(relative, name, isDir) {
			return i
		}
	}
	return -1
}

func lastByte(text string) byte {
	if text == "" {
		return 0
	}
	return text[len(text)-1]
}

// MatchingPatternIndex returns the index of the pattern that matches relativePath or one of its ancestors, or -1.
// A negation has no effect below a matched directory. A path that ends in "/" is a directory.
func (l List) MatchingPatternIndex(relativePath string) int {
	relativePath = l.foldCase(relativePath)
	for end := 0; end < len(relativePath); end++ {
		length := strings.IndexByte(relativePath[end:], '/')
		if end += length; length < 0 {
			end = len(relativePath)
		}
		if i := l.findLastMatchIndex(relativePath[:end], length >= 0); i >= 0 && !l[i].Negated {
			return i
		}
	}
	return -1
}

// MatcherForDir returns Match for the names of the files directly in dir, which is "" for the base.
// It evaluates dir only once, and returns nil if no name can match.
func (l List) MatcherForDir(dir string) func(name string) int {
	if dir != "" {
		if dirMatch := l.MatchingPatternIndex(dir + "/"); dirMatch >= 0 {
			return func(string) int { return dirMatch }
		}
	}
	if slices.ContainsFunc(l, func(p Pattern) bool { return p.fallback != nil }) {
		return func(name string) int { return l.MatchingPatternIndex(strings.TrimPrefix(dir+"/"+name, "/")) }
	}
	dir = l.foldCase(dir)
	var candidates []int
	for i := len(l) - 1; i >= 0; i-- {
		if l[i].canMatchFilesIn(dir) {
			candidates = append(candidates, i)
		}
	}
	if candidates == nil {
		return nil
	}
	return func(name string) int {
		name = l.foldCase(name)
		at := slices.IndexFunc(candidates, func(i int) bool { return l[i].MatchesName(name) })
		if at >= 0 && !l[candidates[at]].Negated {
			return candidates[at]
		}
		return -1
	}
}

// MayMatchBelow is false only if no file at any depth below dir can match.
func (l List) MayMatchBelow(dir string) bool {
	dir = l.foldCase(dir)
	for i := range l {
		if p := &l[i]; !p.Negated && !p.cannotMatchBelowDir(dir) {
			return true
		}
	}
	return false
}

func (p *Pattern) cannotMatchBelowDir(dir string) bool {
	if !p.Anchored || p.fallback != nil {
		return false
	}
	for i := 0; i < len(p.segments) && p.segments[i].kind != globstar && dir != ""; i++ {
		var name string
		if name, dir, _ = strings.Cut(dir, "/"); !p.segments[i].matches(name) {
			return true
		}
	}
	return false
}

// canMatchFilesIn reports whether MatchesName alone decides for the files in dir. If not, none of them matches.
func (p *Pattern) canMatchFilesIn(dir string) bool {
	last := len(p.segments) - 1
	return last >= 0 && !p.DirOnly && (!p.Anchored || matchSegments(p.segments[:last], dir))
}

func (l List) foldCase(relative string) string {
	if len(l) == 0 {
		return relative
	}
	return l[0].dialect.foldCase(relative)
}

// Package glob implements the pattern dialects that Claude Code uses, one per file. The gitignore dialect has its own
// package.
package glob

import "strings"

// MatchWildcard reports whether all of text matches pattern, in which "*" matches any sequence of characters.
func MatchWildcard(pattern, text string) bool {
	first, last := strings.IndexByte(pattern, '*'), strings.LastIndexByte(pattern, '*')
	if first < 0 {
		return text == pattern
	}
	rest, ok := strings.CutPrefix(text, pattern[:first])
	for literal := range strings.SplitSeq(pattern[first:last], "*") {
		if ok {
			_, rest, ok = strings.Cut(rest, literal)
		}
	}
	return ok && strings.HasSuffix(rest, pattern[last+1:])
}

package glob

import "strings"

// BraceBudget limits the total brace expansion of one "paths" value.
type BraceBudget struct{ patternCount, byteCount int }

// NewBraceBudget returns a budget with Claude Code's limits.
func NewBraceBudget() *BraceBudget { return &BraceBudget{patternCount: 1000, byteCount: 4 << 20} }

// ExpandBraces expands the braces in pattern. If that would exceed b, it returns pattern itself and leaves b unchanged.
func (b *BraceBudget) ExpandBraces(pattern string) (expanded []string, isWithinBudget bool) {
	if !strings.Contains(pattern, "{") {
		return []string{pattern}, true
	}
	byteCount := 0
	for pending := []string{pattern}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		before, alternatives, after := CutBraces(next)
		if alternatives == nil {
			expanded = append(expanded, next)
		}
		byteCount += len(next) * len(alternatives)
		if len(expanded)+len(pending)+len(alternatives) > b.patternCount || byteCount > b.byteCount {
			return []string{pattern}, false
		}
		for i := len(alternatives) - 1; i >= 0; i-- {
			pending = append(pending, before+strings.TrimSpace(alternatives[i])+after)
		}
	}
	b.patternCount -= len(expanded)
	b.byteCount -= byteCount
	return expanded, true
}

// CutBraces splits pattern around its first brace group. alternatives is nil if that group is unclosed or empty.
func CutBraces(pattern string) (before string, alternatives []string, after string) {
	before, rest, _ := strings.Cut(pattern, "{")
	start, depth := 0, 0
	for i := range len(rest) {
		switch {
		case rest[i] == '{':
			depth++
		case rest[i] == ',' && depth == 0:
			alternatives, start = append(alternatives, rest[start:i]), i+1
		case rest[i] == '}' && depth > 0:
			depth--
		case rest[i] == '}' && i == 0:
			return pattern, nil, ""
		case rest[i] == '}':
			return before, append(alternatives, rest[start:i]), rest[i+1:]
		}
	}
	return pattern, nil, ""
}

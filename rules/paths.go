package rules

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
	"ccfg/core/syntax/gitignore"
	"ccfg/core/syntax/glob"
)

// Pattern is one pattern of a "paths" value, after splitting and brace expansion.
type Pattern struct {
	// Text includes any trailing "/**", which Claude Code removes before matching.
	Text string
	// At is the source text that the pattern was expanded from.
	At source.Span
}

// Paths is the condition under which a rule or skill loads. A nil Paths is unconditional.
type Paths struct {
	Patterns []*Pattern
	At       source.Span

	// compiled has one element for each of Patterns.
	compiled gitignore.List
	// items are the values under the key, and entries are the comma-separated parts of the string items.
	items   []*document.Value
	entries []*patternEntry
}

// patternEntry is one comma-separated part of a string item, before brace expansion.
type patternEntry struct {
	text string
	at   source.Span
	item *document.Value
	// The entry expands to Patterns[firstPattern:endPattern].
	firstPattern, endPattern int
	exceedsBudget            bool
}

// ParsePaths returns the "paths" condition in the frontmatter of file, or nil. The result is cached.
func ParsePaths(file *source.File) *Paths {
	return source.ComputeOnce(file, func(file *source.File) *Paths {
		if paths := parsePathsValue(frontmatter.Read(file).Fields.Get("paths")); paths.restrictsRuleLoading() {
			return paths
		}
		return nil
	})
}

// restrictsRuleLoading reports whether p has any pattern other than "**".
func (p *Paths) restrictsRuleLoading() bool {
	return p != nil && slices.ContainsFunc(p.Patterns, func(pattern *Pattern) bool {
		return pattern.formatGitignoreLine() != "**"
	})
}

func parsePathsValue(value *document.Value) *Paths {
	if value == nil {
		return nil
	}
	p := &Paths{At: value.Span, items: flattenList(value)}
	budget := glob.NewBraceBudget()
	for _, item := range p.items {
		for _, e := range splitCommaSeparatedPatterns(item) {
			p.addEntry(e, budget)
		}
	}
	return p
}

func (p *Paths) addEntry(e *patternEntry, budget *glob.BraceBudget) {
	texts, isWithinBudget := budget.ExpandBraces(e.text)
	e.firstPattern, e.exceedsBudget = len(p.Patterns), !isWithinBudget
	for _, text := range texts {
		if pattern := (&Pattern{Text: text, At: e.at}); pattern.formatGitignoreLine() != "" {
			p.Patterns = append(p.Patterns, pattern)
			p.compiled = append(p.compiled, compileGitignoreLine(pattern.formatGitignoreLine()))
		}
	}
	e.endPattern = len(p.Patterns)
	p.entries = append(p.entries, e)
}

// listPatterns returns the patterns that e expands to.
func (p *Paths) listPatterns(e *patternEntry) []*Pattern {
	return p.Patterns[e.firstPattern:e.endPattern]
}

func (e *patternEntry) isNegation() bool { return e.text[0] == '!' }

// formatGitignoreLine returns the gitignore line that Claude Code converts the pattern to.
func (p *Pattern) formatGitignoreLine() string { return strings.TrimSuffix(p.Text, "/**") }

func compileGitignoreLine(line string) gitignore.Pattern {
	return gitignore.Compile(line, gitignore.Claude)
}

// flattenList returns the leaves of nested lists, or value itself if it is not a list.
func flattenList(value *document.Value) (items []*document.Value) {
	if !value.Is(document.List) {
		return []*document.Value{value}
	}
	for _, item := range value.Items {
		items = append(items, flattenList(item)...)
	}
	return items
}

// splitCommaSeparatedPatterns returns the entries of value, or nil if it is not a string.
func splitCommaSeparatedPatterns(value *document.Value) (entries []*patternEntry) {
	rest := value.Span
	for _, text := range frontmatter.SplitCommasOutsideBraces(value.Str()) {
		at := rest.NarrowTo(text)
		if at.Text() == text {
			rest.Start = at.End
		} else { // the text is escaped in the source, so later entries cannot be located either
			at, rest = value.Span, rest.EmptyAtEnd()
		}
		entries = append(entries, &patternEntry{text: text, at: at, item: value})
	}
	return entries
}

// FindMatchingPattern returns the pattern that selects the file at relativePath, which is relative to the base
// directory, or nil.
func (p *Paths) FindMatchingPattern(relativePath string) *Pattern {
	// Claude Code treats any path that starts with ".." as outside the base directory.
	if p == nil || strings.HasPrefix(relativePath, "..") {
		return nil
	}
	return p.getPatternAtIndex(p.compiled.MatchingPatternIndex(relativePath))
}

// getPatternAtIndex returns Patterns[index], or nil if index is -1, which means that no pattern matches.
func (p *Paths) getPatternAtIndex(index int) *Pattern {
	if index < 0 {
		return nil
	}
	return p.Patterns[index]
}

// MayMatchBelow returns false only if no file in or below dir can match.
func (p *Paths) MayMatchBelow(dir string) bool { return p.compiled.MayMatchBelow(dir) }

// MatcherForDir returns Match for the names of the files directly in dir, which is "" for the base directory.
// It returns nil if no name can match.
func (p *Paths) MatcherForDir(dir string) func(name string) *Pattern {
	if dir == "" || strings.HasPrefix(dir, "..") {
		return func(name string) *Pattern { return p.FindMatchingPattern(path.Join(dir, name)) }
	}
	if match := p.compiled.MatcherForDir(dir); match != nil {
		return func(name string) *Pattern { return p.getPatternAtIndex(match(name)) }
	}
	return nil
}

package rules

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/frontmatter"
	"ccfg/core/source"
)

const quoteCharacters = "\"'`“”‘’"

// diagnoseYAMLSyntaxInPattern finds an entry that contains what was intended as YAML syntax: brackets, dashes, quotes
// or a comment. valueSpan covers the whole "paths" value.
func diagnoseYAMLSyntaxInPattern(e *patternEntry, valueSpan source.Span) *diagnosis {
	d := &diagnosis{category: misread, at: e.item.Span, pattern: strings.Join(strings.Fields(e.text), " "), fixable: e}
	switch value := strings.TrimSpace(e.item.Text); {
	case isFlowList(value):
		d.reason, d.pattern = flowListAsText, value
	case strings.Contains(e.text, " #"):
		d.reason = commentInPattern
	case strings.Trim(e.text, quoteCharacters) != e.text:
		d.reason = quotesInPattern
	case strings.HasPrefix(e.text, "- "),
		e.text[0] == '-' && e.item.Span == valueSpan && strings.TrimSpace(getLineTextBefore(valueSpan)) == "":
		d.reason = dashInPattern
	case len(splitGlobs(e.text)) > 1:
		d.reason = missingComma
	default:
		return nil
	}
	return d
}

// isFlowList distinguishes "[a/*, b/*]" from a pattern that starts with a character class, such as "[id]/[slug]".
func isFlowList(value string) bool {
	if strings.HasPrefix(value, `["`) || strings.HasPrefix(value, "['") {
		return true
	}
	value, _, _ = strings.Cut(value, " #")
	firstGroup, _, _ := strings.Cut(value, "]")
	return strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") && strings.ContainsAny(firstGroup, "*/,")
}

// splitGlobs splits text at line breaks, and at spaces and semicolons that separate patterns rather than words.
func splitGlobs(text string) (globs []string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n;", r) }
	for line := range strings.Lines(text) {
		words := strings.FieldsFunc(strings.ReplaceAll(line, ", ", ","), isSeparator)
		words = slices.DeleteFunc(words, func(word string) bool { return word == "-" })
		last := len(words) - 1
		if last > 0 &&
			(slices.ContainsFunc(words[:last], isPartialFileName) || !strings.ContainsAny(words[last], "*/.")) {
			words = []string{strings.TrimPrefix(strings.TrimSpace(line), "- ")}
		}
		globs = append(globs, words...)
	}
	return globs
}

// isPartialFileName reports whether word looks like the start of a file name with spaces, not like a complete pattern.
func isPartialFileName(word string) bool {
	word = strings.Trim(word, quoteCharacters)
	isDir := strings.HasSuffix(word, "/*") || strings.HasSuffix(word, "/**") || strings.HasSuffix(word, "/")
	hasOpenBrace := strings.Count(word, "{") != strings.Count(word, "}")
	return !isDir && (len(path.Ext(word)) < 2 || !strings.ContainsAny(word, "*/") || hasOpenBrace)
}

// recoverIntendedPatterns extracts the patterns and any trailing comment from a misread value.
func recoverIntendedPatterns(value string) (patterns []string, comment string) {
	if i := strings.Index(value, " #"); i >= 0 {
		value, comment = value[:i], value[i:]
	}
	if value = strings.TrimSpace(value); isFlowList(value) {
		value = strings.TrimSuffix(value[1:], "]")
	}
	for _, text := range frontmatter.SplitCommasOutsideBraces(value) {
		for _, glob := range splitGlobs(text) {
			patterns = append(patterns, strings.Trim(strings.TrimPrefix(glob, "-"), quoteCharacters))
		}
	}
	return patterns, strings.TrimRight(comment, "\n")
}

// getLineTextBefore returns the text between the start of the line and span.
func getLineTextBefore(span source.Span) string {
	return span.File.Text[min(span.File.LineSpan(span.Line()).Start, span.Start):span.Start]
}

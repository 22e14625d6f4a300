package rules

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

// maxChainedFixes is the number of consecutive fixes that fixMatchesIntendedFiles simulates.
const maxChainedFixes = 32

// dropFixIfPatternsMissFiles removes a fix that would scope the rule with broken patterns. Always loading is the
// smaller error.
func (r *Rule) dropFixIfPatternsMissFiles(finding check.Finding) check.Finding {
	if finding.Fix != nil && !r.fixMatchesIntendedFiles(finding.Fix) {
		finding.Fix = nil
	}
	return finding
}

// fixMatchesIntendedFiles simulates fix and its follow-up fixes, and reports whether the patterns then miss no intended
// file.
func (r *Rule) fixMatchesIntendedFiles(fix *check.Fix) bool {
	file := r.Source
	for i := 0; fix != nil && i < maxChainedFixes; i++ {
		file = source.NewFile(file.Path, []byte(check.ApplyEdits(file, fix.Edits)))
		if problem := frontmatter.Read(file).FindProblemThatDiscardsKeys(); problem != nil {
			fix = problem.Fix
			continue
		}
		paths := ParsePaths(file)
		if paths == nil {
			return true
		}
		diagnoses := paths.diagnoseEntries(r.dir)
		first := slices.IndexFunc(diagnoses, (*diagnosis).missesIntendedFiles)
		if first < 0 {
			return true
		}
		fix = diagnoses[first].newFix(paths.At)
	}
	return false
}

func (d *diagnosis) missesIntendedFiles() bool {
	if d.reason == noMatchingFile { // "*.sql" is for future files, but the directory of "old/**" was probably moved
		return d.disablesRule && strings.Contains(strings.TrimPrefix(d.at.Text(), "**/"), "/")
	}
	return d.category != ineffectiveNegation && d.category != unanchored && !d.isUnmatchableNegation()
}

func (d *diagnosis) isUnmatchableNegation() bool {
	return d.category == unmatchable && strings.HasPrefix(d.pattern, "!")
}

// newFix returns the fix for d, or nil. valueSpan covers the whole "paths" value.
func (d *diagnosis) newFix(valueSpan source.Span) *check.Fix {
	switch {
	case d.reason == negationAsTag:
		return check.NewReplaceFix("quote the negation", d.at, document.QuoteYAML(d.pattern))
	case d.fixable == nil:
		return nil
	case d.category == misread:
		return newStringToYAMLListFix(d.fixable.item, valueSpan)
	}
	return d.fixable.newRewriteFix(d.replacement)
}

// newRewriteFix replaces e with pattern. It returns nil if e cannot be located in its YAML scalar.
func (e *patternEntry) newRewriteFix(pattern string) *check.Fix {
	const label = "rewrite the pattern"
	switch raw := e.item.Span.Text(); {
	case e.at.Text() == e.text && canInsertVerbatim(raw, pattern):
		return check.NewReplaceFix(label, e.at, pattern)
	case !strings.Contains(raw, "\n") && raw[0] != '&' && strings.Count(e.item.Text, e.text) == 1:
		rewritten := strings.Replace(e.item.Text, e.text, pattern, 1)
		return check.NewReplaceFix(label, e.item.Span, document.QuoteYAML(rewritten))
	}
	return nil
}

// canInsertVerbatim reports whether text needs no more quoting than rawScalar has.
func canInsertVerbatim(rawScalar, text string) bool {
	switch rawScalar[0] {
	case '"':
		return !strings.ContainsAny(text, `"\`)
	case '\'':
		return !strings.Contains(text, "'")
	case '|', '>':
		return true
	}
	return !strings.ContainsAny(text, "{}[],:#") && !strings.ContainsAny(text[:1], "*!&@%`\"'")
}

// newStringToYAMLListFix rewrites the misread string item as list items. It returns nil if the intended patterns are
// ambiguous.
func newStringToYAMLListFix(item *document.Value, valueSpan source.Span) *check.Fix {
	patterns, comment := recoverIntendedPatterns(item.Text)
	at, newline, indent := item.Span, valueSpan.File.LineEnding(), getLineTextBefore(item.Span)
	isAmbiguous := slices.ContainsFunc(patterns, func(pattern string) bool {
		return pattern == "" || pattern[0] == '#' || strings.ContainsAny(pattern, quoteCharacters)
	})
	if len(patterns) == 0 || isAmbiguous || strings.Contains(comment, "\n") || at.Text()[0] == '&' {
		return nil
	}
	prefix, separator := "", newline+indent
	switch throughKey := strings.TrimRight(at.File.Text[:at.Start], " \t\r\n"); {
	case at == valueSpan && strings.HasSuffix(throughKey, "\npaths:"):
		at.Start, prefix, separator = len(throughKey), newline+"  - ", newline+"  - "
	case strings.TrimSpace(indent) == "-":
	case at != valueSpan && comment == "":
		separator = ", "
	default:
		return nil
	}
	list := strings.Join(sliceutil.Map(patterns, document.QuoteYAML), separator)
	return check.NewReplaceFix("write the patterns as a list", at, prefix+list+comment)
}

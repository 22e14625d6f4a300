package rules

// This file diagnoses patterns that are valid but select other files than the intended ones.

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/syntax/gitignore"
)

// maxComparisons is the number of (file, pattern) pairs that are tested for one negation.
const maxComparisons = 20_000

func isNotNegated(pattern gitignore.Pattern) bool { return !pattern.Negated }

func (a analyzer) diagnoseBrackets(e *patternEntry) *diagnosis {
	switch {
	case !strings.Contains(e.text, "[") || strings.Contains(e.text, `\`):
		return nil
	case strings.Contains(e.text, "[!") || strings.Contains(e.text, "[^"):
		return e.newDiagnosis(misreadBrackets, negatedClass)
	case a.dir == nil:
		return nil
	}
	for _, pattern := range a.listPatterns(e) {
		if file := a.dir.findFirstMatch(escapeBrackets(pattern.formatGitignoreLine())); file != "" {
			d := e.newDiagnosis(misreadBrackets, unescapedBrackets)
			d.file, d.replacement, d.fixable = a.dir.prefix+file, escapeBrackets(e.text), e
			return d
		}
	}
	return nil
}

func escapeBrackets(pattern string) string {
	return strings.ReplaceAll(strings.ReplaceAll(pattern, "[", `\[`), "]", `\]`)
}

// diagnoseGlobstar finds "src/**.ts". Without a slash, "**.ts" matches at any depth, as "*.ts" does.
func diagnoseGlobstar(e *patternEntry) *diagnosis {
	before, after, _ := strings.Cut(e.text, "/**")
	if after == "" || strings.ContainsAny(after[:1], "/*{") || strings.HasSuffix(before, "**") {
		return nil
	}
	d := e.newDiagnosis(partialGlobstar, globstarInName)
	d.replacement = before + "/**/*" + after
	return d
}

// diagnoseNegation returns the reason why the negation e does not exclude its files, or nil.
func (a analyzer) diagnoseNegation(e *patternEntry) *diagnosis {
	if !slices.ContainsFunc(a.compiled, isNotNegated) {
		return nil
	}
	positives := gitignore.List(sliceutil.Filter(a.compiled[:e.firstPattern], isNotNegated))
	if len(positives) == 0 {
		return e.newDiagnosis(ineffectiveNegation, negationFirst)
	}
	d := e.newDiagnosis(ineffectiveNegation, negationUnused)
	isEffective, comparisons := false, 0
	for _, negation := range a.listPatterns(e) {
		for file := range a.dir.findMatches(negation.formatGitignoreLine()) {
			if comparisons += len(a.compiled); comparisons > maxComparisons {
				return nil
			}
			switch deciding := a.compiled.MatchingPatternIndex(file); {
			case deciding < 0:
				isEffective = isEffective || positives.MatchingPatternIndex(file) >= 0
			case deciding < e.firstPattern:
				d.pattern, d.related, d.file = negation.Text, a.Patterns[deciding].Text, a.dir.prefix+file
				d.reason, d.replacement = explainIneffectiveNegation(negation, a.Patterns[deciding], file)
				return d
			case positives.MatchingPatternIndex(file) < 0:
				d.reason, d.related, d.file = negationOverridden, a.Patterns[deciding].Text, a.dir.prefix+file
				if strings.HasSuffix(d.related, path.Base(file)) {
					return nil
				}
				return d
			default:
				isEffective = true // a later pattern includes the file again on purpose
			}
		}
	}
	if isEffective || a.dir.mayMatchUnlistedFiles(a.listPatterns(e)) {
		return nil
	}
	d.isLikelyHarmless = true
	return d
}

// explainIneffectiveNegation returns why earlier still matches stillMatchedPath although negation covers it, and a
// replacement pattern.
func explainIneffectiveNegation(negation, earlierPattern *Pattern, stillMatchedPath string) (reason, string) {
	if (gitignore.List{compileGitignoreLine(negation.formatGitignoreLine())}).LastMatchIndex(stillMatchedPath,
		false) >= 0 {
		return negationInMatchedDir, path.Join(getLiteralDirPrefix(earlierPattern.formatGitignoreLine()), "**/*.*")
	}
	return negationOfDirOnly, strings.TrimSuffix(negation.formatGitignoreLine(), "/") + "/**/*"
}

// diagnoseUnanchored finds an "api/**" that is intended for a top-level directory and also matches a nested one.
func (a analyzer) diagnoseUnanchored(e *patternEntry) *diagnosis {
	name, isDir := strings.CutSuffix(e.text, "/**")
	if !isDir || strings.ContainsAny(name, "/{"+wildcards) || a.dir.findFirstMatch("/"+name+"/") == "" {
		return nil
	}
	file := a.dir.findFileInNestedDirNamed(name)
	if file == "" {
		return nil
	}
	d := e.newDiagnosis(unanchored, matchesAtAnyDepth)
	d.related, d.file, d.replacement = name, a.dir.prefix+file, "/"+e.text
	return d
}

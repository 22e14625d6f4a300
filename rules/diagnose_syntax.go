package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"ccfg/core/syntax/gitignore"
	"ccfg/core/syntax/glob"
)

// diagnoseSyntax returns the reason why e cannot match any file, or nil.
func (a analyzer) diagnoseSyntax(e *patternEntry) *diagnosis {
	body := strings.TrimPrefix(e.text, "!")
	negation := strings.TrimSuffix(e.text, body)
	switch {
	case e.exceedsBudget:
		return e.newDiagnosis(unmatchable, exceedsBraceBudget)
	case e.endsAtEscapedComma():
		return e.newDiagnosis(unmatchable, escapedComma)
	case a.dir != nil && a.dir.isSystemPath(body):
		return e.newDiagnosis(unmatchable, absolutePath)
	}
	if r, replacement := findSyntaxError(body); r != noReason {
		d := e.newDiagnosis(unmatchable, r)
		d.replacement = replacement
		if valid := suggestValidPattern(replacement); valid != "" {
			d.replacement, d.fixable = negation+valid, e
		}
		return d
	}
	for _, pattern := range a.listPatterns(e) {
		if r, replacement := findSyntaxError(strings.TrimPrefix(pattern.Text, "!")); r != noReason {
			d := e.newDiagnosis(unmatchable, r)
			d.pattern, d.replacement = pattern.Text, replacement
			return d
		}
	}
	return nil
}

func (e *patternEntry) endsAtEscapedComma() bool {
	return strings.HasSuffix(e.text, `\`) && strings.Contains(e.item.Text, e.text+",") &&
		!strings.Contains(e.item.Text, e.text+", ")
}

// suggestValidPattern applies replacements to pattern until it has no syntax error. It returns "" if that fails.
func suggestValidPattern(pattern string) string {
	for range 8 {
		r, replacement := findSyntaxError(pattern)
		if r == noReason {
			return pattern
		}
		pattern = replacement
	}
	return ""
}

// findSyntaxError returns the first error in pattern, which has no leading "!". Like the functions that it calls,
// it also returns the intended pattern if that is unambiguous.
func findSyntaxError(pattern string) (r reason, replacement string) {
	for _, find := range []func(string) (reason, string){findUnsupportedSyntaxAndFix, findPrefixErrorAndFix,
		findSegmentErrorAndFix} {
		if r, replacement = find(pattern); r != noReason {
			return r, replacement
		}
	}
	return cmp.Or(findBraceError(pattern), findCharacterClassError(pattern)), ""
}

func findUnsupportedSyntaxAndFix(pattern string) (reason, string) {
	isAnchored := strings.HasPrefix(pattern, "^") || strings.HasSuffix(pattern, "$")
	if isAnchored || strings.Contains(pattern, `.*\.`) || strings.Contains(pattern, `.+\.`) {
		return regexpSyntax, ""
	}
	before, rest, _ := strings.Cut(pattern, "(")
	inside, after, isClosed := strings.Cut(rest, ")")
	split := max(len(before)-1, 0)
	prefix, operator := before[:split], before[split:]
	alternatives := strings.ReplaceAll(inside, "|", ",")
	switch hasAlternatives := isClosed && alternatives != inside; {
	case isClosed && operator == "!":
		return extglobNegation, ""
	case isClosed && operator == "?":
		return extglobSyntax, prefix + "{," + alternatives + "}" + after
	case hasAlternatives && (operator == "@" || operator == "+"):
		return extglobSyntax, prefix + "{" + alternatives + "}" + after
	case hasAlternatives && operator != "*":
		return extglobSyntax, before + "{" + alternatives + "}" + after
	case strings.Contains(pattern, "|"):
		return pipeAlternatives, ""
	}
	return noReason, ""
}

func findPrefixErrorAndFix(pattern string) (reason, string) {
	switch {
	case strings.HasPrefix(pattern, "./") && pattern != "./" && pattern != "./**":
		return leadingDotSlash, pattern[1:]
	case strings.HasPrefix(pattern, " "):
		return spaceAfterNegation, strings.TrimLeft(pattern, " ")
	case strings.HasPrefix(pattern, "#"):
		return leadingHash, ""
	case strings.HasPrefix(pattern, "~/"):
		return leadingTilde, ""
	case len(pattern) > 2 && pattern[0] == '$' &&
		(pattern[1] == '{' || unicode.IsUpper(rune(pattern[1])) && unicode.IsUpper(rune(pattern[2]))):
		return leadingVariable, ""
	case isAbsolute(pattern):
		return absolutePath, ""
	}
	return noReason, ""
}

func isAbsolute(pattern string) bool {
	hasHomePrefix := strings.HasPrefix(pattern, "/Users/") || strings.HasPrefix(pattern, "/home/")
	isInHome := hasHomePrefix && strings.Count(getLiteralDirPrefix(pattern), "/") >= 2
	hasDrive := len(pattern) > 2 && (pattern[1:3] == ":/" || pattern[1:3] == `:\`)
	return isInHome || hasDrive || strings.HasPrefix(pattern, "//")
}

// isSystemPath reports whether pattern points into a subdirectory of a system directory that the project lacks.
func (b *baseDir) isSystemPath(pattern string) bool {
	top, _, hasSubdir := strings.Cut(getLiteralDirPrefix(pattern), "/")
	return strings.HasPrefix(pattern, "/") && hasSubdir &&
		slices.Contains([]string{"workspace", "workspaces", "root", "mnt", "opt", "srv", "Volumes"}, top) &&
		!b.repo.Exists(path.Join(b.base, top))
}

func findSegmentErrorAndFix(pattern string) (reason, string) {
	slashed, hasSeparator := replaceBackslashes(pattern)
	switch wrapped := "/" + pattern + "/"; {
	case hasSeparator:
		return backslashSeparator, slashed
	case strings.Contains(wrapped, "/../"):
		return parentSegment, ""
	case strings.Contains(pattern, "/./"):
		return innerDotSegment, strings.ReplaceAll(pattern, "/./", "/")
	case strings.Contains(wrapped, "/./"):
		return outerDotSegment, ""
	case strings.Contains(pattern, "//"):
		return doubleSlash, strings.ReplaceAll(pattern, "//", "/")
	}
	return noReason, ""
}

// replaceBackslashes converts the backslashes that escape nothing to "/".
// hasSeparator reports whether one of them is clearly a directory separator.
func replaceBackslashes(pattern string) (slashed string, hasSeparator bool) {
	result := []byte(pattern)
	for i, c := range result {
		next := pattern[i+1 : min(i+2, len(pattern))]
		if c == '\\' && !strings.ContainsAny(next, "[]()#! ") {
			result[i] = '/'
			hasSeparator = hasSeparator || next == "" || strings.ContainsAny(next, "*{") ||
				unicode.IsLetter(rune(next[0])) || unicode.IsDigit(rune(next[0]))
		}
	}
	return string(result), hasSeparator
}

func findBraceError(pattern string) reason {
	if strings.Count(pattern, "{") > strings.Count(pattern, "}") {
		return unclosedBrace
	}
	for _, choices, after := glob.CutBraces(pattern); choices != nil; _, choices, after = glob.CutBraces(after) {
		if from, to, _ := strings.Cut(choices[0], ".."); len(choices) == 1 && isBraceRangeBound(from) &&
			isBraceRangeBound(to) {
			return braceRange
		}
	}
	return noReason
}

func isBraceRangeBound(text string) bool {
	return len(text) == 1 || text != "" && strings.Trim(text, "0123456789") == ""
}

func findCharacterClassError(pattern string) reason {
	if strings.Contains(pattern, "[[:") {
		return posixClass
	}
	switch compileGitignoreLine(pattern).Error {
	case gitignore.UnclosedClass:
		return unclosedClass
	case gitignore.BracketInClass:
		return bracketInClass
	case gitignore.EmptyClass:
		return emptyClass
	}
	return noReason
}

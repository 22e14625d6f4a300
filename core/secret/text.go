package secret

import (
	"iter"
	"slices"
	"strings"

	"ccfg/core/source"
)

// FindInFile returns the secrets in a Markdown file, a script or any other text file. Unlike a configuration value,
// such a file contains code and plain text, so a labelled value must also be a literal.
func FindInFile(file *source.File) []Match {
	return dropRedactOnlyMatches(append(findSecretsOfKnownFormat(file.Text), findSecretsAfterKeywords(file.Text)...))
}

// findSecretsAfterKeywords returns the literal secrets that a keyword introduces.
func findSecretsAfterKeywords(text string) (matches []Match) {
	for start, end := range iterateKeywordLineRanges(text) {
		section := text[start:end]
		if !hasSecretLikeWord(section) {
			continue
		}
		found := slices.Concat(findSecretsByKeyName(section), findURLCredentials(section), findLabelledSecrets(section))
		for _, match := range found {
			match.Start, match.End = start+match.Start, start+match.End
			if !match.redactOnly && isLiteralRatherThanCode(text[match.Start:match.End]) &&
				!isInExampleOrTestContext(text, match) {
				matches = append(matches, match)
			}
		}
	}
	return matches
}

// iterateKeywordLineRanges yields the range of each line that has a keyword, extended over the lines that continue it.
func iterateKeywordLineRanges(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for end := 0; ; {
			offset := keywords().findFirstKeywordOffset(text[end:])
			if offset < 0 {
				return
			}
			start := end + strings.LastIndexByte(text[end:end+offset], '\n') + 1
			previousEnd := end
			end = start
			// A table row needs its header.
			for start > previousEnd && endsWithTableRow(text[previousEnd:start-1]) {
				start = previousEnd + strings.LastIndexByte(text[previousEnd:start-1], '\n') + 1
			}
			for line := range strings.Lines(text[end:]) {
				if end += len(line); !mayContinueOnNextLine(strings.TrimSpace(line)) {
					break
				}
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// hasSecretLikeWord is a fast test that fails for most text. It requires the label of a passphrase, or a word of at
// least eight bytes that mixes letters with digits or often changes case.
func hasSecretLikeWord(text string) bool {
	for i := 0; i < len(text); i++ {
		start, classes := i, charClass(0)
		for ; i < len(text) && text[i] > ' '; i++ {
			classes |= getCharClass(text[i])
		}
		word := text[start:i]
		if len(word) >= 8 &&
			(classes&digit != 0 && classes&letter != 0 ||
				classes&letter == letter && countCharClassChanges(word) >= 4) {
			return true
		}
	}
	return containsAny(text, "assw", "ASS", "hrase", "HRASE", "nemonic", "NEMONIC")
}

// mayContinueOnNextLine reports whether the value for a name on a trimmed line may be on the next line.
func mayContinueOnNextLine(line string) bool {
	return isBlankOrFence(line) || hasAnyPrefix(line, "#", "- name:") || strings.Contains(line, "|") ||
		strings.IndexByte(`\,:>-=(*`, line[len(line)-1]) >= 0
}

func endsWithTableRow(text string) bool {
	return strings.HasSuffix(strings.TrimRight(text, " \t\r"), "|")
}

func isBlankOrFence(line string) bool { return line == "" || hasAnyPrefix(line, "```", "~~~") }

// isInExampleOrTestContext reports whether a value is truncated, is introduced as an example, is part of the URL of a
// public image, or belongs to a unit test.
func isInExampleOrTestContext(text string, match Match) bool {
	before := strings.ToLower(text[max(0, match.Start-24):match.Start])
	if hasAnySuffix(strings.TrimRight(before, " ,:`\"'*("), "e.g.", "for example", "such as", " like") ||
		containsAny(before, "?alt=media", ".svg?token=", ".png?token=") ||
		strings.HasPrefix(text[match.End:], "...") || isInExampleResponse(text[:match.Start]) {
		return true
	}
	if hasAnySuffix(before, `) == '`, `) == "`) {
		return true
	}
	const contextLength = 600
	context := text[max(0, match.Start-contextLength):min(len(text), match.End+contextLength)]
	return match.Kind == rolePassword.describe() && hasAnySuffix(before, "'", `"`) &&
		containsAny(context, "expect(", "\nit('", " it('", "it.each(", "def test_")
}

// isInExampleResponse reports whether precedingText ends inside a code block that API documentation titles "Example
// response".
func isInExampleResponse(precedingText string) bool {
	const maxBlockLength, maxTitleLength = 8 << 10, 40
	precedingText = precedingText[max(0, len(precedingText)-maxBlockLength):]
	fence := strings.LastIndex(precedingText, "```")
	return fence >= 0 && containsAny(strings.ToLower(precedingText[max(0, fence-maxTitleLength):fence]),
		"example response", "sample response")
}

// isLiteralRatherThanCode distinguishes a secret from an expression, an identifier or a regular expression in its
// position.
func isLiteralRatherThanCode(value string) bool {
	switch {
	case containsAny(value, `\d`, `\s`, `\S`, `\w`, `\n`, "[a-z", "[A-Z", "[0-9", "a-zA-Z"),
		containsAny(value, "](", "</", "=>", "->", "::", "..", ").", "cipher}", "}{", "encoded"),
		strings.Count(value, ":") > 1 && collectCharClasses(value)&upper == 0,
		isPath(strings.TrimPrefix(value, "@")), strings.ContainsFunc(value, isWideRune),
		value[0] == '$' && skipCharClass(value, 1, upper|dash) > 4:
		return false
	case strings.ContainsAny(value, "()[]{}<>,"):
		return collectCharClasses(value)&(lower|digit) == lower|digit && 3*countCharClassChanges(value) >= len(value) &&
			!slices.ContainsFunc(splitNameIntoWords(value), isCommonCodeIdentifier)
	}
	isIdentifier := hasOnlyCharClasses(value, alnum|dash|dot) &&
		(strings.ContainsAny(value, "._") || getCharClass(value[0]) == lower)
	return !isIdentifier || len(value) >= 16 && hasFrequentCharClassChanges(value) ||
		!slices.ContainsFunc(splitNameIntoWords(value), isCommonCodeIdentifier)
}

// isWideRune reports whether r is CJK text, an emoji or typographic punctuation, none of which occur in a secret.
func isWideRune(r rune) bool { return r >= 0x2000 }

// hasFrequentCharClassChanges reports whether a value changes its character class too often to consist of words.
func hasFrequentCharClassChanges(value string) bool {
	changes := countCharClassChanges(value)
	return len(value) >= 12 && 3*changes >= len(value) || len(value) >= 20 && 5*changes >= len(value)
}

func isCommonCodeIdentifier(word string) bool {
	switch word {
	case "self", "this", "config", "settings", "args", "req", "request", "body", "data", "env", "var", "params", "base",
		"hashed", "encoded", "encrypted", "result", "response", "options", "secrets", "secret", "token", "key", "aws",
		"buffer", "bytes":
		return true
	}
	return isSecretMetadataSuffix(word) || isCredentialWord(word)
}

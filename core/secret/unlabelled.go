package secret

import (
	"iter"
	"strings"
)

// findUnlabelledSecrets finds words that look like a password or a key. They are often ids, so they are only redacted.
func findUnlabelledSecrets(text string) (matches []Match) {
	for start, end := range iterateDigitWordRanges(text) {
		if end-start < 8 {
			continue
		}
		if !isStrongPassword(text[start:end]) {
			start += strings.LastIndexAny(text[start:end], ":=") + 1
		}
		word := text[start:end]
		i := strings.LastIndexAny(word, "_-")
		if word != "" && word[0] != '-' && hasOnlyCharClasses(word, alnum|dash) && len(word)-i > minTokenLength {
			word = word[i+1:] // the body of a key with an unknown prefix
		}
		isHexKey := (len(word) == 32 || len(word) == 48 || len(word) == 64) &&
			strings.Trim(word, "0123456789abcdef") == "" && !strings.HasSuffix(text[:start], "sha256:")
		if isHexKey || isRandomWord(word) || isStrongPassword(word) && word[0] != '-' {
			matches = append(matches, Match{Start: start, End: end, redactOnly: true})
		}
	}
	return matches
}

func isRandomWord(word string) bool {
	return len(word) >= 10 && hasOnlyCharClasses(word, alnum) && isMixedAlnum(word, 3) &&
		countCharClassChanges(word) >= 5
}

// iterateDigitWordRanges is iterateWordRanges for only those runs of non-space bytes that have a digit.
func iterateDigitWordRanges(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := skipCharClass(text, 0, ^digit); i < len(text); i = skipCharClass(text, i, ^digit) {
			runStart := skipCharClassBackward(text, i, ^space)
			i = skipCharClass(text, i, ^space)
			for start, end := range iterateWordRanges(text, runStart, i) {
				if !yield(start, end) {
					return
				}
			}
		}
	}
}

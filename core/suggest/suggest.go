// Package suggest finds the intended name for a misspelled one.
package suggest

import (
	"math/bits"
	"slices"
	"strings"
)

// FindSpellingVariant returns the name that differs from word only in case, hyphens, underscores or spaces.
func FindSpellingVariant(word string, names []string) (string, bool) {
	return findWithinDistance(word, names, 0)
}

// FindClosest returns the name most similar to word, if it is close: a spelling variant,
// or one edit away for a word of at least four letters, or two edits away for one of at least ten.
func FindClosest(word string, names []string) (string, bool) {
	switch length := len(normalizeName(word)); {
	case length >= 10:
		return findWithinDistance(word, names, 2)
	case length >= 4:
		return findWithinDistance(word, names, 1)
	}
	return findWithinDistance(word, names, 0)
}

// SelectAlphabeticalNeighbors returns the 200 names around word in sortedNames, which bounds the cost of each
// suggestion.
func SelectAlphabeticalNeighbors(word string, sortedNames []string) []string {
	const maxCandidates = 200
	index, _ := slices.BinarySearch(sortedNames, word)
	start := max(0, min(index-maxCandidates/2, len(sortedNames)-maxCandidates))
	return sortedNames[start:min(start+maxCandidates, len(sortedNames))]
}

func findWithinDistance(word string, names []string, maxDistance int) (best string, found bool) {
	folded, wordLetters := normalizeName(word), computeLetterBitmask(word)
	for _, name := range names {
		// One edit changes at most two elements of the letter set.
		if name == word || bits.OnesCount32(wordLetters^computeLetterBitmask(name)) > 2*maxDistance {
			continue
		}
		other := normalizeName(name)
		if len(other) > len(folded)+maxDistance || len(folded) > len(other)+maxDistance {
			continue
		}
		if d := computeEditDistance(folded, other); d <= maxDistance {
			best, found, maxDistance = name, true, d-1
		}
	}
	return best, found
}

// computeLetterBitmask returns the case-insensitive bit set of the ASCII letters in word.
func computeLetterBitmask(word string) (set uint32) {
	for i := range len(word) {
		if letter := word[i] | 0x20 - 'a'; letter < 26 {
			set |= 1 << letter
		}
	}
	return set
}

func normalizeName(word string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, word))
}

// computeEditDistance counts insertions, deletions, substitutions and adjacent transpositions.
func computeEditDistance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// FormatSuggestionOr returns DidYouMean for the name closest to word, or fallbackMessage if none is close.
func FormatSuggestionOr(word string, candidateNames []string, fallbackMessage string) string {
	if suggestion, ok := FindClosest(word, candidateNames); ok {
		return DidYouMean(suggestion)
	}
	return fallbackMessage
}

// DidYouMean formats name as a suggestion.
func DidYouMean(name string) string { return `did you mean "` + name + `"?` }

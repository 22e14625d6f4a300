package secret

import (
	"slices"
	"strings"
)

// charClass is a bit set of character classes.
type charClass uint8

const (
	lower charClass = 1 << iota
	upper
	digit
	dash   // - and _
	dot    // .
	slash  // / and +, as in base64
	space  // and control characters
	symbol // every other byte

	letter = lower | upper
	alnum  = letter | digit
)

// classByByte is a lookup table that avoids a chain of branches for each scanned byte.
var classByByte = func() (table [256]charClass) {
	for c := range table {
		table[c] = classifyByte(byte(c))
	}
	return table
}()

func getCharClass(c byte) charClass { return classByByte[c] }

func classifyByte(c byte) charClass {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case c <= ' ':
		return space
	case 'A' <= c && c <= 'Z':
		return upper
	case '0' <= c && c <= '9':
		return digit
	case c == '-' || c == '_':
		return dash
	case c == '.':
		return dot
	case c == '/' || c == '+':
		return slash
	}
	return symbol
}

// skipCharClass returns the first offset from offset whose byte is not in set.
func skipCharClass(text string, offset int, set charClass) int {
	for offset < len(text) && getCharClass(text[offset])&set != 0 {
		offset++
	}
	return offset
}

// skipCharClassBackward returns the start of the run of bytes in set that ends at offset.
func skipCharClassBackward(text string, offset int, set charClass) int {
	for offset > 0 && getCharClass(text[offset-1])&set != 0 {
		offset--
	}
	return offset
}

func hasOnlyCharClasses(text string, set charClass) bool {
	return skipCharClass(text, 0, set) == len(text)
}

// collectCharClasses returns the union of the classes of the bytes of text.
func collectCharClasses(text string) (set charClass) {
	for i := range len(text) {
		set |= getCharClass(text[i])
	}
	return set
}

// isOneOf reports whether c is in punctuation, which has no letter or digit.
func isOneOf(c byte, punctuation string) bool {
	return getCharClass(c)&alnum == 0 && strings.IndexByte(punctuation, c) >= 0
}

// hasAnySuffix compares the last byte first, which rejects most suffixes without a call. No suffix may be empty.
func hasAnySuffix(word string, suffixes ...string) bool {
	return word != "" && slices.ContainsFunc(suffixes, func(suffix string) bool {
		return word[len(word)-1] == suffix[len(suffix)-1] && strings.HasSuffix(word, suffix)
	})
}

func containsAny(text string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(text, substring) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

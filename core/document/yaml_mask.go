package document

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// yaml.v3 follows YAML 1.1: it rejects "\/", escaped surrogates, a "?" or leading ":" in a flow list and control
// characters, and it breaks lines at U+2028. During parsing, each such character is replaced by one from a private
// use plane, which preserves lines and columns.

const (
	maskPlane       = 0x100000
	maskedBackslash = string(rune(maskPlane + '\\'))
)

func escapeParserUnsafeRunes(text string) string {
	var masked strings.Builder
	done, escaped, inTag := 0, false, false
	for i, r := range text {
		escaped = r == '\\' && !escaped
		inTag = r == '!' && i > 0 && text[i-1] == ' ' || inTag && !isWhitespace(r)
		var replacement rune
		switch {
		case r == utf8.RuneError:
			replacement = r
		case escaped && measureJSONEscapeLength(text[i+1:]) > 0, isUnprintable(r),
			r == '?' && !inTag && !isExplicitKeyIndicator(text, i), r == ':' && isFlowItemStart(text, i):
			replacement = maskPlane + r
		default:
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		masked.WriteString(text[done:i])
		masked.WriteRune(replacement)
		done = i + size
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

// escapeMisparsedTabs handles the tabs that yaml.v3 misreads as indentation: those on a line
// with no content, and one that starts the content of a block scalar.
func escapeMisparsedTabs(text string) string {
	if !strings.Contains(text, "\t") {
		return text
	}
	var masked strings.Builder
	afterHeader := false
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t")
		isEmpty := strings.Trim(content, whitespace) == ""
		switch {
		case isEmpty, line[0] == '\t' && content[0] == '#':
			masked.WriteString(content)
		case afterHeader && line[0] == ' ' && strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			masked.WriteString(strings.Replace(line, "\t", string(rune(maskPlane+'\t')), 1))
		default:
			masked.WriteString(line)
		}
		if !isEmpty {
			header := strings.TrimRight(line, whitespace+"+-")
			afterHeader = strings.HasSuffix(header, " |") || strings.HasSuffix(header, " >")
		}
	}
	return masked.String()
}

// escapeLeadingYAMLIndicators lets a value start with a comma or follow a tab, and a list item start with a colon.
// It cannot distinguish a value from the inside of a flow collection, so use it only after parsing has failed.
func escapeLeadingYAMLIndicators(text string) string {
	var masked strings.Builder
	for line := range strings.Lines(text) {
		value := strings.TrimLeft(line, " \t")
		isItem := len(value) > 1 && value[0] == '-' && isWhitespace(rune(value[1]))
		if isItem {
			value = strings.TrimLeft(value[1:], " \t")
		}
		lead := line[:len(line)-len(value)]
		key, rest, isPair := strings.Cut(value, ": ")
		if isPair = isPair && isSimpleYAMLKey(key); isPair {
			value = strings.TrimLeft(rest, " \t")
			lead = line[:len(line)-len(value)]
		} else if before, after, _ := strings.Cut(lead, "-"); isItem {
			lead = before + "-" + strings.ReplaceAll(after, "\t", " ")
		} else if strings.HasPrefix(lead, " ") {
			lead = strings.ReplaceAll(lead, "\t", " ")
		}
		start := measureTagAndAnchorLength(value)
		rest = value[start:]
		if (isItem || isPair) && strings.HasPrefix(rest, ",") || isItem && !isPair && strings.HasPrefix(rest, ":") {
			value = value[:start] + string(maskPlane+rune(rest[0])) + rest[1:]
		}
		masked.WriteString(lead + value)
	}
	return masked.String()
}

func restoreEscapedRunes(content string, doubleQuoted bool) string {
	if doubleQuoted {
		content = decodeJSONEscapes(content)
	}
	return strings.Map(func(r rune) rune {
		if r >= maskPlane {
			return r - maskPlane
		}
		return r
	}, content)
}

func decodeJSONEscapes(content string) string {
	var decoded strings.Builder
	for {
		before, rest, found := strings.Cut(content, maskedBackslash)
		if decoded.WriteString(before); !found {
			return decoded.String()
		}
		// Adjacent escapes are decoded together, because they may be a surrogate pair.
		var escapes []byte
		for found {
			length := measureJSONEscapeLength(rest)
			escapes = append(append(escapes, '\\'), rest[:length]...)
			rest, found = strings.CutPrefix(rest[length:], maskedBackslash)
		}
		var characters string
		_ = json.Unmarshal([]byte(`"`+string(escapes)+`"`), &characters) // both kinds of escape are JSON's
		decoded.WriteString(characters)
		content = rest
	}
}

// measureJSONEscapeLength returns the length of the escape after a backslash if it is a slash or a surrogate, or else
// 0.
func measureJSONEscapeLength(text string) int {
	switch {
	case strings.HasPrefix(text, "/"):
		return 1
	case len(text) >= 5 && text[0] == 'u' && text[1]|0x20 == 'd' && text[2] >= '8' &&
		hasOnlyCharacters(text[2:5], hexDigits):
		return 5
	}
	return 0
}

func isExplicitKeyIndicator(text string, offset int) bool {
	before := strings.TrimRight(text[:offset], " \t")
	return isWordEnd(text, offset+1) && (before == "" || hasLastByteIn(before, "\r\n[{,-:"))
}

func isFlowItemStart(text string, offset int) bool {
	return !isWordEnd(text, offset+1) && hasLastByteIn(strings.TrimRight(text[:offset], whitespace), "[{,")
}

func isWordEnd(text string, offset int) bool {
	return offset == len(text) || isWhitespace(rune(text[offset]))
}

func hasLastByteIn(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[len(text)-1]) >= 0
}

func isUnprintable(r rune) bool {
	if r < 0x7F {
		return r < ' ' && !isWhitespace(r)
	}
	return r < 0xA0 || r == 0x2028 || r == 0x2029 || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF
}

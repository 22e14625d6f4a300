package secret

import "strings"

// findValueStart returns the offset of the value of name, or -1. isBareAssignment means "name=value" without spaces.
func findValueStart(text, name string, nameEnd int) (start int, isBareAssignment bool) {
	if strings.HasPrefix(text[nameEnd:], ":-") {
		return nameEnd + 2, true
	}
	operator := skipCharClass(text, nameEnd+len(getQuoteAt(text, nameEnd)), space)
	if operator == len(text) || name == "" {
		return -1, false
	}
	switch isFlag := name[0] == '-'; {
	case text[operator] == '=' || text[operator] == ':':
		start = operator + 1
		if strings.HasPrefix(text[start:], ">") || strings.HasPrefix(text[start:], "=") {
			start++
		}
		isBareAssignment = operator == nameEnd && text[operator] == '=' && skipCharClass(text, start, space) == start
	case isFlag && (text[operator] == ',' || text[operator] == '\\' && getQuoteAt(text, operator) == "" ||
		strings.HasPrefix(text[operator:], "- ")):
		start = operator + 1 // the next item of a JSON or YAML list, or a continued shell line
	case operator > nameEnd && (isFlag || strings.EqualFold(name, "bearer")):
		start = operator
	default:
		return -1, false
	}
	start = skipCharClass(text, start, space)
	if rest := text[start:]; hasAnyPrefix(rest, "|", ">") { // a YAML block scalar starts on the next line
		if body := strings.TrimLeft(rest[1:], "-+"); hasAnyPrefix(body, "\n", "\r") {
			start = skipCharClass(text, len(text)-len(body), space)
		}
	}
	return start, isBareAssignment
}

// getQuoteAt returns the quotation mark at offset, with the backslashes that escape it, or "".
func getQuoteAt(text string, offset int) string {
	if offset == len(text) || getCharClass(text[offset]) != symbol {
		return ""
	}
	rest := text[offset:min(len(text), offset+4)]
	bare := strings.TrimLeft(rest, `\`)
	for _, quote := range [...]string{`"`, `'`, "`", "“", "”"} {
		if bare != "" && bare[0] == quote[0] && strings.HasPrefix(bare, quote) {
			return rest[:len(rest)-len(bare)+len(quote)]
		}
	}
	return ""
}

// inferValueTerminator returns the byte that ends an unquoted value, given the text before its name.
func inferValueTerminator(textBeforeName string) byte {
	switch {
	case strings.HasSuffix(textBeforeName, "?"), strings.HasSuffix(textBeforeName, "&"):
		return '&'
	case strings.HasSuffix(textBeforeName, ";"):
		return ';'
	case strings.HasSuffix(textBeforeName, "${"):
		return '}'
	}
	return ' '
}

// findValueRange returns the range of the value at offset, excluding any quotes.
func findValueRange(text string, offset int, terminator byte) (start, end int, quoted bool) {
	quote := getQuoteAt(text, offset)
	start = offset + len(quote)
	if quote == "“" {
		quote = "”"
	}
	for end = skipAuthScheme(text, start); end < len(text) && text[end] != '\n' && text[end] != '\r'; end++ {
		if getCharClass(text[end])&tokenBytes != 0 && text[end] != terminator {
			continue
		}
		if quote != "" && strings.HasPrefix(text[end:], quote) ||
			quote == "" && (text[end] <= ' ' || text[end] == terminator || isClosingQuote(text, end)) {
			break
		}
		if strings.HasPrefix(quote, `\`) && strings.HasPrefix(text[end:], `\\\`) {
			end += 2 // within a string in a string, an escape is escaped itself
		}
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
	}
	return start, end, quote != ""
}

// isClosingQuote distinguishes a quote after an unquoted value from one inside it, which YAML allows.
func isClosingQuote(text string, offset int) bool {
	after := offset + len(getQuoteAt(text, offset))
	return after > offset && skipCharClass(text[:min(len(text), after+1)], after, alnum) == after
}

// skipAuthScheme skips the first word of an Authorization value, such as "Bearer".
func skipAuthScheme(text string, offset int) int {
	for _, scheme := range [...]string{"bearer ", "basic ", "token ", "apikey ", "api-key ", "bot ", "key ", "oauth ",
		"ssws ", "sentry-bearer ", "splunk ", "geniekey "} {
		end := offset + len(scheme)
		if end <= len(text) && text[end-1] == ' ' && strings.EqualFold(text[offset:end], scheme) {
			return end
		}
	}
	return offset
}

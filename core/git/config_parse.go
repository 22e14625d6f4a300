package git

import (
	"strconv"
	"strings"

	"ccfg/core/source"
)

// variable is one assignment in git's configuration.
type variable struct {
	// key is "section.name" or "section.subsection.name", in lower case except for the subsection.
	key, value string
	// uncertain means that only git can determine whether the assignment applies.
	uncertain bool
}

// parseConfig reads the syntax of git-config(1). It stops at a syntax error, where git refuses to run at all.
// A name without "=" has the value "true".
func parseConfig(text string) (variables []variable) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, source.BOM), "\r\n", "\n")
	for section, ok := "", true; ok; {
		switch text = strings.TrimLeft(text, " \t\r\n"); {
		case text == "":
			return variables
		case text[0] == '#' || text[0] == ';':
			_, text, _ = strings.Cut(text, "\n")
		case text[0] == '[':
			section, text, ok = cutConfigSectionHeader(text[1:])
		default:
			var name, value string
			if name, value, text, ok = cutAssignment(text); ok {
				variables = append(variables, variable{key: section + "." + name, value: value})
			}
		}
	}
	return variables
}

// cutConfigName returns in lower case the leading letters, digits and characters of allowedPunctuation.
func cutConfigName(text, allowedPunctuation string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return isAlphanumeric || strings.ContainsRune(allowedPunctuation, r)
	})
	return strings.ToLower(text[:len(text)-len(rest)]), rest
}

// cutConfigSectionHeader reads `name]` or `name "subsection"]`.
func cutConfigSectionHeader(text string) (section, rest string, ok bool) {
	section, text = cutConfigName(text, "-.")
	if rest, ok = strings.CutPrefix(text, "]"); ok {
		return section, rest, true
	}
	text, ok = strings.CutPrefix(strings.TrimLeft(text, " \t\r"), `"`)
	var subsection []byte
	for i := 0; ok && i < len(text)-1 && text[i] != '\n'; i++ {
		switch text[i] {
		case '"':
			return section + "." + string(subsection), text[i+2:], text[i+1] == ']'
		case '\\':
			i++
		}
		subsection = append(subsection, text[i])
	}
	return "", "", false
}

func cutAssignment(text string) (name, value, rest string, ok bool) {
	name, text = cutConfigName(text, "-")
	switch text = strings.TrimLeft(text, " \t"); {
	case text == "" || text[0] == '\n':
		return name, "true", text, name != ""
	case text[0] == '=':
		value, rest, ok = cutConfigValue(text[1:])
	}
	return name, value, rest, ok && name != ""
}

// cutConfigValue reads up to a comment or the end of the line, and resolves quotes, escapes and line continuations.
func cutConfigValue(text string) (value, rest string, ok bool) {
	var decoded []byte
	length, quoted, i := 0, false, 0 // length excludes trailing whitespace
	for ; i < len(text) && text[i] != '\n' && (quoted || text[i] != '#' && text[i] != ';'); i++ {
		switch character := text[i]; {
		case !quoted && (character == ' ' || character == '\t' || character == '\r'):
			if length > 0 {
				decoded = append(decoded, character)
			}
			continue
		case character == '"':
			quoted = !quoted
		case character != '\\':
			decoded = append(decoded, character)
		case i+1 < len(text):
			i++
			escape := strings.IndexByte("\nntb\\\"", text[i])
			if escape < 0 {
				return "", "", false
			}
			decoded = append(decoded, [...]string{"", "\n", "\t", "\b", `\`, `"`}[escape]...)
		}
		length = len(decoded)
	}
	return string(decoded[:length]), text[i:], !quoted
}

// parseBool accepts git's words for a boolean, and integers with an optional unit.
func parseBool(text string) (value, ok bool) {
	switch text = strings.ToLower(text); text {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off", "":
		return false, true
	}
	number, err := strconv.ParseInt(strings.TrimRight(strings.TrimSpace(text), "kmg"), 0, 64)
	return number != 0, err == nil
}

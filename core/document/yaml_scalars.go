package document

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
)

func hasOnlyCharacters(text, characters string) bool { return strings.Trim(text, characters) == "" }

// resolveScalarKindAndText applies the YAML 1.2 core schema, in which "yes" and dates are strings, to an unquoted
// scalar.
func resolveScalarKindAndText(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "true", "True", "TRUE":
		return Bool, "true"
	case "false", "False", "FALSE":
		return Bool, "false"
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return Number, "Infinity"
	case "-.inf", "-.Inf", "-.INF":
		return Number, "-Infinity"
	case ".nan", ".NaN", ".NAN":
		return Number, "NaN"
	}
	if (strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o")) && hasOnlyCharacters(text[2:], hexDigits) {
		if number, err := strconv.ParseUint(text, 0, 64); err == nil {
			return Number, strconv.FormatUint(number, 10)
		}
	}
	if hasOnlyCharacters(text, digits+"+-.eE") {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return Number, strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return String, text
}

// FormatYAMLString returns text as a single-line YAML string, unquoted if that is safe for every parser.
func FormatYAMLString(text string) string {
	if isSafeUnquoted(text) {
		return text
	}
	return QuoteYAML(text)
}

// QuoteYAML is FormatYAMLString, but always quotes. The result never contains "---", which would end the frontmatter.
func QuoteYAML(text string) string {
	needsEscape := func(r rune) bool { return r < ' ' || isUnprintable(r) || r >= maskPlane }
	if strings.ContainsAny(text, `"\`) && !strings.ContainsFunc(text, needsEscape) && !strings.Contains(text, "---") {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case r == '\t':
			quoted.WriteString(`\t`)
		case r < maskPlane && needsEscape(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + strings.ReplaceAll(quoted.String(), "---", `--\x2d`) + `"`
}

func isSafeUnquoted(text string) bool {
	switch strings.ToLower(text) {
	case "", "true", "false", "null", "yes", "no", "on", "off", "y", "n":
		return false
	}
	return hasOnlyCharacters(text[:1], letters) && hasOnlyCharacters(text, letters+digits+" .,;'()/_-") &&
		!strings.HasSuffix(text, " ") && !strings.Contains(text, "---")
}

// Package sanitize makes untrusted text safe to display.
package sanitize

import (
	"strconv"
	"strings"
	"unicode"

	"ccfg/core/secret"
)

// RedactAndEscapeLine redacts the secrets in text and escapes its control characters, so that it prints as one line.
func RedactAndEscapeLine(text string) string { return EscapeControlRunes(secret.Redact(text)) }

// EscapeControlRunes replaces each rune for which IsControl is true with its Go escape sequence, and invalid UTF-8 with
// U+FFFD.
func EscapeControlRunes(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, IsControl) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if IsControl(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// IsControl reports whether r can move a terminal's cursor, or reorder or hide the text after it.
func IsControl(r rune) bool {
	return unicode.IsControl(r) ||
		r > unicode.MaxLatin1 && (r == '\ufeff' || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// FormatCodeSpan returns text in a Markdown code span that it cannot terminate.
func FormatCodeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Shorten replaces the middle of text with an ellipsis if text has more than maxRunes runes.
// Redact text first: a truncated secret is no longer detected.
func Shorten(text string, maxRunes int) string {
	if len(text) <= maxRunes {
		return text
	}
	runes := []rune(text)
	if len(runes) <= maxRunes {
		return text
	}
	return string(runes[:maxRunes/2]) + "…" + string(runes[len(runes)-maxRunes/2:])
}

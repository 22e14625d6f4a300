package github

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Limits in characters on the model's text in one finding. Even when escaped, the total fits in maxBodySize.
const (
	maxNameLength       = 300
	maxMessageLength    = 4000
	maxSuggestionLength = 8000
)

// zeroWidthSpace prevents GitHub from parsing a mention or a reference, and ccfg from parsing a marker.
const zeroWidthSpace = "\u200b"

var (
	codeSpanPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:^|[ \n])\\(?`[^`\n|]+`") })
	markupEscaper   = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(`\`, `\\`, "`", "\\`", "[", `\[`, "]", `\]`, "~", `\~`, "&", "&amp;",
			"<", "&lt;", ">", "&gt;", "#", "#"+zeroWidthSpace, "GH-", "GH"+zeroWidthSpace+"-")
	})
)

// escapeMarkdown disables HTML, images, fences and mentions in text. It keeps simple code spans.
func escapeMarkdown(text string) string {
	text = strings.ReplaceAll(sanitizeText(text, maxMessageLength), "@", "@"+zeroWidthSpace)
	var safe strings.Builder
	end := 0
	for _, span := range codeSpanPattern().FindAllStringIndex(text, -1) {
		safe.WriteString(markupEscaper().Replace(text[end:span[0]]) + text[span[0]:span[1]])
		end = span[1]
	}
	return safe.String() + markupEscaper().Replace(text[end:])
}

// formatCodeSpan renders a path or a category as inline code.
func formatCodeSpan(text string) string {
	escaper := strings.NewReplacer("`", "'", "\n", " ", "@", "@"+zeroWidthSpace)
	return "`" + escaper.Replace(sanitizeText(text, maxNameLength)) + "`"
}

// formatCodeBlock renders text in a fence that text cannot close.
func formatCodeBlock(text string) string {
	text = sanitizeText(text, maxSuggestionLength)
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + "\n" + fence
}

// sanitizeText truncates text to maxRuneCount, removes control and bidirectional characters, and disables HTML
// comments.
func sanitizeText(text string, maxRuneCount int) string {
	characters := []rune(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text))
	if len(characters) > maxRuneCount {
		characters = append(characters[:maxRuneCount], '…')
	}
	return strings.ReplaceAll(strings.Trim(string(characters), "\n"), "<!--", "<!"+zeroWidthSpace+"--")
}

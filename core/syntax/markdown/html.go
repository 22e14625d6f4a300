package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// blockTags open a block at the start of any line. rawTags open a block that continues after blank lines.
const (
	blockTags = " address article aside base basefont blockquote body caption center col colgroup dd details dialog" +
		" dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html" +
		" iframe legend li link main menu menuitem meta nav noframes ol optgroup option p param search section" +
		" summary table tbody td tfoot th thead title tr track ul "
	rawTags = "pre script style textarea"
)

var attributesPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^( +[a-zA-Z:_][\w.:-]*( *= *("[^"]*"|'[^']*'|[^\s"'=<>` + "`" + `]+))?)* */?>$`)
})

// parseHTMLBlock returns the number of lines in the HTML block that lines[0] opens, or 0.
func (p *markdownParser) parseHTMLBlock(lines []line, parent container) int {
	terminator, isHTML := getHTMLTerminator(lines[0].content(p.text))
	if !isHTML {
		return 0
	}
	closes := func(l line) bool { return strings.Contains(strings.ToLower(l.content(p.text)), terminator) }
	length := 1
	if terminator == "" {
		length = findEndLine(lines, line.isBlank)
	} else if !closes(lines[0]) {
		length = min(findEndLine(lines, closes)+1, len(lines))
	}
	if parent.depth == 0 {
		lines[0].start -= lines[0].indent
	}
	p.addLeafBlock(lines[:length], HTMLBlock, parent)
	return length
}

// getHTMLTerminator returns the string that ends the HTML block that text opens, or "" if a blank line ends it.
func getHTMLTerminator(text string) (terminator string, isHTML bool) {
	switch {
	case !strings.HasPrefix(text, "<"):
		return "", false
	case strings.HasPrefix(text, "<!--"):
		return "-->", true
	case strings.HasPrefix(text, "<?"):
		return "?>", true
	case strings.HasPrefix(text, "<![CDATA["):
		return "]]>", true
	case strings.HasPrefix(text, "<!"):
		return ">", startsWithLetter(text[2:])
	}
	name, rest, closing := cutTag(text)
	name, rest = strings.ToLower(name), strings.TrimRight(rest, " \t")
	switch raw := findRawHTMLTagPrefix(name); {
	case raw != "":
		return "</" + raw + ">", raw == name && !closing && (isWordEnd(rest, 0) || rest[0] == '>')
	case name == "" || isBlockTag(name, rest):
		return "", name != ""
	case closing:
		return "", strings.TrimSpace(rest) == ">"
	}
	return "", rest == ">" || strings.HasSuffix(rest, ">") && attributesPattern().MatchString(rest)
}

// cutTag splits a line that starts with "<" after the name of its tag.
func cutTag(text string) (name, rest string, closing bool) {
	text, closing = strings.CutPrefix(text[1:], "/")
	if !startsWithLetter(text) {
		return "", text, closing
	}
	rest = strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
	return text[:len(text)-len(rest)], rest, closing
}

// findRawHTMLTagPrefix returns the raw tag that name starts with, or "". So <prefix> alone on its line opens no block.
func findRawHTMLTagPrefix(name string) string {
	for tag := range strings.FieldsSeq(rawTags) {
		if strings.HasPrefix(name, tag) {
			return tag
		}
	}
	return ""
}

func isBlockTag(name, rest string) bool {
	return strings.Contains(blockTags, " "+name+" ") &&
		(rest == "" || rest[0] == ' ' || rest[0] == '>' || strings.HasPrefix(rest, "/>"))
}

// canInterruptParagraph reports whether text is HTML that needs no preceding blank line. It is case-sensitive.
func canInterruptParagraph(text string) bool {
	if !strings.HasPrefix(text, "<") {
		return false
	}
	name, rest, closing := cutTag(text)
	return strings.HasPrefix(text, "<!--") || name != "" && isBlockTag(name, rest) ||
		!closing && findRawHTMLTagPrefix(name) != ""
}

// isTagStart reports whether text starts with a comment or with any opening tag.
func isTagStart(text string) bool {
	return strings.HasPrefix(text, "<!--") ||
		strings.HasPrefix(text, "<") && startsWithLetter(text[1:]) && strings.Contains(text, ">")
}

func startsWithLetter(text string) bool {
	return text != "" && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z'
}

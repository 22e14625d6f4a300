package frontmatter

import (
	"slices"
	"strings"
	"unicode"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

// entryFix describes how to make one entry valid. It has no edits if the author must decide.
type entryFix struct {
	// At and Message, if set, are a more precise position and cause than the parser's.
	check.Problem
	edits []check.Edit
}

func newEntryFix(help string, edits []check.Edit) entryFix {
	return entryFix{check.Problem{Help: help}, edits}
}

// addEdit adds an edit that replaces the span at with replacement. Only the first cause and help are reported.
func (f *entryFix) addEdit(at source.Span, replacement, cause, help string) {
	f.edits = append(f.edits, check.Edit{At: at, Text: replacement})
	if f.At.IsZero() {
		f.At, f.Message, f.Help = at, cause, help
	}
}

// quoteValue adds an edit that quotes a one-line value.
func (f *entryFix) quoteValue(key string, value source.Span) {
	if before, _, found := strings.Cut(value.Text(), " #"); found && key == pathsKey {
		value = trimSpan(value.Sub(0, len(before)))
	}
	text := value.Text()
	quoted, cause, help := requoteValue(key, text), "a colon in an unquoted value", quoteValueHelp
	switch {
	case isQuoted(text) && quoted[0] == '[':
		cause, help = "several quoted values without brackets", "put brackets around the list"
	case isQuoted(text) && text[0] == '"' && strings.Contains(text, `\`):
		cause, help = "a backslash between double quotes", "use single quotes, in which a backslash is literal"
	case startsWithAny(text, `"'`):
		cause, help = "quotes that do not enclose the whole value", "put the whole value in the other kind of quotes"
	case startsWithAny(text, "*&!|>%@`[]{},?-"):
		cause = "an unquoted value that starts with " + check.Quote(text[:1])
	}
	f.addEdit(value, quoted, cause, help)
}

const (
	quoteValueHelp = "put the value in quotes"
	moveTextHelp   = `, and move other text below the closing "---"`
)

func suggestEntryFix(e yamlEntry) (fix entryFix) {
	if e.key == "" {
		return newEntryFix(`write each line as "key: value"`+moveTextHelp, nil)
	}
	switch value, spacesFix := e.value.Text(), replaceUnicodeSpaces(e); {
	case spacesFix.edits != nil:
		return spacesFix
	case value != "" && e.value.Start == e.span.Start+len(e.key)+1:
		if !isValidYAMLValue(value) {
			value = requoteValue(e.key, value)
		}
		fix.addEdit(e.value, " "+value, "no space after the colon", "put a space after the colon")
	case value == "" || value[0] == '#':
		return newQuoteNestedValuesFix(e)
	case !slices.ContainsFunc(e.continuationLines, isNonCommentLine):
		fix.quoteValue(e.key, e.value)
	case strings.Trim(value, "|>+-") == "", startsWithAny(value, `"'[{`) && !isValidYAMLValue(value):
		return newEntryFix("indent the lines of the value with spaces", indentLines(e.continuationLines))
	case startsWithKey(e.lastLine()):
		// No edit: folding would make the key part of the text.
		fix.At, fix.Message, fix.Help = e.lastLine(), "an indented key", "unindent the key, or put the text in quotes"
	case e.key == "description" || e.key == "when_to_use":
		return newBlockScalarFix(e)
	default:
		fix.Help = "put the value in quotes on one line" + moveTextHelp
	}
	return fix
}

// replaceUnicodeSpaces replaces non-ASCII spaces, common in pasted text, after the colon and in indentation.
func replaceUnicodeSpaces(e yamlEntry) (fix entryFix) {
	gaps := []source.Span{e.span.File.Span(e.span.Start+len(e.key), e.value.Start)}
	for _, line := range e.continuationLines {
		content := strings.TrimLeftFunc(line.Text(), func(c rune) bool { return source.IsSpace(c) || c == '-' })
		gaps = append(gaps, line.Sub(0, len(line.Text())-len(content)))
	}
	for _, gap := range gaps {
		for i, c := range gap.Text() {
			if c > unicode.MaxASCII {
				at := gap.Sub(i, i+len(string(c)))
				fix.addEdit(at, " ", "a no-break or wide space, which YAML parses as text", "use ASCII spaces")
			}
		}
	}
	return fix
}

func (e yamlEntry) lastLine() source.Span {
	return trimSpan(e.continuationLines[len(e.continuationLines)-1])
}

// startsWithKey reports whether line looks like a separate key rather than a turn of an example dialogue.
func startsWithKey(line source.Span) bool {
	key, _ := cutKey(line.Text())
	return key != "" && key[0] >= 'a' && key != "user" && key != "assistant"
}

func isNonCommentLine(line source.Span) bool { return !strings.HasPrefix(trimSpan(line).Text(), "#") }

// indentLines converts leading tabs to spaces and, if any of lines is unindented, indents all of them equally.
func indentLines(lines []source.Span) (edits []check.Edit) {
	step := ""
	for _, line := range lines {
		if countLeadingWhitespace(line.Text()) == 0 && !startsWithAny(line.Text(), "]}") {
			step = "  "
		}
	}
	for _, line := range lines {
		edit := expandLeadingTabs(line)
		if edit.Text += step; edit.Text != "" {
			edits = append(edits, edit)
		}
	}
	return edits
}

// newBlockScalarFix converts a multi-line unquoted value to a block scalar.
func newBlockScalarFix(e yamlEntry) entryFix {
	depth := len(e.span.Text())
	for _, line := range e.continuationLines {
		depth = min(depth, countLeadingSpaces(line.Text()))
	}
	if depth == 0 {
		depth = 2
	}
	header := check.Edit{At: e.value.EmptyAtStart(), Text: ">-" + e.span.File.LineEnding() + strings.Repeat(" ", depth)}
	edits := append([]check.Edit{header}, indentLines(e.continuationLines)...)
	return newEntryFix(`start the value with ">-" and indent all its lines below the key`, edits)
}

// newQuoteNestedValuesFix quotes the invalid list items and nested values of e.
func newQuoteNestedValuesFix(e yamlEntry) entryFix {
	fix := newEntryFix("indent the lines below the key consistently, with spaces", nil)
	for _, line := range e.continuationLines {
		if tabs := expandLeadingTabs(line); tabs.Text != "" {
			fix.edits = append(fix.edits, tabs)
		}
		value := cutValueAfterDashOrKey(line)
		switch text := value.Text(); {
		case strings.HasSuffix(text, ",") && isQuoted(text[:len(text)-1]):
			fix.addEdit(value.Sub(len(text)-1, len(text)), "", "a comma after a list item", "remove the commas")
		case len(text) > 1 && (!isValidYAMLValue(text) || e.key == pathsKey && text[0] == '!'):
			fix.quoteValue(e.key, value)
		}
	}
	return fix
}

// cutValueAfterDashOrKey returns the text after the dash or key of line. It is empty if line has neither.
func cutValueAfterDashOrKey(line source.Span) source.Span {
	value := trimSpan(line)
	isItem := strings.HasPrefix(value.Text(), "- ")
	if isItem {
		value = trimSpan(value.Sub(1, len(value.Text())))
	}
	if key, rest := cutKey(value.Text()); key != "" && (rest == "" || rest[0] == ' ') {
		return trimSpan(value.Sub(len(key)+1, len(value.Text())))
	}
	if !isItem {
		return value.EmptyAtEnd()
	}
	return value
}

// pathsKey contains globs, so brackets around its value denote a list and " #" in it starts a comment.
const pathsKey = "paths"

// requoteValue returns valid YAML with the intended meaning of the invalid value.
func requoteValue(key, value string) string {
	switch {
	case isQuoted(value) && strings.Contains(value, value[:1]+",") && isValidYAMLValue("["+value+"]"):
		return "[" + value + "]"
	case isQuoted(value) && strings.Contains(value, `\'`) && isValidYAMLValue(strings.ReplaceAll(value, `\'`, "'")):
		return strings.ReplaceAll(value, `\'`, "'")
	case isQuoted(value) && !strings.Contains(value[1:len(value)-1], value[:1]+" "+value[:1]):
		return document.QuoteYAML(strings.ReplaceAll(value[1:len(value)-1], `\`+value[:1], value[:1]))
	case key == pathsKey && strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") &&
		!strings.ContainsAny(value, `"'`):
		items := SplitCommasOutsideBraces(value[1 : len(value)-1])
		return "[" + strings.Join(sliceutil.Map(items, document.QuoteYAML), ", ") + "]"
	}
	return document.QuoteYAML(value)
}

// SplitCommasOutsideBraces splits value as Claude Code splits "paths": at commas outside braces. Parts are trimmed and
// not empty.
func SplitCommasOutsideBraces(value string) (parts []string) {
	start, depth := 0, 0
	for i := 0; i <= len(value); i++ {
		switch {
		case i == len(value), value[i] == ',' && depth == 0:
			if part := strings.TrimFunc(value[start:i], source.IsSpace); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case value[i] == '{':
			depth++
		case value[i] == '}':
			depth--
		}
	}
	return parts
}

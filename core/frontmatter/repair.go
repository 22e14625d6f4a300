package frontmatter

import (
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// repairYAML parses invalid YAML as Claude Code does: it expands tabs and quotes values, on valid lines too, and parses
// again. Lines that end in CRLF are quoted only in a second attempt, which is skipped if a value may be YAML syntax.
func repairYAML(text source.Span) (*document.Value, []check.Edit) {
	var first, second []check.Edit
	isAmbiguous := false
	for line := range splitLines(text) {
		edit, isValue := expandLeadingTabs(line), false
		if edit.Text == "" {
			edit, isValue = quoteLineValue(line)
		}
		if edit.Text == "" {
			continue
		}
		if !isValue || !strings.HasPrefix(text.File.Text[line.End:], "\r") {
			first = append(first, edit)
		}
		second, isAmbiguous = append(second, edit), isAmbiguous || isValue && mayBeYAMLSyntax(trimSpan(edit.At).Text())
	}
	if value, _ := parseYAMLWithEdits(text, first); value.Is(document.Object) {
		return value, first
	}
	if len(second) > len(first) && !isAmbiguous {
		if value, _ := parseYAMLWithEdits(text, second); value.Is(document.Object) {
			return value, second
		}
	}
	return nil, nil
}

func isRepairableAfterCRLFToLF(text source.Span) bool {
	if !strings.Contains(text.Text(), "\r\n") {
		return false
	}
	value, _ := repairYAML((&source.File{Text: strings.ReplaceAll(text.Text(), "\r\n", "\n")}).FullSpan())
	return value != nil
}

func expandLeadingTabs(line source.Span) check.Edit {
	tabs := len(line.Text()) - len(strings.TrimLeft(line.Text(), "\t"))
	return check.Edit{At: line.Sub(0, tabs), Text: strings.Repeat("  ", tabs)}
}

func quoteLineValue(line source.Span) (edit check.Edit, found bool) {
	key, rest, _ := strings.Cut(line.Text(), ":")
	gap := countLeadingWhitespace(rest)
	if key == "" || strings.Trim(key, letters+"_-") != "" || gap == 0 || !needsAutoRepairQuoting(rest[gap:]) {
		return edit, false
	}
	value := line.Sub(len(key)+1+gap, len(strings.TrimRight(line.Text(), " \t")))
	escaped := strings.ReplaceAll(strings.ReplaceAll(value.Text(), `\`, `\\`), `"`, `\"`)
	if strings.Trim(rest[:gap], " \t") != "" { // such as a no-break space, which YAML parses as text
		return check.Edit{At: line.File.Span(value.Start-gap, value.End), Text: ` "` + escaped + `"`}, true
	}
	return check.Edit{At: value, Text: `"` + escaped + `"`}, true
}

// needsAutoRepairQuoting reports whether the repair quotes value, which includes any trailing spaces.
func needsAutoRepairQuoting(value string) bool {
	if !strings.ContainsAny(value, "{}[]*&#!|>%@`") && !strings.Contains(value, ": ") {
		return false
	}
	return !isQuoted(value) && (!startsWithAny(value, `["'`) || !isValidYAMLValue(value))
}

// isQuoted reports whether text starts and ends with the same quote.
func isQuoted(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[0] == text[len(text)-1]
}

func mayBeYAMLSyntax(value string) bool {
	if strings.Contains(value, " #") || strings.Contains(value, "\t#") {
		return true
	}
	switch value[0] {
	case '#', '|', '>', '&', '!':
		return true
	case '"', '\'':
		return !isQuoted(value)
	case '[':
		return !strings.HasSuffix(value, "]")
	case '{':
		return !strings.Contains(value, "}") || isValidYAMLValue(value)
	case '*':
		afterName := strings.TrimLeft(value[1:], letters+digits+"_-")
		return len(afterName) < len(value[1:]) && (afterName == "" || startsWithAny(afterName, " \t,]}"))
	}
	return false
}

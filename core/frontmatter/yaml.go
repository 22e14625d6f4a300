package frontmatter

import (
	"cmp"
	"sort"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

// parseYAML parses text as Claude Code's parser does, which is stricter than yaml.v3.
func parseYAML(text source.Span) (*document.Value, *document.SyntaxError) {
	value, err := document.ParseYAML(text)
	if err == nil {
		if err = cmp.Or(validateStrictYAML(value, -1), validateBlankLineTabs(text, value)); err == nil {
			return value, nil
		}
	}
	if edits := insertSpaceAfterYAMLTags(text); edits != nil && !err.ExceedsLimit {
		return parseYAMLWithEdits(text, edits)
	}
	return nil, err
}

// isValidYAMLValue reports whether rawValue is valid YAML after a key on the same line.
func isValidYAMLValue(rawValue string) bool {
	_, err := parseYAML((&source.File{Text: "k: " + rawValue}).FullSpan())
	return err == nil
}

// validateStrictYAML returns an error if value, whose parent is at column indent, violates YAML 1.2.
func validateStrictYAML(value *document.Value, indent int) *document.SyntaxError {
	switch at := value.Span; {
	case isFlowStyle(value):
		return validateFlowValue(value, indent)
	case isBlockScalar(value) && startsWithAny(strings.TrimLeft(at.Text()[1:], "+-"+digits), "#"):
		return &document.SyntaxError{At: firstLine(at), Message: "a comment with no space before it"}
	case isBlockScalar(value):
		return validateBlockScalarTabs(at, indent)
	case value.Is(document.String):
		return cmp.Or(validateYAMLTag(at), validatePlainScalarTabs(at, indent))
	}
	if err := validateYAMLTag(value.Span); err != nil {
		return err
	}
	for _, item := range value.Items {
		if err := validateStrictYAML(item, columnOffset(value.Span)); err != nil {
			return err
		}
	}
	for _, member := range value.Members {
		if err := validateStrictYAML(member.Value, columnOffset(member.KeySpan)); err != nil {
			return err
		}
	}
	return nil
}

// measureYAMLTag returns the length of a tag such as "!name" at the start of text, or 0.
func measureYAMLTag(text string) int {
	if !strings.HasPrefix(text, "!") {
		return 0
	}
	return len(text) - len(strings.TrimLeft(text, letters+digits+"-_;/?:@&=+$.!~*'()%"))
}

// validateYAMLTag rejects a tag that starts with punctuation, or into which yaml.v3 has parsed a comma or bracket.
func validateYAMLTag(value source.Span) *document.SyntaxError {
	text := value.Text()
	length := measureYAMLTag(text)
	startsWithPunctuation := length > 1 && !startsWithAny(text[1:], letters+digits+"-!")
	if startsWithPunctuation || length > 0 && startsWithAny(text[length:], ",[]") {
		at := value.Sub(0, length)
		return &document.SyntaxError{At: at, Message: "an unquoted value that starts with punctuation"}
	}
	return nil
}

// insertSpaceAfterYAMLTags returns edits that insert a space after each tag that is adjacent to the following text,
// as in "!src/*.{js,ts}" or "[a, !b]". Only yaml.v3 requires that space.
func insertSpaceAfterYAMLTags(text source.Span) (edits []check.Edit) {
	raw := text.Text()
	for i := 1; i < len(raw); i++ {
		if raw[i] != '!' {
			continue
		}
		length, before := measureYAMLTag(raw[i:]), strings.TrimRight(raw[:i], " ")
		startsValue := before != "" && strings.IndexByte(":-[,\n", before[len(before)-1]) >= 0
		if i += length; startsValue && length > 1 && i < len(raw) && countLeadingWhitespace(raw[i:]) == 0 {
			edits = append(edits, check.Edit{At: text.Sub(i, i), Text: " "})
		}
	}
	return edits
}

// isFlowStyle reports whether a value is in quotes or brackets.
func isFlowStyle(value *document.Value) bool {
	isImplicitKey := len(value.Members) > 0 && value.Members[0].KeySpan.Start == value.Span.Start
	return startsWithAny(value.Span.Text(), `"'[{`) && !isImplicitKey
}

func isBlockScalar(value *document.Value) bool { return startsWithAny(value.Span.Text(), "|>") }

func columnOffset(at source.Span) int {
	return at.Start - strings.LastIndexByte(at.File.Text[:at.Start], '\n') - 1
}

// validateFlowValue checks a value in quotes or brackets.
func validateFlowValue(value *document.Value, indent int) *document.SyntaxError {
	for line := range splitLines(value.Span) {
		if line.Start == value.Span.Start || trimSpan(line).Text() == "" || countLeadingSpaces(line.Text()) > indent {
			continue
		}
		if value.Is(document.String) || !startsWithAny(trimSpan(line).Text(), "]}#") {
			return &document.SyntaxError{At: trimSpan(line), Message: "an unindented continuation line"}
		}
	}
	for node := range value.Walk() {
		if err := validateYAMLTag(node.Span); err != nil {
			return err
		}
		switch text := node.Span.Text(); {
		case startsWithAny(text, `"`) && strings.Contains(strings.ReplaceAll(text, `\\`, ""), `\'`):
			return &document.SyntaxError{At: node.Span.NarrowTo(`\'`), Message: "a backslash between double quotes"}
		case text == "-":
			return &document.SyntaxError{At: node.Span, Message: "an unquoted dash between brackets"}
		case text != "" && strings.HasPrefix(node.Span.File.Text[node.Span.End:], "#"):
			return &document.SyntaxError{At: node.Span.EmptyAtEnd(), Message: "text after a closing quote or bracket"}
		}
	}
	return nil
}

// parseYAMLWithEdits parses text after applying edits, which must be sorted. The result's spans point into the unedited
// text.
func parseYAMLWithEdits(text source.Span, edits []check.Edit) (*document.Value, *document.SyntaxError) {
	var edited strings.Builder
	starts := make([]int, len(edits))
	done := text.Start
	for i, edit := range edits {
		edited.WriteString(text.File.Text[done:edit.At.Start])
		starts[i] = edited.Len()
		edited.WriteString(edit.Text)
		done = edit.At.End
	}
	edited.WriteString(text.File.Text[done:text.End])
	// An offset within an edit maps to the start of the replaced text, or to its end if isEnd is set.
	toOriginalOffset := func(offset int, isEnd bool) int {
		i := sort.SearchInts(starts, offset) - 1
		if i < 0 {
			return text.Start + offset
		}
		past := offset - starts[i] - len(edits[i].Text)
		if past < 0 && !isEnd {
			return edits[i].At.Start
		}
		return edits[i].At.End + max(past, 0)
	}
	restore := func(span *source.Span) {
		*span = text.File.Span(toOriginalOffset(span.Start, false), toOriginalOffset(span.End, true))
	}
	value, err := parseYAML((&source.File{Text: edited.String()}).FullSpan())
	if err != nil {
		restore(&err.At)
	}
	value.RemapSpans(restore)
	return value, err
}

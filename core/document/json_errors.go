package document

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"ccfg/core/source"
)

// ParseLenientJSON parses JSON with comments and trailing commas, and returns nil for any other syntax error.
// Callers use it to report what an invalid file would have configured.
func ParseLenientJSON(text source.Span) *Value {
	masked := &source.File{Text: replaceSpansWithSpaces(text.File.Text, findCommentsAndTrailingCommas(text))}
	value, err := ParseJSON(masked.Span(text.Start, text.End))
	if err != nil {
		return nil
	}
	value.RemapSpans(func(span *source.Span) { span.File = text.File })
	return value
}

// locateJSONError describes the first syntax error in text, which must be invalid JSON.
func locateJSONError(text source.Span) *SyntaxError {
	if strings.TrimSpace(text.Text()) == "" {
		return &SyntaxError{At: text.EmptyAtStart(), Message: "no text"}
	}
	var syntax *json.SyntaxError
	errors.As(json.Unmarshal([]byte(text.Text()), new(json.RawMessage)), &syntax)
	if strings.HasPrefix(syntax.Error(), "unexpected end") {
		end := len(strings.TrimRight(text.Text(), whitespace))
		return &SyntaxError{At: text.Sub(end, end), Message: "a bracket or quote that is never closed"}
	}
	offset := int(syntax.Offset) - 1
	character, size := utf8.DecodeRuneInString(text.Text()[offset:])
	failure := &SyntaxError{At: text.Sub(offset, offset+size), Message: describeJSONError(character, syntax.Error())}
	if found := findCommentsAndTrailingCommas(text); len(found) > 0 && found[0].Start <= failure.At.Start {
		failure.At, failure.Message = found[0], "a comment"
		if found[0].Text() == "," {
			failure.Message = "a trailing comma"
		}
		if ParseLenientJSON(text) != nil {
			failure.Remove = found
		}
	}
	return failure
}

func describeJSONError(character rune, decoderMessage string) string {
	switch {
	case strings.HasSuffix(decoderMessage, "exceeded max depth"):
		return "nesting too deep to parse"
	case strings.HasSuffix(decoderMessage, "after top-level value"):
		return "text after the closing bracket"
	case strings.HasSuffix(decoderMessage, "in string literal"):
		return "a line break or control character inside a string"
	case strings.Contains(decoderMessage, "escape"):
		return "an unescaped backslash"
	case character == '\'':
		return "a single quote"
	case character == '“' || character == '”':
		return "a curly quote"
	case character == '\u00a0':
		return "a no-break space"
	case character == '`':
		return "a backtick or code fence"
	case character == '<':
		return "a merge conflict or markup"
	case strings.HasSuffix(decoderMessage, "after object key"):
		return "a missing colon"
	case strings.Contains(decoderMessage, "after"):
		return "a missing comma or bracket"
	case strings.HasSuffix(decoderMessage, "object key string"):
		return "a key without double quotes"
	}
	return "a value that is missing or has no double quotes"
}

// findCommentsAndTrailingCommas returns their spans in source order.
func findCommentsAndTrailingCommas(text source.Span) (found []source.Span) {
	s := text.Text()
	comma, commaIndex := -1, 0
	for i := 0; i < len(s); i++ {
		switch {
		case strings.HasPrefix(s[i:], "//"), strings.HasPrefix(s[i:], "/*"):
			end := i + measureCommentLength(s[i:])
			found, i = append(found, text.Sub(i, end)), end-1
		case isWhitespace(rune(s[i])):
		case s[i] == ',':
			comma, commaIndex = i, len(found)
		case (s[i] == '}' || s[i] == ']') && comma >= 0:
			found = slices.Insert(found, commaIndex, text.Sub(comma, comma+1))
			comma = -1
		case s[i] == '"':
			i += measureQuotedScalarLength(s[i:]) - 1
			comma = -1
		default:
			comma = -1
		}
	}
	return found
}

func measureCommentLength(text string) int {
	if text[1] == '/' {
		return measureUntilAnyOf(text, "\r\n")
	}
	_, after, _ := strings.Cut(text[2:], "*/")
	return len(text) - len(after)
}

func replaceSpansWithSpaces(text string, spans []source.Span) string {
	masked := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			masked[i] = ' '
		}
	}
	return string(masked)
}

package document

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccfg/core/source"
)

// maxFlatKeyLength is well below YAML's limit on the length of an implicit key.
const maxFlatKeyLength = 100

// parseFlatYAML is a fast path for text that has only "key: simple value" lines, as most frontmatter does. It is over
// ten times as fast as yaml.v3. Its only error is an unquoted colon in a value; for any other text it returns nil, nil.
func parseFlatYAML(text source.Span) (*Value, *SyntaxError) {
	object := &Value{Kind: Object, Span: text, Members: make([]Member, 0, 4)}
	start := 0
	for line := range strings.Lines(text.Text()) {
		key, rawText, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), ": ")
		if !isSimpleYAMLKey(key) || rawText == "" || !isPrintable(rawText) {
			return nil, nil
		}
		if isPlainScalar(rawText) && strings.Contains(rawText, ": ") {
			return nil, &SyntaxError{At: text.Sub(start, start+len(key+": ")+len(rawText)), Message: colonInValue}
		}
		value := parseSimpleYAMLScalar(rawText)
		if value == nil {
			return nil, nil
		}
		value.Span = text.Sub(start+len(key+": "), start+len(key+": ")+len(rawText))
		object.Members = append(object.Members, Member{key, text.Sub(start, start+len(key)), value})
		object.Span.End, start = value.Span.End, start+len(line)
	}
	if start == 0 {
		return nil, nil
	}
	return object, nil
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isSimpleYAMLKey(key string) bool {
	if key == "" || len(key) > maxFlatKeyLength || !isLetter(rune(key[0])) {
		return false
	}
	kind, _ := resolveScalarKindAndText(key)
	isOther := func(r rune) bool { return !isLetter(r) && r != '-' && r != '_' }
	return kind == String && !strings.ContainsFunc(key, isOther)
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r < ' ' || r > '~' && (r == utf8.RuneError || !unicode.IsPrint(r))
	})
}

// isPlainScalar reports whether rawText starts like a word or a <placeholder>, and has no comment or trailing space.
func isPlainScalar(rawText string) bool {
	return (isLetter(rune(rawText[0])) || hasOnlyCharacters(rawText[:1], digits+"<")) &&
		!strings.HasSuffix(rawText, " ") && !strings.Contains(rawText, " #")
}

// parseSimpleYAMLScalar parses a plain scalar, or a quoted one with only the common escapes. Otherwise it returns nil.
func parseSimpleYAMLScalar(rawText string) *Value {
	if rawText[0] == '"' {
		others := strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(rawText, `\\`, ""), `\"`, ""), `\n`, "")
		if content, err := strconv.Unquote(rawText); err == nil && !strings.Contains(others, `\`) {
			return &Value{Kind: String, Text: content}
		}
	}
	if inner, opened := strings.CutPrefix(rawText, "'"); opened {
		inner, closed := strings.CutSuffix(inner, "'")
		if closed && !strings.Contains(strings.ReplaceAll(inner, "''", ""), "'") {
			return &Value{Kind: String, Text: strings.ReplaceAll(inner, "''", "'")}
		}
	}
	if !isPlainScalar(rawText) || strings.HasSuffix(rawText, ":") {
		return nil
	}
	kind, content := resolveScalarKindAndText(rawText)
	return &Value{Kind: kind, Text: content}
}

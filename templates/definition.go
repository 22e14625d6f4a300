package templates

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
)

// Field is one key of a frontmatter, with its lines.
type Field struct{ key, lines string }

// NewStringField returns a field with a string value. The field is omitted if value is empty.
func NewStringField(key, value string) Field {
	if value == "" {
		return Field{}
	}
	return Field{key, key + ": " + document.FormatYAMLString(value) + "\n"}
}

// NewBoolField returns a field with the value true. The field is omitted if on is false.
func NewBoolField(key string, value bool) Field {
	if !value {
		return Field{}
	}
	return Field{key, key + ": true\n"}
}

// NewListField returns a field with a list of strings. The field is omitted if items is empty.
func NewListField(key string, items []string) Field {
	if len(items) == 0 {
		return Field{}
	}
	lines := key + ":\n"
	for _, item := range items {
		lines += "  - " + document.QuoteYAML(item) + "\n"
	}
	return Field{key, lines}
}

// RenderMarkdown returns body with fields as its frontmatter.
func RenderMarkdown(body string, fields ...Field) string {
	var header strings.Builder
	for _, field := range fields {
		header.WriteString(field.lines)
	}
	if header.Len() == 0 {
		return body
	}
	return "---\n" + header.String() + "---\n" + body
}

// RenderDefinition returns a new command, skill, rule or agent. fields replace the template's fields of the same key.
// name must contain no character that is special in YAML or Markdown.
func (s Set) RenderDefinition(kind, name, description string, fields ...Field) (string, error) {
	text, err := s.readTemplate("new/" + kind + ".md")
	if err != nil {
		return "", err
	}
	block := frontmatter.Read(source.NewFile("", []byte(text)))
	for _, field := range splitFrontmatterFields(text[:block.Body.Start]) {
		if field.key != "" && slices.ContainsFunc(fields, func(given Field) bool { return given.key == field.key }) {
			continue
		}
		switch lines := fillPlaceholders(field.lines, "name", name); {
		case field.lines == field.key+": {{description}}\n":
			fields = append(fields, NewStringField(field.key, description))
		case strings.Contains(lines, "{{description}}"):
			return "", fmt.Errorf("in the frontmatter of the template new/%s.md, "+
				"{{description}} must be a whole value, without quotes", kind)
		default:
			fields = append(fields, Field{field.key, lines})
		}
	}
	body := fillPlaceholders(block.Body.Text(), "name", name, "description", escapeBodyText(kind, description))
	return RenderMarkdown(body, fields...), nil
}

// splitFrontmatterFields splits by line, because a template need not be valid YAML before it is rendered.
func splitFrontmatterFields(header string) (fields []Field) {
	for line := range strings.Lines(header) {
		switch key, _, _ := strings.Cut(line, ":"); {
		case strings.HasPrefix(line, "---"), strings.TrimSpace(line) == "" && len(fields) == 0:
		case len(fields) > 0 && strings.ContainsAny(line[:1], " \t\n-]}"):
			fields[len(fields)-1].lines += line
		default:
			fields = append(fields, Field{key, line})
		}
	}
	return fields
}

// escapeBodyText escapes what Claude Code interprets in a body: an import or a comment in a rule,
// and a shell command, an argument or a link in a skill.
func escapeBodyText(kind, text string) string {
	switch kind {
	case "agent":
	case "rule":
		text = strings.NewReplacer("@", `\@`, "<!--", `\<!--`).Replace(text)
	default:
		text = strings.NewReplacer("!`", "!\\`", "```!", "``` !", "${CLAUDE_", `$\{CLAUDE_`, "](", `]\(`).Replace(text)
		text = regexp.MustCompile(`\$(\d|ARGUMENTS)`).ReplaceAllString(text, `\$0`)
	}
	if strings.HasPrefix(text, "---") {
		return `\` + text
	}
	return text
}

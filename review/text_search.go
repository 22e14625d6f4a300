package review

import (
	"encoding/json"
	"iter"
	"strings"

	"ccfg/core/source"
	"ccfg/review/jsonschema"
)

// mayRunClaude is a fast test, without parsing, for a command line in text that starts Claude Code.
func mayRunClaude(text string) bool {
	for before, after := range iterateTextAroundWord(text, "claude") {
		if strings.HasSuffix(before, "@anthropic-ai/") && strings.HasPrefix(after, "-code") {
			return true
		}
		argument := strings.TrimLeft(after, " \t\r\n")
		startsWord := before == "" || strings.ContainsAny(before[len(before)-1:], " \t|&;(`/\"'")
		hasArgument := argument != after && argument != "" && strings.ContainsAny(argument[:1], `-"'$\<>|`) &&
			!strings.HasPrefix(argument, "- ")
		if startsWord && hasArgument || strings.HasSuffix(before, "| ") {
			return true
		}
	}
	return false
}

// iterateTextAroundWord yields the line before, and the text after, each occurrence of uncommentedWord outside a
// comment line.
func iterateTextAroundWord(text, uncommentedWord string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for lineStart, at := len(text)-len(strings.TrimLeft(text, " \t")), 0; ; {
			i := strings.Index(text[at:], uncommentedWord)
			if i < 0 {
				return
			}
			if newline := strings.LastIndexByte(text[at:at+i], '\n'); newline >= 0 {
				lineStart = len(text) - len(strings.TrimLeft(text[at+newline+1:], " \t"))
			}
			before := text[lineStart : at+i]
			if at += i + len(uncommentedWord); !strings.HasPrefix(before, "#") && !yield(before, text[at:]) {
				return
			}
		}
	}
}

// findActionSchemas returns the schemas in claude_args of the Claude Code action. Many workflows use the action,
// so it avoids parsing YAML and accepts only valid JSON between single quotes.
func findActionSchemas(file *source.File) (found []embeddedSchema) {
	for before, after := range iterateTextAroundWord(file.Text, "claude_args:") {
		if before != "" {
			continue
		}
		value := findYAMLValueSpan(file, len(file.Text)-len(after))
		for _, rest := range iterateTextAroundWord(value.Text(), "--json-schema '") {
			text, _, closed := strings.Cut(rest, "'")
			if closed && json.Valid([]byte(text)) && !strings.Contains(text, "${{") {
				start := value.End - len(rest)
				found = append(found, embeddedSchema{Schema: jsonschema.Parse(file.Span(start, start+len(text)))})
			}
		}
	}
	return found
}

// findYAMLValueSpan returns the rest of a key's line from offset, and the lines indented below it.
func findYAMLValueSpan(file *source.File, offset int) source.Span {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	depth, end := indent(file.LineSpan(file.LineNumberAt(offset)).Text()), offset
	for line := range strings.Lines(file.Text[offset:]) {
		if end > offset && indent(line) <= depth && strings.TrimSpace(line) != "" {
			break
		}
		end += len(line)
	}
	return file.Span(offset, end)
}

package precommit

import (
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
)

// insertYAMLUnderKeys makes lines the first item under keyPath, and creates the keys that are missing.
// It returns false if the insertion point is not a block collection, or if the result does not parse.
func insertYAMLUnderKeys(file *source.File, lines string, keyPath ...string) (string, bool) {
	config, syntaxErr := document.ParseYAML(file.FullSpan())
	if syntaxErr != nil {
		return "", false
	}
	depth := len(keyPath)
	for depth > 0 && config.Get(keyPath[:depth]...) == nil {
		depth--
	}
	offset, indent := len(file.Text), ""
	if depth > 0 {
		member, _ := config.Get(keyPath[:depth-1]...).Member(keyPath[depth-1])
		keyLine, firstLine := member.KeySpan.Line(), file.LineSpan(member.Value.Span.Line())
		content := strings.TrimLeft(firstLine.Text(), " ")
		isFlow := strings.HasPrefix(content, "[") || strings.HasPrefix(content, "{")
		if len(member.Value.Items)+len(member.Value.Members) == 0 || firstLine.Line() <= keyLine || isFlow {
			return "", false
		}
		offset, indent = file.LineSpan(keyLine+1).Start, strings.TrimSuffix(firstLine.Text(), content)
	}
	text := insertMarkedBlock(file.Text, offset, file.LineEnding(), indent, nestYAMLUnderKeys(keyPath[depth:], lines))
	config, syntaxErr = document.ParseYAML(source.NewFile("", []byte(text)).FullSpan())
	return text, syntaxErr == nil && config.Get(keyPath...) != nil
}

// nestYAMLUnderKeys indents lines under a path of keys.
func nestYAMLUnderKeys(keys []string, lines string) string {
	if len(keys) == 0 {
		return lines
	}
	nested := keys[0] + ":\n"
	for line := range strings.Lines(nestYAMLUnderKeys(keys[1:], lines)) {
		nested += "  " + line
	}
	return nested
}

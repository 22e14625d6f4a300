package secret

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
)

// Leak is a string value that contains secrets.
type Leak struct {
	// Key is "" for an item of a list.
	Key     string
	Value   *document.Value
	Matches []Match
}

// FirstSecretSpan returns the span of the first secret.
func (l Leak) FirstSecretSpan() source.Span {
	return l.Value.Span.NarrowTo(l.Value.Text[l.Matches[0].Start:l.Matches[0].End])
}

// FindInDocument finds the secrets at any depth of a document.
func FindInDocument(root *document.Value) (leaks []Leak) {
	visitStrings(root, func(key, name string, value *document.Value) {
		if matches := FindInValue(name, value.Text); matches != nil {
			leaks = append(leaks, Leak{key, value, matches})
		}
	})
	return leaks
}

// KeepMatchesOutsideStrings returns the matches that are in no string value of root, such as those in comments.
func KeepMatchesOutsideStrings(root *document.Value, matches []Match) []Match {
	if len(matches) == 0 {
		return nil
	}
	var inside []Match
	visitStrings(root, func(_, _ string, value *document.Value) {
		inside = append(inside, Match{Start: value.Span.Start, End: value.Span.End})
	})
	inside = mergeMatches(inside)
	return slices.DeleteFunc(matches, func(match Match) bool {
		next := sort.Search(len(inside), func(i int) bool { return inside[i].End > match.Start })
		return next < len(inside) && inside[next].Start <= match.Start
	})
}

// visitStrings calls visit for each string in root. name is its key or, in a list, the preceding flag. The name of a
// "value" member is that of its object, and the name of the first item of "args" is a flag that ends "command".
func visitStrings(root *document.Value, visit func(key, name string, value *document.Value)) {
	var walk func(key, name string, value *document.Value)
	walk = func(key, name string, value *document.Value) {
		if value.Is(document.String) {
			visit(key, name, value)
			return
		}
		for i, name := range listFlagBeforeEachArgument(name, value.List()) {
			walk("", name, value.List()[i])
		}
		if value == nil {
			return
		}
		own, command := cmp.Or(value.Get("name").Str(), name), value.Get("command").Str()
		for _, member := range value.Members {
			switch member.Key {
			case "value":
				walk(member.Key, own, member.Value)
			case "args":
				walk(member.Key, command, member.Value)
			default:
				walk(member.Key, member.Key, member.Value)
			}
		}
	}
	walk("", "", root)
}

// listFlagBeforeEachArgument returns the flag before each item of an argument list that continues precedingText.
// A program's short password flag is returned as attachedPasswordFlag or separatePasswordFlag.
func listFlagBeforeEachArgument(precedingText string, items []*document.Value) (names []string) {
	if len(items) == 0 {
		return nil
	}
	line, flag := commandScanner{getPasswordFlag(path.Base(precedingText))}, getTrailingFlag(precedingText)
	for _, item := range items {
		isFlag, isAttached := line.scanWordForPasswordFlag(item.Str())
		if isAttached {
			flag = attachedPasswordFlag
		}
		names = append(names, flag)
		if flag = getTrailingFlag(item.Str()); isAttached {
			flag = ""
		} else if isFlag {
			flag = separatePasswordFlag
		}
	}
	return names
}

// getTrailingFlag returns the last word of text if it is a flag without a value, or else "".
func getTrailingFlag(text string) string {
	word := text[strings.LastIndexByte(text, ' ')+1:]
	if !strings.HasPrefix(word, "-") || strings.Contains(word, "=") {
		return ""
	}
	return word
}

// parseJSONOrMCPFrontmatter parses a JSON file, or the mcpServers of a Markdown file. It returns nil for any other
// file.
func parseJSONOrMCPFrontmatter(file *source.File) *document.Value {
	switch kind := path.Ext(file.Path); {
	case kind == ".json":
		return document.ParseLenientJSON(file.FullSpan())
	case kind == ".md" && strings.Contains(file.Text, "mcpServers"):
		return frontmatter.Read(file).IntendedFields.Get("mcpServers")
	}
	return nil
}

// findStructuredSecrets classifies each string value of file by its name, however far apart the two are in the text.
func findStructuredSecrets(file *source.File) (matches []Match) {
	visitStrings(parseJSONOrMCPFrontmatter(file), func(_, name string, value *document.Value) {
		start, end := value.Span.Start, value.Span.End
		if rawText := value.Span.Text(); len(rawText) > 1 && hasAnyPrefix(rawText, `"`, "'") {
			start, end = start+1, end-1
		}
		matches = append(matches, matchSecretValueOfKey(name, file.Text, start, end)...)
		if strings.Contains(file.Text[start:end], `\`) {
			matches = append(matches, findSecretsInEscapedString(name, value)...)
		}
	})
	return matches
}

// findSecretsInEscapedString returns the positions in the file of the secrets in a string with escapes, which a scan of
// the source text may misread. If a secret itself has an escape that cannot be located, the match covers the rest of
// the string.
func findSecretsInEscapedString(keyName string, value *document.Value) (matches []Match) {
	text, start := value.Span.File.Text[:value.Span.End], value.Span.Start
	for _, match := range FindInValue(keyName, value.Text) {
		quoted := document.QuoteJSON(value.Text[match.Start:match.End])
		escaped := quoted[1 : len(quoted)-1]
		offset := strings.Index(text[start:], escaped)
		if offset < 0 {
			return append(matches, Match{Start: start, End: len(text)})
		}
		start += offset + len(escaped)
		matches = append(matches, Match{Start: start - len(escaped), End: start})
	}
	return matches
}

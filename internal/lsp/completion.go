package lsp

import (
	"strings"

	"ccfg/core/document"
	"ccfg/core/sanitize"
	"ccfg/core/schema"
	"ccfg/internal/lsp/cursor"
)

// listCompletions returns every item that is valid at the cursor. The client filters them by the typed prefix.
func (q *documentQuery) listCompletions() any {
	items := q.completeImports()
	node, context, isJSON := q.locateCursor()
	switch {
	case node == nil || context.Argument:
	// A closing quote is a trigger character too, but starts no token.
	case !context.Quoted && strings.ContainsAny(q.file.Text[max(0, q.offset-1):q.offset], `"']}`):
	case context.Key && node.Fields != nil:
		items = q.completeKeys(node, context, isJSON)
	case !context.Key || !isJSON:
		items = q.completeValues(node, context, isJSON)
	}
	return nilIfEmpty(items)
}

func (q *documentQuery) completeImports() (items []completionItem) {
	name, choices := q.Memory().CompleteImport(q.file.Path, q.offset, q.Git.Home)
	for _, choice := range choices {
		item := completionItem{Label: choice, Kind: fileItem, TextEdit: textEdit{q.convertSpan(name), choice}}
		if strings.HasSuffix(choice, "/") {
			item.Kind = directoryItem
			if strings.HasPrefix(name.File.Text[name.End:], "/") {
				item.TextEdit.NewText = strings.TrimSuffix(choice, "/")
			}
		}
		if sanitize.RedactAndEscapeLine(choice) == choice {
			items = append(items, item)
		}
	}
	return items
}

func (q *documentQuery) completeKeys(node *schema.Schema, context cursor.Context,
	isJSON bool) (items []completionItem) {
	for _, field := range node.Fields {
		if field.Traits&schema.Ineffective != 0 {
			continue
		}
		text := addMissingQuotes(field.Name, context, isJSON)
		if !context.Colon && (!context.Quoted || isJSON && context.Unclosed) {
			text += ": "
		}
		edit := textEdit{q.convertSpan(context.Word), text}
		items = append(items, completionItem{field.Name, propertyItem, field.Summary, edit})
	}
	return items
}

func (q *documentQuery) completeValues(node *schema.Schema, context cursor.Context,
	isJSON bool) (items []completionItem) {
	add := func(word, text string) {
		if !isJSON && strings.HasSuffix(q.file.Text[:context.Word.Start], ":") {
			text = " " + text
		}
		items = append(items, completionItem{word, valueItem, "", textEdit{q.convertSpan(context.Word), text}})
	}
	for ; node != nil; node = node.Or {
		if node.Kind == document.Bool && !context.Quoted {
			add("true", "true")
			add("false", "false")
		}
		for _, word := range node.Enum {
			if isSafeWithoutEscaping(word) {
				add(word, addMissingQuotes(word, context, isJSON))
			}
		}
	}
	return items
}

// isSafeWithoutEscaping reports whether name, which may come from a file, is no secret and needs no JSON or YAML
// escape.
func isSafeWithoutEscaping(name string) bool {
	return name != "" && sanitize.RedactAndEscapeLine(name) == name &&
		!strings.ContainsAny(name, " \"'\\,#[]{}*&!|>%@`")
}

func addMissingQuotes(word string, context cursor.Context, isJSON bool) string {
	switch {
	case isJSON && !context.Quoted:
		return `"` + word + `"`
	case isJSON && context.Unclosed:
		return word + `"`
	}
	return word
}

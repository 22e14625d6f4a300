package cursor

import (
	"strings"

	"ccfg/core/source"
)

const fence = "---"

// LocateInFrontmatter returns the Context at offset, or false outside the frontmatter, which may be unclosed.
func LocateInFrontmatter(file *source.File, offset int) (Context, bool) {
	start := findLineEnd(file.Text, 0) + 1
	if offset < start || strings.TrimSpace(strings.TrimPrefix(file.Text[:start], source.BOM)) != fence {
		return Context{}, false
	}
	var b blockScanner
	for {
		line := file.Span(start, findLineEnd(file.Text, start))
		if strings.HasPrefix(line.Text(), fence) {
			return Context{}, false
		}
		if offset <= line.End {
			return b.locateInLine(line, offset)
		}
		if text := strings.TrimSpace(line.Text()); text != "" && text[0] != '#' {
			b.pushLineDashesAndKey(line)
		}
		start = line.End + 1
	}
}

// blockScanner tracks the indentation of YAML block style.
type blockScanner struct{ stack []blockLevel }

// blockLevel is a key or a list item under which later lines can be nested.
type blockLevel struct {
	key    string
	column int
	// value is the rest of the level's own line.
	value source.Span
}

// pushLineDashesAndKey pushes the dashes and the key that start line, and returns the rest.
// isBareScalar is true if line has no key and does not continue an earlier value.
func (b *blockScanner) pushLineDashesAndKey(line source.Span) (rest source.Span, isBareScalar bool) {
	rest = trimLeft(line)
	b.popIndentLevels(rest.Start-line.Start, hasDashPrefix(rest.Text()))
	if top := len(b.stack) - 1; top >= 0 && b.stack[top].value.Text() != "" {
		return b.stack[top].value, false
	}
	for hasDashPrefix(rest.Text()) {
		b.stack = append(b.stack, blockLevel{key: Item, column: rest.Start - line.Start})
		rest = trimLeft(rest.Sub(1, len(rest.Text())))
	}
	key, value, found := cutKey(rest)
	if !found {
		return rest, true
	}
	b.stack = append(b.stack, blockLevel{key, rest.Start - line.Start, value})
	if strings.HasPrefix(value.Text(), "#") {
		b.stack[len(b.stack)-1].value = source.Span{}
	}
	return value, false
}

// popIndentLevels removes the levels that do not contain a line at column. A list may have the same indent as its key.
func (b *blockScanner) popIndentLevels(column int, isListItem bool) {
	for ; len(b.stack) > 0; b.stack = b.stack[:len(b.stack)-1] {
		top := b.stack[len(b.stack)-1]
		if top.column < column || top.column == column && isListItem && top.key != Item {
			return
		}
	}
}

func (b *blockScanner) locateInLine(line source.Span, offset int) (Context, bool) {
	file, typed := line.File, line.File.Span(line.Start, offset)
	if strings.HasPrefix(strings.TrimSpace(typed.Text()), "#") || strings.Contains(typed.Text(), " #") {
		return Context{}, false
	}
	rest, isBare := b.pushLineDashesAndKey(typed)
	var context Context
	for _, level := range b.stack {
		context.Path = append(context.Path, level.key)
	}
	if rest.Text() != "" && strings.IndexByte(`[{"'`, rest.Text()[0]) >= 0 {
		inner := locateInFlowCollection(file, context.Path, rest.Start, offset)
		inner.Key = inner.Key || isBare && len(inner.Path) == len(context.Path)
		return inner, true
	}
	context.Key = isBare
	return context.withWordAtCursor(file, rest.Start, offset), true
}

func trimLeft(text source.Span) source.Span {
	text.Start = text.End - len(strings.TrimLeft(text.Text(), " \t"))
	return text
}

func hasDashPrefix(text string) bool { return text == "-" || strings.HasPrefix(text, "- ") }

// cutKey splits "key: value".
func cutKey(text source.Span) (key string, value source.Span, found bool) {
	before, after, found := strings.Cut(text.Text(), ":")
	key = strings.Trim(before, `"' `)
	isSeparated := after == "" || after[0] == ' ' || after[0] == '\t'
	if !found || !isSeparated || key == "" || strings.TrimLeftFunc(key, isNameRune) != "" {
		return "", text, false
	}
	return key, trimLeft(text.Sub(len(before)+1, len(text.Text()))), true
}

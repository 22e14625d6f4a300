package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ccfg/core/source"
)

// AddJSONMember returns the text of file with value, which is compact JSON, as a new member at keyPath. It only
// inserts text, formatted like the siblings, and creates missing parent objects. A blank file counts as {}.
func AddJSONMember(file *source.File, value string, keyPath ...string) (string, error) {
	editor, parent, missing, err := findDeepestExistingValue(file, keyPath)
	if err != nil {
		return "", err
	}
	if len(missing) == 0 {
		return "", fmt.Errorf("%q already exists", strings.Join(keyPath, "."))
	}
	return editor.appendChild(parent, QuoteJSON(missing[0])+": ", wrapInObjects(missing[1:], value))
}

// AppendJSONItem is AddJSONMember for a new last item of the list at keyPath.
func AppendJSONItem(file *source.File, item string, keyPath ...string) (string, error) {
	editor, list, missing, err := findDeepestExistingValue(file, keyPath)
	switch {
	case err != nil:
		return "", err
	case len(missing) > 0:
		return AddJSONMember(file, "["+item+"]", keyPath...)
	case !list.Is(List):
		return "", fmt.Errorf("%q is %s, not a list", strings.Join(keyPath, "."), list.Kind)
	}
	return editor.appendChild(list, "", item)
}

// jsonEditor inserts values into a parsed file.
type jsonEditor struct {
	*source.File
	root *Value
}

// findDeepestExistingValue follows keys as far as they exist, and returns the remaining ones as missing.
func findDeepestExistingValue(file *source.File, keys []string) (_ jsonEditor, deepest *Value, missing []string,
	_ error) {
	if file.IsBlank() {
		file = &source.File{Path: file.Path, Text: file.Text + "{}" + file.LineEnding()}
	}
	root, syntaxErr := ParseJSON(file.FullSpan())
	if syntaxErr != nil {
		return jsonEditor{}, nil, nil, fmt.Errorf("line %d: %w", syntaxErr.At.Line(), syntaxErr)
	}
	editor, deepest := jsonEditor{file, root}, root
	for i, key := range keys {
		switch {
		case !deepest.Is(Object):
			line := deepest.Span.Line()
			return editor, nil, nil, fmt.Errorf("line %d: expected an object, got %s", line, deepest.Kind)
		case deepest.Get(key) == nil:
			return editor, deepest, keys[i:], nil
		}
		deepest = deepest.Get(key)
	}
	return editor, deepest, nil, nil
}

func wrapInObjects(keyPath []string, value string) string {
	for _, key := range slices.Backward(keyPath) {
		value = "{" + QuoteJSON(key) + ":" + value + "}"
	}
	return value
}

// appendChild returns the text with value appended to container. keyPrefix is `"key": ` for an object, or else "".
func (t jsonEditor) appendChild(container *Value, keyPrefix, value string) (string, error) {
	closingOffset := container.Span.End - 1
	end := len(strings.TrimRight(t.Text[:closingOffset], whitespace))
	last, hasChildren := findLastChildStart(container)
	before, indent, after := "", "", ""
	switch {
	case hasChildren && t.isAtLineStart(last):
		before, indent = ",", t.getIndentAt(last)
	case hasChildren:
		line, err := formatOnOneLine(value)
		return t.Text[:end] + ", " + keyPrefix + line + t.Text[end:], err
	default:
		indent = t.getIndentAt(container.Span.Start) + t.getIndentUnit()
		if !t.isAtLineStart(closingOffset) {
			after = "\n" + t.getIndentAt(container.Span.Start)
		}
	}
	var indented bytes.Buffer
	err := json.Indent(&indented, []byte(value), indent, t.getIndentUnit())
	inserted := before + "\n" + indent + keyPrefix + indented.String() + after
	return t.Text[:end] + strings.ReplaceAll(inserted, "\n", t.LineEnding()) + t.Text[end:], err
}

func formatOnOneLine(value string) (string, error) {
	var lines bytes.Buffer
	err := json.Indent(&lines, []byte(value), "", "")
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(lines.String()), err
}

// findLastChildStart returns the offset of the last item or key of container, if there is one.
func findLastChildStart(container *Value) (int, bool) {
	if n := len(container.Members); n > 0 {
		return container.Members[n-1].KeySpan.Start, true
	}
	if n := len(container.Items); n > 0 {
		return container.Items[n-1].Span.Start, true
	}
	return 0, false
}

func (t jsonEditor) isAtLineStart(offset int) bool {
	return strings.HasSuffix(strings.TrimRight(t.Text[:offset], " \t"), "\n")
}

func (t jsonEditor) getIndentAt(offset int) string {
	line := t.Text[strings.LastIndexByte(t.Text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// getIndentUnit returns one level of the file's indentation.
func (t jsonEditor) getIndentUnit() string {
	if last, hasChildren := findLastChildStart(t.root); hasChildren && t.isAtLineStart(last) {
		return strings.TrimPrefix(t.getIndentAt(last), t.getIndentAt(t.root.Span.Start))
	}
	return "  "
}

package cursor

import (
	"slices"
	"strings"

	"ccfg/core/source"
)

// LocateInJSON returns the Context at a byte offset in a JSON file.
func LocateInJSON(file *source.File, offset int) Context {
	return locateInFlowCollection(file, nil, 0, offset)
}

// flowLevel is an unclosed list or object.
type flowLevel struct {
	isObject bool
	key      string
	// inValue is true from the colon after key until the value is complete.
	inValue bool
}

// flowScanner tracks the brackets, commas and colons of JSON and of YAML flow style.
type flowScanner struct {
	stack []flowLevel
	// lastToken is the latest string or word. It becomes a key if a colon follows.
	lastToken string
}

// locateInFlowCollection scans from start, where the value at parentPath begins, up to offset.
func locateInFlowCollection(file *source.File, parentPath []string, start, offset int) Context {
	var f flowScanner
	for at := start; at < offset; {
		end, quoted, closed := scanToken(file.Text, at)
		switch text := file.Text[at:end]; {
		case isDelimiter(text[0]):
			f.scanDelimiter(text[0])
		case offset < end || offset == end && !closed:
			context := f.newCursorContext(parentPath)
			context.Quoted, context.Unclosed = quoted, quoted && !closed
			return context.withWordAtCursor(file, at, offset)
		default:
			f.lastToken = strings.Trim(text, `"'`)
			f.endValue()
		}
		at = end
	}
	return f.newCursorContext(parentPath).withWordAtCursor(file, offset, offset)
}

func isDelimiter(c byte) bool { return strings.IndexByte("{}[]:, \t\r\n", c) >= 0 }

// scanToken returns the end of the delimiter, string or word at start. An unclosed string ends with its line.
func scanToken(text string, start int) (end int, quoted, closed bool) {
	first := text[start]
	if isDelimiter(first) {
		return start + 1, false, false
	}
	quoted = first == '"' || first == '\''
	depth := 0
	for end = start + 1; end < len(text) && text[end] != '\n' && text[end] != '\r'; end++ {
		switch c := text[end]; {
		case quoted && c == first:
			return end + 1, true, true
		case first == '"' && c == '\\' && end+1 < len(text) && (text[end+1] == '"' || text[end+1] == '\\'):
			end++
		case quoted:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth <= 0 && isDelimiter(c):
			return end, false, false
		}
	}
	return end, quoted, false
}

func (f *flowScanner) scanDelimiter(c byte) {
	switch top := len(f.stack) - 1; {
	case c == '{' || c == '[':
		f.stack = append(f.stack, flowLevel{isObject: c == '{'})
	case top < 0:
	case c == '}' || c == ']':
		f.stack = f.stack[:top]
		f.endValue()
	case c == ',':
		f.endValue()
	case c == ':' && f.stack[top].isObject:
		f.stack[top].key, f.stack[top].inValue = f.lastToken, true
	}
}

// endValue does not wait for the comma, which is often typed last.
func (f *flowScanner) endValue() {
	if len(f.stack) > 0 {
		f.stack[len(f.stack)-1].inValue = false
	}
}

func (f *flowScanner) newCursorContext(parentPath []string) Context {
	context := Context{Path: slices.Clone(parentPath)}
	for i, level := range f.stack {
		if level.isObject && !level.inValue && i == len(f.stack)-1 {
			context.Key = true
		} else {
			context.Path = append(context.Path, level.key)
		}
	}
	return context
}

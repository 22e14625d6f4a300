package document

import (
	"errors"
	"sort"
	"strings"

	"ccfg/core/source"
)

// locateYAMLError locates and describes err, an error of yaml.v3. The line number in err is often that of an enclosing
// value, so it searches for the shortest prefix of lines that fails with the same error.
func locateYAMLError(text source.Span, escapedText string, err error) *SyntaxError {
	var ends []int
	end := 0
	for line := range strings.Lines(escapedText) {
		end += len(line)
		ends = append(ends, end)
	}
	index := sort.Search(len(ends)-1, func(i int) bool {
		_, prefixErr := decodeYAMLNode(escapedText[:ends[i]])
		return prefixErr != nil && prefixErr.Error() == err.Error()
	})
	line := text.File.LineSpan(text.Line() + index)
	line.Start, line.End = max(line.Start, text.Start), min(line.End, text.End)
	line.End = max(line.Start, line.End)
	at := line.NarrowTo(strings.TrimSpace(line.Text()))
	if strings.Contains(err.Error(), "exceeded max depth") {
		return newDepthError(at)
	}
	// Without a normal space after the colon, the line is a scalar, and parsing fails only at the next key.
	for _, line := range []source.Span{line, text.File.LineSpan(line.Line() - 1)} {
		key, _, found := strings.Cut(strings.TrimLeft(line.Text(), " "), ":\u00a0")
		if found && isSimpleYAMLKey(key) && line.Start >= text.Start {
			return &SyntaxError{At: line.NarrowTo("\u00a0"), Message: "a no-break space after a colon"}
		}
	}
	return &SyntaxError{At: at, Message: describeYAMLError(err, line.Text())}
}

const colonInValue = "a colon in an unquoted value"

// describeYAMLError matches the text of err, because yaml.v3 has no typed syntax errors.
func describeYAMLError(err error, line string) string {
	has := func(part string) bool { return strings.Contains(err.Error(), part) }
	switch {
	case strings.HasPrefix(line, "<<<<<<<"), strings.HasPrefix(line, "======="):
		return "a merge conflict"
	case strings.HasPrefix(line, "```"):
		return "a code fence"
	case has("unknown anchor"), has("alphabetic or numeric"):
		return "a value that starts with * or & and has no quotes"
	case has("tab character"), strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "a tab as indentation"
	case has("cannot start any token"), has("comment or line break"), has(" tag"), has("expected whitespace"):
		return "a value that starts with punctuation and has no quotes"
	case has("mapping values are not allowed"):
		return colonInValue
	case has("escape"), has("hexdecimal"):
		return "a backslash between double quotes"
	case has("end of stream"), has("document indicator"):
		return "a quote that is never closed"
	case has("expected ',' or"), has("expected node content"):
		return "a missing comma or bracket"
	case has("could not find expected ':'"):
		return "a line that is neither a key nor indented"
	case has("sequence entries are not allowed"):
		return "a list that starts on the line of its key"
	case errors.Is(err, errSecondDocument), has("<document start>"):
		return "text after the end of the document"
	}
	return "wrong indentation, or text after a closing quote or bracket"
}

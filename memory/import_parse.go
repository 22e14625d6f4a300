package memory

import (
	"iter"
	"path"
	"strings"
	"unicode/utf8"

	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
	"ccfg/core/vfs"
)

// trailingPunctuation may follow a path that ends in .md.
const trailingPunctuation = ".,:;!?)]}"

// ccfg's own limits, far above real usage.
const (
	// maxImportRefs limits the @paths that are followed or diagnosed in one file.
	maxImportRefs = 5000
	// maxPathLength is in bytes, and maxPathDepth in directories. A word that exceeds either is not a path.
	maxPathLength = 1024
	maxPathDepth  = 32
)

// importRef is an @path that Claude Code treats as an import.
type importRef struct {
	// at covers the @ and the path, without trailing punctuation.
	at   source.Span
	path string
	// isInMarkup is true in a code span or tag, where an @path is an import only inside a list item.
	isInMarkup bool
}

// resolveTarget returns the imported path, or "" if it starts with "~/" and home is "".
func (ref importRef) resolveTarget(home string) string {
	rest, inHome := strings.CutPrefix(ref.path, "~/")
	switch {
	case inHome && home == "":
		return ""
	case inHome:
		return path.Join(home, rest)
	case hasDrivePrefix(ref.path):
		return path.Clean("/" + ref.path)
	}
	return vfs.Abs(path.Dir(ref.at.Path()), ref.path)
}

// findCandidateImportPrefixes returns strings one of which occurs in every valid or malformed import of body. Most @
// signs start a code span or are in an email address; if all are, the Markdown need not be parsed.
func findCandidateImportPrefixes(body source.Span) (prefixes []string) {
	const maxPrefixes, maxLength = 8, 24
	for at := range findAtSigns(body) {
		before := body.File.Text[body.Start:at]
		rest, afterTick := strings.CutSuffix(before, "`")
		opensCode := afterTick && (rest == "" || strings.IndexByte(" \n(", rest[len(rest)-1]) >= 0)
		if opensCode || before != "" && isAlphanumeric(before[len(before)-1]) {
			continue
		}
		if len(prefixes) == maxPrefixes {
			return []string{"@"}
		}
		prefix, _, _ := strings.Cut(readLeadingWord(body.File.Text[at:min(at+maxLength, body.End)]), `\`)
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}

// findImports lists the imports in the order in which Claude Code follows them.
func findImports(parts []markdown.Part) (found []importRef) {
	fromItemLine := map[int]int{} // offset of the @ to index in found
	for _, part := range parts {
		for _, span := range listSpansScannedForImports(part) {
			for start := range findAtSigns(span) {
				earlier, repeated := fromItemLine[start]
				if repeated {
					found[earlier].isInMarkup = false
				}
				if isInsideImportPath(span, start) {
					continue
				}
				ref, ok := parseImportAt(span, start)
				if !ok || repeated && found[earlier].path == ref.path {
					continue
				}
				if ref.isInMarkup = part.Kind == markdown.ItemLine; ref.isInMarkup {
					fromItemLine[start] = len(found)
				}
				if found = append(found, ref); len(found) == maxImportRefs {
					return found
				}
			}
		}
	}
	return found
}

// findImportLimitOverflow returns the position of the first @ beyond maxImportRefs, or nil.
func findImportLimitOverflow(parts []markdown.Part) *markdown.Limit {
	var inItemLines, elsewhere int // counted separately, because list item lines also occur as plain text
	for _, part := range parts {
		for start := range findAtSigns(part.Span) {
			if !canStartImport(part.Span, start) {
				continue
			}
			if part.Kind == markdown.ItemLine {
				inItemLines++
			} else {
				elsewhere++
			}
			if max(inItemLines, elsewhere) > maxImportRefs {
				return &markdown.Limit{At: part.File.Span(start, start+1), Message: "more than 5,000 @ words"}
			}
		}
	}
	return nil
}

// listSpansScannedForImports returns the spans of part in which Claude Code looks for imports.
func listSpansScannedForImports(part markdown.Part) []source.Span {
	switch {
	case part.Kind == markdown.PlainText, part.Kind == markdown.ItemLine:
		return []source.Span{part.Span}
	case isCommentBlock(part):
		return splitAroundComments(part.Span)
	}
	return nil
}

// findAtSigns yields the file offset of each @ in span.
func findAtSigns(span source.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		for {
			i := strings.IndexByte(span.Text(), '@')
			if i < 0 || !yield(span.Start+i) {
				return
			}
			span.Start += i + 1
		}
	}
}

// parseImportAt parses the import, if any, whose @ is at atSignOffset, a file offset within span.
func parseImportAt(span source.Span, atSignOffset int) (importRef, bool) {
	if !isWordStart(span, atSignOffset) {
		return importRef{}, false
	}
	rawPath, _, _ := strings.Cut(readLeadingWord(span.File.Text[atSignOffset+
		1:min(span.End, atSignOffset+2+maxPathLength)]), "#")
	bare := strings.TrimRight(rawPath, trailingPunctuation)
	keepsPunctuation := bare != rawPath && !strings.HasSuffix(strings.ToLower(bare), ".md")
	if !hasValidPathStart(rawPath) || isPathTooLong(rawPath) || keepsPunctuation {
		return importRef{}, false
	}
	unescaped := strings.TrimRight(strings.ReplaceAll(bare, `\ `, " "), " ")
	return importRef{at: span.File.Span(atSignOffset, atSignOffset+1+len(bare)), path: unescaped}, true
}

// isInsideImportPath reports whether the @ at offset follows an escaped space in the path of an earlier @.
func isInsideImportPath(span source.Span, offset int) bool {
	before := span.File.Text[max(span.Start, offset-maxPathLength):offset]
	if !strings.HasSuffix(before, `\ `) {
		return false
	}
	at := strings.LastIndexByte(before, '@')
	return at >= 0 && readLeadingWord(before[at:]) == before[at:] && isWordStart(span, offset-len(before)+at)
}

func isPathTooLong(rawPath string) bool {
	return len(rawPath) > maxPathLength || strings.Count(rawPath, "/") > maxPathDepth
}

func isWordStart(span source.Span, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(span.File.Text[span.Start:offset])
	return offset == span.Start || source.IsSpace(before)
}

// readLeadingWord returns text up to the first whitespace or backslash that is not part of an escaped space.
func readLeadingWord(text string) string {
	for i, r := range text {
		escapedSpace := strings.HasPrefix(text[i:], `\ `) || r == ' ' && i > 0 && text[i-1] == '\\'
		if (r == '\\' || source.IsSpace(r)) && !escapedSpace {
			return text[:i]
		}
	}
	return text
}

func hasValidPathStart(rawPath string) bool {
	return rawPath != "" && rawPath != "/" &&
		(isAlphanumeric(rawPath[0]) || strings.IndexByte("._-/", rawPath[0]) >= 0 || strings.HasPrefix(rawPath, "~/"))
}

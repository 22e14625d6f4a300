package memory

import (
	"cmp"
	"strings"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"

	"ccfg/core/frontmatter"
	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
)

const commentOpen, commentClose = "<!--", "-->"

// parsedFile is a file as Claude Code parses it, independent of how it is loaded.
type parsedFile struct {
	file *source.File
	// text has no frontmatter and no block comments.
	text    string
	parts   []markdown.Part
	links   []markdown.Link
	imports []importRef
	// limit is where the file exceeds a limit of ccfg's parser, or nil.
	limit *markdown.Limit
}

func parseFileCached(file *source.File) *parsedFile { return source.ComputeOnce(file, parseFile) }

func parseFile(file *source.File) *parsedFile {
	if file.Encoding != source.UTF8 { // Claude Code does not decode UTF-16
		return &parsedFile{file: file, text: replaceInvalidUTF8(string(file.Encoding.Encode(file.Text)))}
	}
	body := findBodySpan(file)
	prefixes := findCandidateImportPrefixes(body)
	if strings.Contains(body.Text(), commentOpen) {
		prefixes = append(prefixes, commentOpen, commentClose)
	}
	document := markdown.Parse(body, prefixes...)
	text, imports := replaceInvalidUTF8(stripComments(body, document.Parts)), findImports(document.Parts)
	limit := cmp.Or(findImportLimitOverflow(document.Parts), document.Limit)
	return &parsedFile{file, text, document.Parts, document.Links, imports, limit}
}

// findBodySpan skips the frontmatter and the whitespace after it. Without frontmatter a BOM is kept, and makes the
// first line plain text.
func findBodySpan(file *source.File) source.Span {
	block := frontmatter.Read(file)
	if block.Span.IsZero() {
		return file.FullSpan()
	}
	return file.Span(len(file.Text)-len(strings.TrimLeftFunc(block.Body.Text(), source.IsSpace)), len(file.Text))
}

// stripComments removes the comments of each top-level block that starts with one. If there is such a block,
// it also converts line endings to LF.
func stripComments(body source.Span, parts []markdown.Part) string {
	var kept strings.Builder
	text, done := body.File.Text, body.Start
	for _, part := range parts {
		if part.Nested || !isCommentBlock(part) {
			continue
		}
		kept.WriteString(text[done:part.Start])
		done = len(text) - len(strings.TrimLeft(text[part.End:], "\r\n"))
		var rest strings.Builder
		for _, span := range splitAroundComments(body.File.Span(part.Start, done)) {
			rest.WriteString(span.Text())
		}
		if trimSpace(rest.String()) != "" {
			kept.WriteString(rest.String())
		}
	}
	if done == body.Start {
		return body.Text()
	}
	kept.WriteString(text[done:])
	return strings.ReplaceAll(strings.ReplaceAll(kept.String(), "\r\n", "\n"), "\r", "\n")
}

func hasCommentPrefix(part markdown.Part) bool {
	return part.Kind == markdown.HTMLBlock && strings.HasPrefix(strings.TrimLeft(part.Text(), " \t"), commentOpen)
}

func isCommentBlock(part markdown.Part) bool {
	return hasCommentPrefix(part) && strings.Contains(part.Text(), commentClose)
}

func isUnclosedComment(part markdown.Part) bool {
	return hasCommentPrefix(part) && !isCommentBlock(part)
}

// isNonCommentHTMLBlock reports whether part is HTML other than a closed comment. Such a block has no imports.
func isNonCommentHTMLBlock(part markdown.Part) bool {
	return part.Kind == markdown.HTMLBlock && !isCommentBlock(part)
}

// splitAroundComments returns the spans before, between and after the closed comments in span.
func splitAroundComments(span source.Span) (outside []source.Span) {
	for {
		before, inside, _ := strings.Cut(span.Text(), commentOpen)
		_, after, closed := strings.Cut(inside, commentClose)
		if !closed {
			return append(outside, span)
		}
		outside = append(outside, span.Sub(0, len(before)))
		span.Start = span.End - len(after)
	}
}

func replaceInvalidUTF8(text string) string {
	if !utf8.ValidString(text) {
		text, _ = encoding.UTF8.NewDecoder().String(text)
	}
	return text
}

package frontmatter

import (
	"strings"
	"unicode"

	"ccfg/core/check"
	"ccfg/core/source"
)

// maxPreambleLines is the number of lines that may precede a block that is still taken to be intended frontmatter.
const maxPreambleLines = 8

// detectMalformedFences searches for keys near the top of a file in which Claude Code finds no frontmatter.
func (b *Block) detectMalformedFences() {
	if strings.HasPrefix(b.Body.Text(), fence+"\r") && isOneLine(b.Body) {
		b.recordCRLineEndings()
		return
	}
	opening, start, found := findFirstKey(b.Body)
	if !found {
		return
	}
	text, closing := cutAtClosingFence(b.Body.File.Span(start, b.Body.End))
	if problem := diagnoseFences(b.Body, opening, closing); problem != nil {
		b.IntendedFields, b.Problems = parseEntriesIndividually(text).intended, []Problem{*problem}
	}
}

// recordCRLineEndings records the problem of a file whose lines end in CR without LF.
func (b *Block) recordCRLineEndings() {
	inside, _, _ := strings.Cut(b.Body.Text()[len(fence):], fence)
	// Both files have the same length, so spans are valid in either.
	withLF := (&source.File{Text: strings.ReplaceAll(b.Body.File.Text, "\r", "\n")}).Span(b.Body.Start, b.Body.End)
	b.IntendedFields = parseEntriesIndividually(withLF.Sub(len(fence), len(fence)+len(inside))).intended
	b.IntendedFields.RemapSpans(func(span *source.Span) { span.File = b.Body.File })
	const message = "the file has CR line endings, which hide the frontmatter"
	problem := newProblem(Unrecognized, b.Body.Sub(0, len(fence)), message, "save the file with LF line endings")
	problem.Fix = check.NewReplaceFix("convert the line endings to LF", b.Body, withLF.Text())
	b.Problems = []Problem{*problem}
}

// findFirstKey finds a key that starts body or follows an early line of dashes, which it returns as openingFence.
func findFirstKey(body source.Span) (openingFence source.Span, keyOffset int, found bool) {
	// A whole file is sometimes pasted together with the code fence in which it was displayed.
	first, rest, _ := strings.Cut(body.Text(), "\n")
	if strings.HasPrefix(first, "```") && strings.HasPrefix(rest, fence) {
		body.Start += len(first)
	}
	count := 0
	for line := range splitLines(body) {
		text := strings.TrimFunc(line.Text(), source.IsSpace)
		switch key, _ := cutKey(text); {
		case text == "":
			continue
		case key != "" && unicode.IsLower(rune(key[0])) && (count == 0 || !openingFence.IsZero()):
			return openingFence, line.Start, true
		case isFenceLike(text):
			openingFence = line
		case count > maxPreambleLines, strings.HasPrefix(text, "```"), strings.HasPrefix(text, "~~~"):
			return openingFence, 0, false
		case text[0] != '#':
			openingFence = source.Span{}
		}
		if count++; count > 2*maxPreambleLines {
			break
		}
	}
	return openingFence, 0, false
}

func isFenceLike(line string) bool {
	line = strings.TrimSuffix(line, "yaml")
	return len(line) >= 2 && strings.Trim(line, "-–— ") == ""
}

// cutAtClosingFence returns the leading YAML-like lines of rest, and the line of dashes or dots after them, if any.
func cutAtClosingFence(rest source.Span) (text, closing source.Span) {
	for line := range splitLines(rest) {
		trimmed := strings.TrimSpace(line.Text())
		if isFenceLike(trimmed) || trimmed == "..." {
			return rest.File.Span(rest.Start, line.Start), line
		}
		if key, _ := cutKey(line.Text()); key == "" && trimmed != "" && !startsWithAny(line.Text(), " \t-#]") {
			return rest.File.Span(rest.Start, line.Start), closing
		}
	}
	return rest, closing
}

// diagnoseFences returns the problem with the fences, either of which may be zero. It returns nil for plain text.
func diagnoseFences(body, openingFence, closingFence source.Span) *Problem {
	file := body.File
	switch {
	case closingFence.IsZero() && (openingFence.IsZero() || openingFence.Start > body.Start):
		return nil
	case file.Encoding != source.UTF8:
		return DetectUTF16Problem(file)
	case openingFence.IsZero():
		const help = `start the file with a "---" line`
		return newProblem(Unrecognized, firstLine(body), `the frontmatter has no opening "---"`, help)
	case closingFence.IsZero():
		const help = `add a "---" line after its last key`
		return newProblem(Unrecognized, openingFence, "the frontmatter is never closed", help)
	}
	openingFence = trimSpan(openingFence)
	before := file.Span(body.Start, openingFence.Start)
	const message = "the frontmatter is not at the very start of the file"
	problem := newProblem(Unrecognized, openingFence, message, `make "---" the first line`)
	if trimSpan(before).Text() != "" {
		return problem
	}
	var edits []check.Edit
	for _, line := range []source.Span{trimSpan(closingFence), openingFence} {
		if line.Text() != fence {
			problem.At, problem.Help = line, `write "---"`
			problem.Message = check.Quote(line.Text()) + " is not a frontmatter fence"
			edits = append(edits, check.Edit{At: line, Text: fence})
		}
	}
	if before.Text() != "" {
		edits = append(edits, check.Edit{At: before})
	}
	problem.Fix = &check.Fix{Label: "correct the fences", Edits: check.SortEdits(edits)}
	return problem
}

// DetectUTF16Problem returns the problem of a file that is encoded as UTF-16, whether or not it has frontmatter.
func DetectUTF16Problem(file *source.File) *Problem {
	const message = "the file is saved as UTF-16, which Claude Code does not decode"
	problem := newProblem(Unrecognized, file.FileLevelSpan(), message, "save it as UTF-8")
	problem.Fix = &check.Fix{Label: "save the file as UTF-8", SaveAsUTF8: file.Path}
	return problem
}

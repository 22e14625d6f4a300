// Package markdown finds plain text, HTML, code and links in Markdown, with their spans.
//
// Claude Code's Markdown has no tables or strikethrough, and its lists, quotes and HTML end at other positions than
// in CommonMark. So this package parses the blocks itself, and uses goldmark only for inline markup.
// Start with Parse, then blocks.go and inline.go.
package markdown

import (
	"slices"
	"sort"
	"strings"

	"ccfg/core/source"
)

// Limits that keep time and memory linear in the length of the text.
const (
	// maxNesting is how many quotes and list items may be open at once.
	maxNesting = 64
	// maxParagraphSize is the size in bytes of the longest paragraph whose markup is parsed.
	maxParagraphSize = 256 << 10
	// inlineBudget limits, over one text, the sum of each paragraph's length times its lines and delimiters.
	// No paragraph counts as shorter than minParagraphWeight, which limits the nodes that goldmark allocates.
	inlineBudget       = 1 << 29
	minParagraphWeight = 4 << 10
	// maxParts limits the length of each list in a Document.
	maxParts = 100_000
)

// Document has the parts and links of a text, each in the order in which Claude Code visits them.
type Document struct {
	Parts []Part
	// Links are links, images and link definitions.
	Links []Link
	// Limit is the first limit that the text exceeds, or nil.
	Limit *Limit
	code  []source.Span
}

// Limit is a position from which markup is treated as plain text, or is skipped.
type Limit struct {
	At source.Span
	// Message is a noun phrase: "a paragraph of over 256 KiB".
	Message string
}

// Kind is the type of a Part.
type Kind int

// The kinds of part.
const (
	// PlainText is a run of text on one line with no markup in it.
	PlainText Kind = iota
	// ItemLine is a whole line of a list item's text, markup included. The item's PlainText follows its lines.
	ItemLine
	// Tag is a tag or comment within a line.
	Tag
	// HTMLBlock is a block of HTML or a comment, without its last line ending.
	HTMLBlock
)

// Part is one segment of a document.
type Part struct {
	source.Span
	Kind Kind
	// Nested means that an HTMLBlock is inside a list or a quote.
	Nested bool
}

// Parse parses the blocks of body that contain one of searchStrings, and keeps the parts that contain the first byte of
// one. That makes it very fast on a text with few searchStrings.
func Parse(body source.Span, searchStrings ...string) *Document {
	p := markdownParser{
		Document: &Document{}, body: body, text: body.Text(), triggers: searchStrings, budget: inlineBudget,
	}
	if containsAny(p.text, searchStrings) {
		p.parseBlocks(splitLines(p.text), container{})
		p.parseInlines()
	}
	return p.Document
}

// IsInCodeBlock reports whether offset, the file position of a trigger, is in a fenced or indented code block.
func (d *Document) IsInCodeBlock(offset int) bool {
	i := sort.Search(len(d.code), func(i int) bool { return d.code[i].End > offset })
	return i < len(d.code) && d.code[i].Start <= offset
}

// markdownParser builds a Document. Its offsets are relative to body.
type markdownParser struct {
	*Document
	body     source.Span
	text     string
	triggers []string

	// leaves are the blocks with a trigger. Their markup is parsed last, because a link may be defined anywhere.
	leaves []leaf
	labels map[string]bool
	budget int
}

func (p *markdownParser) addPart(kind Kind, start, end int, nested bool) {
	for _, trigger := range p.triggers {
		if strings.IndexByte(p.text[start:end], trigger[0]) >= 0 && p.checkBelowPartLimit(len(p.Parts), start) {
			p.Parts = append(p.Parts, Part{p.body.Sub(start, end), kind, nested})
			return
		}
	}
}

// checkBelowPartLimit reports whether a list of partCount elements can take another, and otherwise records a Limit at
// errorOffset.
func (p *markdownParser) checkBelowPartLimit(partCount, errorOffset int) bool {
	if partCount >= maxParts {
		p.recordLimitExceeded(errorOffset, "over 100,000 imports, comments or links")
	}
	return partCount < maxParts
}

func (p *markdownParser) recordLimitExceeded(offset int, message string) {
	if p.Limit == nil {
		p.Limit = &Limit{p.body.Sub(offset, offset), message}
	}
}

func containsAny(text string, substrings []string) bool {
	return slices.ContainsFunc(substrings, func(trigger string) bool { return strings.Contains(text, trigger) })
}

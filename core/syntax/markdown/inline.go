package markdown

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"ccfg/core/source"
)

// paragraphParser parses any text without blank lines as one paragraph.
var paragraphParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(parser.NewRawHTMLParser(), 4),
			util.Prioritized(parser.NewEmphasisParser(), 5),
		),
	)
})

// parseInlines converts the leaves to parts.
func (p *markdownParser) parseInlines() {
	for _, leaf := range p.leaves {
		start, end := int(leaf.lines[0].start), int(leaf.lines[len(leaf.lines)-1].end)
		if leaf.kind == HTMLBlock {
			p.addPart(HTMLBlock, start, end, leaf.nested)
			continue
		}
		if leaf.kind == ItemLine {
			p.addPartPerLine(ItemLine, leaf.lines)
		}
		if p.reserveInlineParsingBudget(start, end, len(leaf.lines)) {
			context := parser.WithContext(definitionContext{parser.NewContext(), p.labels})
			p.addInlineNodes(paragraphParser().Parse(p.copyParagraphWithoutMarkers(leaf.lines), context), start)
		} else {
			p.addPartPerLine(PlainText, leaf.lines)
		}
	}
}

func (p *markdownParser) addPartPerLine(kind Kind, lines []line) {
	for _, l := range lines {
		p.addPart(kind, int(l.start), int(l.end), false)
	}
}

// reserveInlineParsingBudget reports whether the paragraph from start to end has markup and is within the limits.
func (p *markdownParser) reserveInlineParsingBudget(start, end, lineCount int) bool {
	delimiterCount, length := 0, end-start
	for _, delimiter := range [...]string{"[", "]", "<", "*", "_", "`", `\`} {
		delimiterCount += strings.Count(p.text[start:end], delimiter)
	}
	nodes, weight := delimiterCount+lineCount, max(length, minParagraphWeight)
	switch {
	case delimiterCount == 0:
	case length > maxParagraphSize:
		p.recordLimitExceeded(start, "a paragraph of over 256 KiB")
	case nodes > p.budget/weight:
		p.recordLimitExceeded(start, "many thousands of brackets, asterisks or backticks")
	default:
		p.budget -= nodes * weight
		return true
	}
	return false
}

// copyParagraphWithoutMarkers copies lines at their offsets, with spaces for the markers between them. No line is left
// empty.
func (p *markdownParser) copyParagraphWithoutMarkers(lines []line) []byte {
	first := lines[0].start
	copied := []byte(p.text[first:lines[len(lines)-1].end])
	if strings.HasPrefix(p.text[first:], source.BOM) { // whitespace to Claude Code, so emphasis may follow
		copy(copied, "\u3000") // a space of the same length
	}
	for i, l := range lines[1:] {
		gap := copied[lines[i].end-first : l.start-first]
		for k := range gap {
			gap[k] = ' '
		}
		if !l.isBlank() {
			gap[0] = '\n'
		}
	}
	if bytes.IndexByte(copied, '_') >= 0 {
		hyphenateTagNames(copied, p.text[first:][:len(copied)])
	}
	return copied
}

// hyphenateTagNames changes <my_tag> to <my-tag> in textCopy, a copy of originalText, because goldmark requires that
// form.
func hyphenateTagNames(textCopy []byte, originalText string) {
	for i := range len(originalText) {
		if originalText[i] == '<' {
			name, rest, _ := cutTag(originalText[i:])
			copy(textCopy[len(originalText)-len(rest)-len(name):], strings.ReplaceAll(name, "_", "-"))
		}
	}
}

// addInlineNodes records the children of parent, a goldmark node of the paragraph that starts at offset.
func (p *markdownParser) addInlineNodes(parent ast.Node, offset int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			node = p.addAdjacentTextNodes(n, offset)
		case *ast.RawHTML:
			if segments := n.Value.Indices(); len(segments) > 0 {
				p.addPart(Tag, offset+segments[0].Start, offset+segments[len(segments)-1].Stop, false)
			}
		case *ast.Link:
			p.addInlineLink(n.Destination, n.Reference == nil, offset)
			p.addInlineNodes(n, offset)
		case *ast.Image:
			p.addInlineLink(n.Destination, n.Reference == nil, offset)
		default:
			p.addInlineNodes(n, offset)
		}
	}
}

// addAdjacentTextNodes joins node with the siblings that goldmark split off at a delimiter that was not markup, and
// returns the last of them. A backslash escape ends a run of plain text.
func (p *markdownParser) addAdjacentTextNodes(node *ast.Text, offset int) *ast.Text {
	run := node.Value.Index()
	for {
		next, ok := node.NextSibling().(*ast.Text)
		if !ok || next.Value.Index().Start != run.Stop {
			break
		}
		node, run.Stop = next, next.Value.Index().Stop
	}
	start, end := offset+run.Start, offset+run.Stop
	for i := start; i+1 < end; i++ {
		if p.text[i] == '\\' && util.IsPunct(p.text[i+1]) {
			p.addPart(PlainText, start, i, false)
			i++
			start = i + 1
		}
	}
	p.addPart(PlainText, start, end, false)
	return node
}

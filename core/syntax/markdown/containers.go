package markdown

import "strings"

// lazyIndent is deeper than any container, so a line that has it can only continue the innermost text.
const lazyIndent = 1 << 20

// parseBlockQuote consumes the lines that start with ">" and their lazy continuations, and returns their number.
func (p *markdownParser) parseBlockQuote(lines []line, parent container) int {
	length, inText, inOther := 0, false, false
	for ; length < len(lines); length++ {
		l := &lines[length]
		text := p.getTextUnlessCodeIndented(*l)
		if !isBlockQuoteStart(text) {
			if !inText || l.isBlank() || isBlockStart(text) || canInterruptParagraph(strings.ToLower(text)) {
				break
			}
			l.indent = lazyIndent
			continue
		}
		*l = p.stripMarker(*l, len(">"), parent)
		inner := p.stripContainerMarkers(*l, parent)
		text = p.getTextUnlessCodeIndented(inner)
		_, isHTML := getHTMLTerminator(text)
		inOther = !l.isBlank() && (inOther || isHTML || getOpeningFence(text) != "")
		inText = !inner.isBlank() && !inOther && !isBlockStart(text) &&
			(inText && !isSetextUnderline(text) || !inText && text != "")
	}
	p.parseBlocks(lines[:length], container{depth: parent.depth + 1, expandsTabs: parent.expandsTabs})
	return length
}

// stripContainerMarkers returns l without the markers of all the quotes and list items that it opens.
func (p *markdownParser) stripContainerMarkers(l line, parent container) line {
	for range maxNesting {
		text := p.getTextUnlessCodeIndented(l)
		markerLength := len(getListMarker(text))
		if isBlockQuoteStart(text) {
			markerLength = len(">")
		}
		if markerLength == 0 || isThematicBreak(text) {
			break
		}
		l = p.stripMarker(l, markerLength, parent)
	}
	return l
}

// stripMarker removes markerLength bytes from l, and one following space or tab.
func (p *markdownParser) stripMarker(l line, markerLength int, parent container) line {
	if !parent.expandsTabs && strings.HasPrefix(l.content(p.text)[markerLength:], "\t") {
		return l.advance(p.text, markerLength+1)
	}
	l = l.advance(p.text, markerLength)
	l.indent = max(l.indent-1, 0)
	return l
}

// parseList consumes items as long as their markers are of the same type, and returns the number of lines.
func (p *markdownParser) parseList(lines []line, parent container) int {
	bullet := getListMarker(lines[0].content(p.text))
	length := 0
	for length < len(lines) {
		text := p.getTextUnlessCodeIndented(lines[length])
		if !strings.HasSuffix(getListMarker(text), bullet[len(bullet)-1:]) || isThematicBreak(text) {
			break
		}
		length += p.parseListItem(lines[length:], parent)
	}
	return length
}

// parseListItem returns the number of lines in the item.
func (p *markdownParser) parseListItem(lines []line, parent container) int {
	bullet := getListMarker(lines[0].content(p.text))
	width := lines[0].indent + int32(len(bullet))
	tabs := countLeadingBytes(lines[0].content(p.text)[len(bullet):], '\t')
	first := lines[0].advance(p.text, len(bullet))
	gap := first.indent
	switch {
	case tabs > 0 && !parent.expandsTabs && !first.isBlank(): // these tabs belong to the text, and are three wide
		gap, first.indent = 0, first.indent-int32(tabs)
	case first.isBlank(), gap > codeIndent:
		gap = 1
	}
	length := 1
	if lines[0] = first; !first.isBlank() || len(lines) > 1 && !lines[1].isBlank() {
		length = p.dedentItemAndCountLines(lines, width+gap)
	}
	lines[0].indent -= gap
	p.parseBlocks(lines[:length], container{depth: parent.depth + 1, isListItem: true, expandsTabs: true})
	return length
}

// dedentItemAndCountLines removes indent from the lines that continue a list item, and returns the item's number of
// lines.
func (p *markdownParser) dedentItemAndCountLines(lines []line, indent int32) int {
	afterBlank, last := lines[0].isBlank(), lines[0]
	for i := 1; i < len(lines); i++ {
		l := &lines[i]
		if l.isBlank() || l.indent >= indent {
			l.indent = max(l.indent-indent, 0)
			afterBlank, last = afterBlank || l.isBlank(), *l
			continue
		}
		text := p.getTextUnlessCodeIndented(*l)
		if afterBlank || endsListItemText(text) || getListMarker(text) != "" || isTagStart(text) ||
			last.indent >= codeIndent || last.indent < indent && endsListItemText(last.content(p.text)) {
			return i
		}
		// Claude Code removes indent bytes even if they are not whitespace.
		last = line{start: min(l.start+indent-l.indent, l.end), end: l.end}.advance(p.text, 0)
	}
	return len(lines)
}

func endsListItemText(text string) bool {
	return hasFencePrefix(text) || strings.HasPrefix(text, "#") || isThematicBreak(text)
}

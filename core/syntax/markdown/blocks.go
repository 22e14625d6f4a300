package markdown

import (
	"slices"
	"strings"
)

// container describes the block quote or list item that encloses some lines.
type container struct {
	depth int
	// isListItem means that text is not a paragraph: any block may interrupt it, and Claude Code also scans it raw.
	isListItem bool
	// expandsTabs is true at any depth within a list item, where each tab counts as four spaces.
	expandsTabs bool
}

// leaf is a heading, a paragraph, the text of a list item or an HTML block.
type leaf struct {
	lines []line
	// kind is PlainText, ItemLine or HTMLBlock.
	kind   Kind
	nested bool
}

// parseBlocks parses the lines of parent. It modifies lines, by stripping the markers of nested containers.
func (p *markdownParser) parseBlocks(lines []line, parent container) {
	if parent.depth > maxNesting {
		p.recordLimitExceeded(int(lines[0].start), "lists and quotes nested over 64 levels deep")
		for i := range lines {
			p.addLeafBlock(lines[i:i+1], PlainText, parent)
		}
		return
	}
	searchedUntil := 0 // lines before this index are known to have no setext underline
	for i := 0; i < len(lines); {
		rest, first := lines[i:], p.getTextUnlessCodeIndented(lines[i])
		if length := p.parseBlockAndCountLines(rest, parent); length > 0 {
			i += length
			// After a nested list, the text of an item is parsed as paragraphs.
			parent.isListItem = parent.isListItem && (getListMarker(first) == "" || isThematicBreak(first))
			continue
		}
		length, isSetext := p.measureSetextHeading(rest, i, &searchedUntil)
		switch {
		case isSetext:
			p.addLeafBlock(rest[:length-1], PlainText, parent)
		case parent.isListItem:
			length = p.countListItemTextLines(rest, i, &searchedUntil)
			p.addLeafBlock(rest[:length], ItemLine, parent)
		default:
			length = findEndLine(rest, func(l line) bool { return p.isParagraphEnd(l, parent) })
			p.addLeafBlock(rest[:length], PlainText, parent)
		}
		i += length
	}
}

// parseBlockAndCountLines parses the block that lines[0] opens, and returns its number of lines, which is 0 for text.
func (p *markdownParser) parseBlockAndCountLines(lines []line, parent container) int {
	switch text := p.getTextUnlessCodeIndented(lines[0]); {
	case lines[0].isBlank(), isThematicBreak(text):
		return 1
	case text == "":
		return p.addCodeBlock(lines, findEndLine(lines, func(l line) bool {
			return p.getTextUnlessCodeIndented(l) != ""
		}))
	case getOpeningFence(text) != "":
		fence := getOpeningFence(text)
		isEnd := func(l line) bool { return isClosingFence(p.getTextUnlessCodeIndented(l), fence, parent.expandsTabs) }
		length := findEndLine(lines, isEnd)
		p.addCodeBlock(lines[1:], length-1)
		return min(length+1, len(lines))
	case isHeading(text):
		p.addLeafBlock(lines[:1], PlainText, parent)
		return 1
	case isBlockQuoteStart(text):
		return p.parseBlockQuote(lines, parent)
	case getListMarker(text) != "" && len(text) != len(getListMarker(text))+1: // "- " alone starts no list
		return p.parseList(lines, parent)
	case text[0] == '<':
		return p.parseHTMLBlock(lines, parent)
	}
	return p.parseLinkDefinition(lines)
}

// findEndLine returns the first index after 0 for which isEnd is true, or len(lines).
func findEndLine(lines []line, isEnd func(line) bool) int {
	if i := slices.IndexFunc(lines[1:], isEnd); i >= 0 {
		return 1 + i
	}
	return len(lines)
}

func (p *markdownParser) containsSearchString(lines []line) bool {
	return len(lines) > 0 && containsAny(p.text[lines[0].start:lines[len(lines)-1].end], p.triggers)
}

func (p *markdownParser) addLeafBlock(lines []line, kind Kind, parent container) {
	if p.containsSearchString(lines) && p.checkBelowPartLimit(len(p.leaves), int(lines[0].start)) {
		p.leaves = append(p.leaves, leaf{lines, kind, parent.depth > 0})
	}
}

func (p *markdownParser) addCodeBlock(lines []line, lineCount int) int {
	if p.containsSearchString(lines[:lineCount]) && p.checkBelowPartLimit(len(p.code), int(lines[0].start)) {
		p.code = append(p.code, p.body.Sub(int(lines[0].start), int(lines[lineCount-1].end)))
	}
	return lineCount
}

// measureSetextHeading returns the line count of an underlined heading. firstIndex is the index of lines[0] in its
// container. searchResumeIndex records how far a search has failed, so that no line is searched twice.
func (p *markdownParser) measureSetextHeading(lines []line, firstIndex int, searchResumeIndex *int) (lineCount int,
	ok bool) {
	if firstIndex < *searchResumeIndex || isSingleHTMLTag(lines[0].content(p.text)) {
		return 0, false
	}
	lineCount = findEndLine(lines, func(l line) bool {
		text := p.getTextUnlessCodeIndented(l)
		return text == "" || isSetextUnderline(text) || text[0] == '#' || isBlockQuoteStart(text) ||
			hasFencePrefix(text) ||
			isListItemStart(text) || isSingleHTMLTag(text)
	})
	if lineCount < len(lines) && isSetextUnderline(p.getTextUnlessCodeIndented(lines[lineCount])) {
		return lineCount + 1, true
	}
	*searchResumeIndex = firstIndex + lineCount
	return 0, false
}

func isSingleHTMLTag(text string) bool {
	return text[0] == '<' && strings.IndexByte(text, '>') == len(text)-1
}

func isListItemStart(text string) bool {
	bullet := getListMarker(text)
	return bullet != "" && strings.HasPrefix(text[len(bullet):], " ")
}

func (p *markdownParser) isParagraphEnd(l line, parent container) bool {
	if l.isBlank() { // a line that ends in a tab does not count as blank
		return parent.expandsTabs || !strings.HasSuffix(strings.TrimRight(p.text[:l.start], " "), "\t")
	}
	text := p.getTextUnlessCodeIndented(l)
	if bullet := getListMarker(text); bullet != "" && !isThematicBreak(text) {
		return isListItemStart(text) && (len(bullet) == 1 || bullet == "1." || bullet == "1)")
	}
	return isBlockStart(text) || l.indent == 0 && canInterruptParagraph(text)
}

// isBlockStart reports whether text opens a block other than HTML or indented code.
func isBlockStart(text string) bool {
	return isThematicBreak(text) || isHeading(text) || isBlockQuoteStart(text) ||
		getOpeningFence(text) != "" || getListMarker(text) != ""
}

// countListItemTextLines returns the line count of the text of a list item. The parameters are as for
// measureSetextHeading.
func (p *markdownParser) countListItemTextLines(lines []line, firstIndex int, searchResumeIndex *int) int {
	indented := false // blank lines after an indented line belong to the text
	for i := 1; i < len(lines); i++ {
		if lines[i].isBlank() && indented {
			continue
		}
		text := p.getTextUnlessCodeIndented(lines[i])
		if _, isHTML := getHTMLTerminator(text); isHTML || lines[i].isBlank() || isBlockStart(text) {
			return i
		}
		if _, isSetext := p.measureSetextHeading(lines[i:], firstIndex+i, searchResumeIndex); isSetext && text != "" {
			return i
		}
		indented = text == ""
	}
	return len(lines)
}

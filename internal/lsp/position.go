package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ccfg/core/source"
)

// positionEncoding is the unit in which a position counts characters.
type positionEncoding string

const (
	utf8Units  positionEncoding = "utf-8"
	utf16Units positionEncoding = "utf-16"
	utf32Units positionEncoding = "utf-32"
)

// chooseEncoding returns the first supported encoding in offered, which is in the client's order of preference.
func chooseEncoding(offered []positionEncoding) positionEncoding {
	for _, e := range offered {
		if e == utf8Units || e == utf16Units || e == utf32Units {
			return e
		}
	}
	return utf16Units
}

// positionMapper converts between byte offsets and positions. Unlike in a source.File, a lone CR ends a line.
type positionMapper struct {
	text     string
	encoding positionEncoding
	// checkpoints are evenly spaced, so that a conversion does not scan the whole of a huge file.
	checkpoints []checkpoint
}

type checkpoint struct {
	offset int
	position
}

const checkpointInterval = 512

// newPositionMapper indexes text, whose first hiddenPrefixLength bytes the editor does not display.
func newPositionMapper(text string, hiddenPrefixLength int, e positionEncoding) *positionMapper {
	m := &positionMapper{text, e, []checkpoint{{offset: hiddenPrefixLength}}}
	for point := m.checkpoints[0]; point.offset < len(text); point = m.advanceRune(point) {
		if point.offset >= m.checkpoints[len(m.checkpoints)-1].offset+checkpointInterval {
			m.checkpoints = append(m.checkpoints, point)
		}
	}
	return m
}

// advanceRune returns point advanced by one character or line ending.
func (m *positionMapper) advanceRune(point checkpoint) checkpoint {
	char, size := utf8.DecodeRuneInString(m.text[point.offset:])
	switch {
	case char == '\r' && strings.HasPrefix(m.text[point.offset:], "\r\n"):
		return checkpoint{point.offset + 2, position{Line: point.Line + 1}}
	case char == '\r' || char == '\n':
		return checkpoint{point.offset + 1, position{Line: point.Line + 1}}
	case m.encoding == utf8Units:
		point.Character += size
	case m.encoding == utf16Units:
		point.Character += utf16.RuneLen(char)
	default:
		point.Character++
	}
	point.offset += size
	return point
}

// findLastCheckpointBefore returns the last character boundary for which isPastTarget is false, or else the first one.
func (m *positionMapper) findLastCheckpointBefore(isPastTarget func(checkpoint) bool) checkpoint {
	next := sort.Search(len(m.checkpoints), func(i int) bool { return isPastTarget(m.checkpoints[i]) })
	point := m.checkpoints[max(0, next-1)]
	for point.offset < len(m.text) && !isPastTarget(m.advanceRune(point)) {
		point = m.advanceRune(point)
	}
	return point
}

func (m *positionMapper) offsetToPosition(offset int) position {
	return m.findLastCheckpointBefore(func(point checkpoint) bool { return point.offset > offset }).position
}

// positionToOffset clamps p to the end of its line, or of the text.
func (m *positionMapper) positionToOffset(p position) int {
	return m.findLastCheckpointBefore(func(point checkpoint) bool {
		return point.Line > p.Line || point.Line == p.Line && point.Character > max(p.Character, 0)
	}).offset
}

func (m *positionMapper) spanToRange(span source.Span) textRange {
	return textRange{m.offsetToPosition(span.Start), m.offsetToPosition(span.End)}
}

// isInHiddenPrefix reports whether the byte at offset is in the prefix that the editor does not display.
func (m *positionMapper) isInHiddenPrefix(offset int) bool { return offset < m.checkpoints[0].offset }

func measureBOMLength(text string) int { return len(text) - len(strings.TrimPrefix(text, source.BOM)) }

package review

import (
	"strings"

	"ccfg/core/check"
	"ccfg/core/source"
)

// embeddedText is text that is indented, quoted or escaped in another: a script in YAML, a schema in a script.
type embeddedText struct {
	*source.File
	host source.Span
	// outer is the embedded text that contains host, or nil if host is in a file.
	outer *embeddedText
	// offsets maps each byte to its offset in host. It is nil if the two cannot be aligned.
	offsets []int
}

// newEmbeddedText aligns decodedText with rawSpan. Decoding only drops bytes and changes whitespace,
// so the first match of each byte is its position.
func newEmbeddedText(decodedText string, rawSpan source.Span, outer *embeddedText) *embeddedText {
	e := &embeddedText{File: &source.File{Path: rawSpan.Path(), Text: decodedText}, host: rawSpan, outer: outer}
	raw, at := rawSpan.Text(), 0
	offsets := make([]int, len(decodedText))
	for i := range len(decodedText) {
		next := 0
		if !isSpace(decodedText[i]) {
			if next = strings.IndexByte(raw[at:], decodedText[i]); next < 0 {
				return e
			}
		}
		offsets[i] = at + next
		if at += next; at < len(raw) && raw[at] == decodedText[i] {
			at++
		}
	}
	e.offsets = offsets
	return e
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// mapSpanToFile converts a span of the embedded text to a span of the file. A nil e is the file itself.
func (e *embeddedText) mapSpanToFile(at source.Span) source.Span {
	switch {
	case e == nil:
		return at
	case len(e.offsets) == 0:
		return e.outer.mapSpanToFile(e.host)
	}
	end := func(offset int) int { return min(e.offsets[offset-1]+1, len(e.host.Text())) }
	switch {
	case at.Start < at.End:
		at = e.host.Sub(e.offsets[at.Start], end(at.End))
	case at.Start == len(e.Text) || at.Start > 0 && isSpace(e.Text[at.Start]):
		at = e.host.Sub(end(at.Start), end(at.Start))
	default:
		at = e.host.Sub(e.offsets[at.Start], e.offsets[at.Start])
	}
	return e.outer.mapSpanToFile(at)
}

// wrapReportWithFileSpans maps the position and fix of each finding to the file. It drops a fix if the text is escaped
// there.
func (e *embeddedText) wrapReportWithFileSpans(report check.Report) check.Report {
	if e == nil {
		return report
	}
	return func(finding check.Finding) {
		finding.At, finding.Fix = e.mapSpanToFile(finding.At), e.mapFixToFile(finding.Fix)
		report(finding)
	}
}

func (e *embeddedText) mapFixToFile(fix *check.Fix) *check.Fix {
	if fix == nil {
		return nil
	}
	for at := e; at != nil; at = at.outer {
		if at.offsets == nil || strings.HasPrefix(at.host.Text(), `"`) && strings.Contains(at.host.Text(), `\`) {
			return nil
		}
	}
	mapped := &check.Fix{Label: fix.Label}
	for _, edit := range fix.Edits {
		at := e.mapSpanToFile(edit.At)
		if at.Text() != edit.At.Text() || strings.HasPrefix(e.host.Text(), `"`) && strings.Contains(edit.Text, `"`) {
			return nil
		}
		mapped.Edits = append(mapped.Edits, check.Edit{At: at, Text: edit.Text})
	}
	return mapped
}

package source

import (
	"strings"
	"unicode/utf8"
)

// Span is a byte range of a file. The zero Span means no location.
type Span struct {
	File       *File
	Start, End int
}

// NewPathSpan returns the span for a path without text, such as a directory, a symlink or an unreadable file.
func NewPathSpan(path string) Span { return Span{File: &File{Path: path}} }

// IsZero reports whether the span has no file.
func (s Span) IsZero() bool { return s.File == nil }

// Path returns the path of the span's file, or "" for the zero Span.
func (s Span) Path() string {
	if s.IsZero() {
		return ""
	}
	return s.File.Path
}

// Text returns the bytes that the span covers.
func (s Span) Text() string {
	if s.IsZero() {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Sub returns the subrange from relativeStart to relativeEnd, which are relative to s.Start.
func (s Span) Sub(relativeStart, relativeEnd int) Span {
	return Span{s.File, s.Start + relativeStart, s.Start + relativeEnd}
}

// NarrowTo returns the first occurrence of substring in s. If there is none, as when substring is escaped, it returns
// s.
func (s Span) NarrowTo(substring string) Span {
	if i := strings.Index(s.Text(), substring); i >= 0 {
		return s.Sub(i, i+len(substring))
	}
	return s
}

// ContainsCursor reports whether offset is in the span, or at one of its ends.
func (s Span) ContainsCursor(offset int) bool { return s.Start <= offset && offset <= s.End }

// EmptyAtStart returns the empty span at the start of s.
func (s Span) EmptyAtStart() Span { return Span{s.File, s.Start, s.Start} }

// EmptyAtEnd returns the empty span at the end of s.
func (s Span) EmptyAtEnd() Span { return Span{s.File, s.End, s.End} }

// Line returns the one-based number of the line on which the span starts.
func (s Span) Line() int { return s.File.LineNumberAt(s.Start) }

// Column returns the one-based column, in runes, at which the span starts.
func (s Span) Column() int {
	start := min(s.File.LineSpan(s.Line()).Start, s.Start)
	if s.Start-start < runeCountStride {
		return countRunes(s.File.Text[start:s.Start]) + 1
	}
	return s.File.countRunesBefore(s.Start) - s.File.countRunesBefore(start) + 1
}

// runeCountStride is the interval of the cached rune counts, which keep many findings on one huge line fast.
const runeCountStride = 4096

func (f *File) countRunesBefore(offset int) int {
	f.runeCountsOnce.Do(func() {
		f.runeCounts = []int{0}
		for end, total := runeCountStride, 0; end <= len(f.Text); end += runeCountStride {
			total += countRunes(f.Text[end-runeCountStride : end])
			f.runeCounts = append(f.runeCounts, total)
		}
	})
	return f.runeCounts[offset/runeCountStride] + countRunes(f.Text[offset-offset%runeCountStride:offset])
}

func countRunes(text string) (count int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

// Package source represents the text of files, and spans within them.
// A span is a byte range; lines and columns are computed on demand.
package source

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unsafe"

	textunicode "golang.org/x/text/encoding/unicode"

	"ccfg/core/parallel"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\ufeff"

// IsSpace reports whether Claude Code treats r as whitespace, as JavaScript's \s does.
func IsSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

// Encoding is how a file's text is stored.
type Encoding int

// The encodings that a byte order mark can indicate.
const (
	UTF8 Encoding = iota
	UTF16LE
	UTF16BE
)

// Encode returns text in this encoding.
func (e Encoding) Encode(text string) []byte {
	if e == UTF8 {
		return []byte(text)
	}
	order := textunicode.LittleEndian
	if e == UTF16BE {
		order = textunicode.BigEndian
	}
	data, _ := textunicode.UTF16(order, textunicode.UseBOM).NewEncoder().Bytes([]byte(text)) // every rune is encodable
	return data
}

// File is the text of one file. It is immutable, and safe for concurrent use.
type File struct {
	// Path is absolute, with forward slashes: the name under which the file was read.
	Path string
	// Text is the file byte for byte, with any BOM, CRLF or invalid UTF-8. Only UTF-16 is decoded, so
	// that ccfg can show what the author wrote even where Claude Code cannot read it.
	Text     string
	Encoding Encoding

	lineStartsOnce sync.Once
	lineStarts     []int
	runeCountsOnce sync.Once
	runeCounts     []int
	derived        parallel.Memo[any, any]
}

// ComputeOnce returns compute(file), which it calls once for each file and type of result.
func ComputeOnce[T any](file *File, compute func(*File) *T) *T {
	return file.derived.Get((*T)(nil), func() any { return compute(file) }).(*T)
}

// NewFile returns a File with the content data. It makes no copy, so data must not change afterwards.
func NewFile(path string, data []byte) *File {
	file := &File{Path: path}
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		file.Encoding = UTF16LE
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		file.Encoding = UTF16BE
	}
	if file.Encoding != UTF8 {
		// The BOM is present, and the decoder replaces invalid code units, so this cannot fail.
		data, _ = textunicode.UTF16(textunicode.LittleEndian, textunicode.ExpectBOM).NewDecoder().Bytes(data)
	}
	file.Text = unsafe.String(unsafe.SliceData(data), len(data))
	return file
}

// Span returns the byte range [start, end).
func (f *File) Span(start, end int) Span { return Span{f, start, end} }

// FullSpan returns the span of the whole text.
func (f *File) FullSpan() Span { return Span{f, 0, len(f.Text)} }

// FileLevelSpan returns the span for a finding about the file as a whole.
func (f *File) FileLevelSpan() Span { return Span{File: f} }

// IsBlank reports whether the file contains only whitespace, after any BOM.
func (f *File) IsBlank() bool { return strings.TrimSpace(strings.TrimPrefix(f.Text, BOM)) == "" }

// LineEnding returns the line ending that the file uses.
func (f *File) LineEnding() string {
	if first, _, found := strings.Cut(f.Text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// LineNumberAt returns the one-based number of the line that contains offset.
func (f *File) LineNumberAt(offset int) int {
	line, _ := slices.BinarySearch(f.getLineStarts(), offset+1)
	return line
}

// LineSpan returns the line with the one-based number, without its line ending or a BOM.
// A number below 1 gives the first line, and one after the last line gives an empty span.
func (f *File) LineSpan(lineNumber int) Span {
	starts := f.getLineStarts()
	if lineNumber > len(starts) {
		return f.Span(len(f.Text), len(f.Text))
	}
	lineNumber = max(lineNumber, 1)
	start, end := starts[lineNumber-1], len(f.Text)
	if lineNumber < len(starts) {
		end = starts[lineNumber] - 1
	}
	if start == 0 && strings.HasPrefix(f.Text, BOM) {
		start = len(BOM)
	}
	return f.Span(start, start+len(strings.TrimSuffix(f.Text[start:end], "\r")))
}

func (f *File) getLineStarts() []int {
	f.lineStartsOnce.Do(func() {
		f.lineStarts = make([]int, 1, strings.Count(f.Text, "\n")+1)
		offset := 0
		for line := range strings.Lines(f.Text) {
			if offset += len(line); strings.HasSuffix(line, "\n") {
				f.lineStarts = append(f.lineStarts, offset)
			}
		}
	})
	return f.lineStarts
}

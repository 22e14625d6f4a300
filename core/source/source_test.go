package source

import (
	"bytes"
	"strings"
	"testing"
)

func TestPositions(t *testing.T) {
	long := strings.Repeat("é", 5000)
	for _, c := range []struct {
		text, line   string
		number, cell int
	}{
		{"X", "X", 1, 1},
		{BOM + "aX\n", "aX", 1, 2},
		{"a\r\n\r\né😀X\r\n", "é😀X", 3, 3},
		{"a\n" + long + "X", long + "X", 2, 5001},
	} {
		at := NewFile("/f", []byte(c.text)).FullSpan().NarrowTo("X")
		if at.Line() != c.number || at.Column() != c.cell || at.File.LineSpan(c.number).Text() != c.line {
			t.Errorf("%.20q: X is at %d:%d, want %d:%d", c.text, at.Line(), at.Column(), c.number, c.cell)
		}
	}
}

func TestUTF16RoundTrips(t *testing.T) {
	for _, data := range [][]byte{{0xFF, 0xFE, 0xE9, 0, '\n', 0}, {0xFE, 0xFF, 0, 0xE9, 0, '\n'}} {
		file := NewFile("/f", data)
		if file.Text != "é\n" || !bytes.Equal(file.Encoding.Encode(file.Text), data) {
			t.Errorf("% x reads as %q", data, file.Text)
		}
	}
}

func TestLineZeroIsTheFirst(t *testing.T) {
	for _, text := range []string{"a", "a\nb"} {
		if got := NewFile("/a", []byte(text)).LineSpan(0).Text(); got != "a" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

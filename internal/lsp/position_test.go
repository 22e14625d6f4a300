package lsp

import (
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestPositionMapperMatchesLineSplit(t *testing.T) {
	alphabet := []string{"a", "é", "😀", "\n", "\r\n", "\r ", "\xff", strings.Repeat("語", 200)}
	segments := rapid.SliceOf(rapid.SampledFrom(alphabet))
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(segments.Draw(t, "before"), ""), strings.Join(segments.Draw(t, "after"), "")
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(before), "\n")
		last := lines[len(lines)-1]
		runes := []rune(last)
		for e, units := range map[positionEncoding]int{
			utf8Units: len(last), utf16Units: len(utf16.Encode(runes)), utf32Units: len(runes),
		} {
			r, want := newPositionMapper(before+after, 0, e), position{len(lines) - 1, units}
			if got := r.offsetToPosition(len(before)); got != want || r.positionToOffset(want) != len(before) {
				t.Fatalf("%s: got %v and %d, want %v and %d", e, got, r.positionToOffset(want), want, len(before))
			}
		}
	})
}

func TestPositionMapperClampsPositions(t *testing.T) {
	r := newPositionMapper("a😀\r\nb", 0, utf16Units)
	for at, want := range map[position]int{{0, 2}: 1, {0, 99}: 5, {1, -1}: 7, {9, 0}: 8, {-1, 4}: 0} {
		if got := r.positionToOffset(at); got != want {
			t.Errorf("%v is at %d, want %d", at, got, want)
		}
	}
}

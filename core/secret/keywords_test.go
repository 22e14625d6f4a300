package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryKeywordIsFoundInAnyCase(t *testing.T) {
	for _, set := range []*keywordSet{keywords(), passwordKeywords()} {
		for _, keyword := range slices.Concat(set.byLastBit[:]...) {
			for _, text := range []string{keyword, "(" + strings.ToUpper(keyword) + ")", "é\n" + keyword} {
				if !set.occursIn(text) {
					t.Errorf("occursIn(%q) = false, expected true", text)
				}
			}
		}
	}
}

func TestFindIndexRejectsMixedKeywords(t *testing.T) {
	set := newKeywordSet("abc", "xbz")
	for text, expected := range map[string]int{"": -1, "ab": -1, "abz xbc": -1, "abz XBZ abc": 4} {
		if index := set.findFirstKeywordOffset(text); index != expected {
			t.Errorf("findIndex(%q) = %d, expected %d", text, index, expected)
		}
	}
}

package check

import (
	"strconv"
	"strings"
)

// Quote formats a user's value for a message. It escapes nothing, so that renderers can still detect a secret in it.
func Quote(value string) string { return `"` + value + `"` }

// FormatCount formats count with noun, which must have a regular plural: "1 hook", "1,200 tokens".
func FormatCount(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return FormatNumber(count) + " " + noun
}

// FormatNumber formats n with thousands separators.
func FormatNumber(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// FormatList joins items with commas and puts conjunction before the last one: "a, b or c".
func FormatList(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

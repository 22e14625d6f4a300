package secret

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ccfg/core/source"
)

// readSamples returns the lines of a file in testdata, with their generated parts drawn from seed.
func readSamples(t *testing.T, name string, seed uint64) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	alphabets := map[string]string{
		"": base62, "x": "0123456789abcdef", "l": base62[:26] + base62[52:], "b": base62 + "+/",
	}
	pattern := regexp.MustCompile(`\{(\d+)([xlb]?)\}`)
	text := pattern.ReplaceAllStringFunc(string(data), func(marker string) string {
		groups := pattern.FindStringSubmatch(marker)
		length, _ := strconv.Atoi(groups[1])
		seed += 1000
		return generateRandomText(alphabets[groups[2]], length, seed)
	})
	var samples []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "# ") {
			samples = append(samples, strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"))
		}
	}
	return samples
}

func TestSecretsInTextAreReportedAndRedacted(t *testing.T) {
	value := regexp.MustCompile(`«(.*?)»`)
	for _, sample := range readSamples(t, "secrets.txt", 1) {
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll("Notes\n\n"+value.ReplaceAllString(sample, "$1")+"\n", "\n", newline)
			file := source.NewFile("/r/CLAUDE.md", []byte(text))
			reported, redacted := redactMatches(text, FindInFile(file)), new(Redactor).RedactSpan(file.FullSpan())
			for _, groups := range value.FindAllStringSubmatch(sample, -1) {
				head, tail := groups[1][:5], groups[1][len(groups[1])-5:]
				if containsAny(reported, head, tail) || containsAny(redacted, head, tail) ||
					containsAny(Redact(text), head, tail) {
					t.Errorf("%q: reported as %q, redacted as %q", sample, reported, redacted)
				}
			}
		}
	}
}

func TestNoFindingForPlaceholdersInText(t *testing.T) {
	for _, sample := range readSamples(t, "placeholders.txt", 1) {
		if got := findInText(sample); got != nil {
			t.Errorf("got %q", redactMatches(sample, got))
		}
	}
}

func TestPossibleSecretsAreRedactedButNotReported(t *testing.T) {
	for _, sample := range []struct{ before, value string }{
		{"Door PIN: ", "840213"},
		{"**Admin password**: ", "purplemonkeydishwasher"},
		{"crm connect ops ", "Heron!4410"},
		{"rabbitmqctl add_user ops ", "Xk29vLp0qz"},
		{"SEARCH_ADMIN=", generateRandomText("0123456789abcdef", 32, 1)},
		{"Mail: ", "key-" + generateRandomText("0123456789abcdef", 32, 1)},
	} {
		text := sample.before + sample.value
		if got := Redact(text); got != sample.before+Redacted || findInText(text) != nil {
			t.Errorf("Redact(%q) = %q, with findings %v", text, got, findInText(text))
		}
	}
}

package lint

import (
	"strconv"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/testing/golden"
)

func TestParseEntries(t *testing.T) {
	messages := golden.NewMessages(t)
	k := entryKey{"a", "b", "c"}
	const invalid = ".ccfg-baseline:2: "
	for text, want := range map[string]string{
		"\ufeff# note\r\nccfg-baseline  1\r\n\r\na b c\r\na  b\tc": "",
		"ccfg-baseline 1\na b c\nccfg-baseline 2\na b c size=3\n":  "",
		"# note\rccfg-baseline 1\ra b c\ra b c\r":                  "",
		"ccfg-baseline 2\na b c size=3 guards=1\na b c size=12\n":  "",
		"ccfg-baseline 3\n":                  ".ccfg-baseline:1: ",
		"ccfg-baseline hunter2\n":            ".ccfg-baseline:1: ",
		"a b c\n":                            ".ccfg-baseline:1: ",
		"ccfg-baseline 1\n<<<<<<< HEAD\n":    invalid,
		"ccfg-baseline 1\n>>>>>>> 1a2 (x)\n": invalid,
		"ccfg-baseline 2\na b c size=x\n":    invalid,
		"ccfg-baseline 2\na b c width=3\n":   invalid,
		"ccfg-baseline 2\na b commit=HEAD\n": invalid,
	} {
		entries, err := parseBaselineEntries(source.NewFile(BaselineName, []byte(text)))
		if want != "" {
			if err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Fatalf("%q: got error %v, want the prefix %q", text, err, want)
			}
			messages.Add(strconv.Quote(text), err.Error())
		} else if len(entries) != 2 || entries[0].entryKey != k || entries[1].entryKey != k {
			t.Errorf("%q: got %v, %v; want two entries", text, entries, err)
		}
	}
}

func newTestHistory() *gitHistory {
	return &gitHistory{Options: Options{Root: "/repo", Tree: vfs.NewTree(vfs.Disk{})}}
}

func TestEntryIsIndependentOfMessageAndSecret(t *testing.T) {
	record := func(message, password string) string {
		file := source.NewFile("/repo/CLAUDE.md", []byte("psql postgres://admin:"+password+"@db.acme.io/main"))
		finding := check.Finding{Check: "some-check", Severity: check.Error, At: file.FullSpan(), Message: message}
		return newBaseline(newTestHistory(), []check.Finding{finding}).Text
	}
	if first, second := record("a", "Heron4411"), record("b", "Stork90210"); first != second {
		t.Errorf("the baselines differ:\n%s\n%s", first, second)
	}
}

// FuzzBaseline checks that any text can be parsed, and that a finding in a file of any name matches its own entry.
func FuzzBaseline(f *testing.F) {
	f.Add("a b/#c\n.md", "ccfg-baseline 1\na b c\n", uint8(0))
	f.Add("<<<<<<<", "\xff\xfe", uint8(3))
	f.Add("\u00a0é", "", uint8(1))
	f.Fuzz(func(t *testing.T, name, text string, size uint8) {
		_, _ = parseBaselineEntries(source.NewFile(BaselineName, []byte(text)))
		finding := check.Finding{Check: "some-check", Severity: check.Error, Extent: check.Extent{Size: int(size)},
			At: source.NewFile("/repo/"+name, []byte(text)).FullSpan()}
		written := newBaseline(newTestHistory(), []check.Finding{finding, finding}).Text
		entries, err := parseBaselineEntries(source.NewFile(BaselineName, []byte(written)))
		m := newBaselineMatcher(newTestHistory(), entries)
		for i, want := range []bool{true, true, false} {
			if got := m.isAcceptedByBaseline(&finding); err != nil || got != want {
				t.Errorf("%q: finding %d: accepted = %v, error %v", written, i, got, err)
			}
		}
	})
}

package lint

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ccfg/core/check"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

const (
	baselineHeader  = "ccfg-baseline "
	baselineComment = "# Findings that `ccfg lint` accepts. Regenerate with `ccfg lint --write-baseline`.\n"
)

// entryKey selects the entries that can accept a finding. The fingerprint is "" for an entry that has a commit.
type entryKey struct{ path, check, fingerprint string }

// newBaselineEntryKey returns the key of a finding, without a fingerprint.
func newBaselineEntryKey(root string, finding check.Finding) entryKey {
	name := url.URL{Path: secret.Redact(vfs.Rel(root, finding.At.Path()))}
	return entryKey{path: name.EscapedPath(), check: finding.Check}
}

func (k entryKey) decodePath() string {
	name, _ := url.PathUnescape(k.path)
	return cmp.Or(name, k.path)
}

// baselineEntry is one line: "PATH CHECK FINGERPRINT", or since version 2 also
// "PATH CHECK FINGERPRINT size=N guards=N" and, for a secret, "PATH CHECK commit=ID".
type baselineEntry struct {
	entryKey
	extent check.Extent
	// commit contains the accepted secret.
	commit string
	at     source.Span
	used   bool
}

func (e baselineEntry) String() string {
	if e.commit != "" {
		return e.path + " " + e.check + " commit=" + e.commit
	}
	return strings.TrimSpace(e.path + " " + e.check + " " + e.fingerprint + " " + formatFindingExtent(e.extent))
}

func formatFindingExtent(extent check.Extent) string {
	switch {
	case extent.Guards > 0:
		return fmt.Sprintf("size=%d guards=%d", extent.Size, extent.Guards)
	case extent.Size > 0:
		return fmt.Sprintf("size=%d", extent.Size)
	}
	return ""
}

// formatBaselineEntries uses the lowest version that can express entries, so that older releases read it where they
// can.
func formatBaselineEntries(entries []baselineEntry) string {
	version, lines := "1", make([]string, len(entries))
	for i, e := range entries {
		lines[i] = e.String() + "\n"
		if e.commit != "" || e.extent != (check.Extent{}) {
			version = "2"
		}
	}
	slices.Sort(lines)
	return baselineComment + baselineHeader + version + "\n" + strings.Join(lines, "")
}

// parseBaselineEntries accepts both versions in one file, as a merge that keeps both sides produces.
func parseBaselineEntries(file *source.File) (entries []*baselineEntry, err error) {
	hasHeader := false
	file = source.NewFile(file.Path, []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(file.Text)))
	for i, line := range strings.Split(strings.TrimPrefix(file.Text, source.BOM), "\n") {
		fields := strings.Fields(line)
		line = strings.Join(fields, " ")
		switch e := parseBaselineEntry(fields); {
		case line == "" || line[0] == '#':
		case line == baselineHeader+"1" || line == baselineHeader+"2":
			hasHeader = true
		case strings.TrimRight(line, "0123456789") == baselineHeader:
			return nil, fmt.Errorf("%s:%d: format version %s requires a newer ccfg", BaselineName, i+1, fields[1])
		case hasHeader && e != nil:
			e.at = file.LineSpan(i + 1)
			entries = append(entries, e)
		default:
			return nil, fmt.Errorf("%s:%d: invalid baseline line; after a merge conflict keep the lines of "+
				"both sides, or run `ccfg lint --write-baseline`", BaselineName, i+1)
		}
	}
	return entries, nil
}

// parseBaselineEntry returns nil if fields are not an entry.
func parseBaselineEntry(fields []string) *baselineEntry {
	if len(fields) < 3 || strings.ContainsAny(fields[0][:1], "<|>") {
		return nil
	}
	e := &baselineEntry{entryKey: entryKey{fields[0], fields[1], fields[2]}}
	if commit, ok := strings.CutPrefix(e.fingerprint, "commit="); ok {
		if len(commit) < 40 || strings.Trim(commit, "0123456789abcdef") != "" { // it becomes an argument of git
			return nil
		}
		e.commit, e.fingerprint = commit, ""
	}
	for _, field := range fields[3:] {
		name, value, _ := strings.Cut(field, "=")
		switch number, err := strconv.Atoi(value); {
		case err == nil && name == "size":
			e.extent.Size = number
		case err == nil && name == "guards":
			e.extent.Guards = number
		default:
			return nil
		}
	}
	return e
}

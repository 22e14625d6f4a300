package github

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"ccfg/review/result"
)

const markerStart = "<!-- ccfg-review:1 "

// marker is an HTML comment by which a later run recognizes a posted finding. It contains no line number.
type marker struct {
	severity result.Severity
	// codeHash covers the file, the category and the code on the line. It survives a moved line and a reworded message.
	codeHash string
	// messageHash covers the file and the message. It survives an edit of the line.
	messageHash string
}

func newDeduplicationMarker(finding result.Finding, sourceLine string) marker {
	codeHash := hashNormalizedText(finding.File, strings.ToLower(finding.Category), sourceLine)
	return marker{finding.Severity, codeHash, hashNormalizedText(finding.File, finding.Message)}
}

func hashNormalizedText(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(strings.Join(strings.Fields(part), " ") + "\x00")) // never fails
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (m marker) String() string {
	return fmt.Sprintf("%s%s %s %s -->", markerStart, m.severity, m.codeHash, m.messageHash)
}

func parseDeduplicationMarkers(body string) (markers []marker) {
	for line := range strings.Lines(body) {
		rest, marked := strings.CutPrefix(line, markerStart)
		if fields := strings.Fields(rest); marked && len(fields) == 4 {
			severity, _ := result.ParseSeverity(fields[0])
			markers = append(markers, marker{severity, fields[1], fields[2]})
		}
	}
	return markers
}

// filterUnpostedFindings returns the findings that match no marker in posted. Each marker matches only its closest
// finding, so a second finding on the same code is new, as is one whose severity has increased.
func filterUnpostedFindings(findings []locatedFinding, posted []marker) []locatedFinding {
	findings = slices.Clone(findings)
	for _, key := range []func(marker) string{
		func(m marker) string { return m.codeHash + m.messageHash },
		func(m marker) string { return m.messageHash },
		func(m marker) string { return m.codeHash },
	} {
		unmatched := map[string][]marker{}
		slices.SortFunc(posted, func(a, b marker) int {
			return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(a.codeHash, b.codeHash),
				cmp.Compare(a.messageHash, b.messageHash))
		})
		for _, m := range posted {
			unmatched[key(m)] = append(unmatched[key(m)], m)
		}
		findings = slices.DeleteFunc(findings, func(r locatedFinding) bool {
			candidates := unmatched[key(r.marker)]
			i := slices.IndexFunc(candidates, func(m marker) bool { return m.severity >= r.Severity })
			if i >= 0 {
				unmatched[key(r.marker)] = slices.Delete(candidates, i, i+1)
			}
			return i >= 0
		})
		posted = slices.Concat(slices.Collect(maps.Values(unmatched))...)
	}
	return findings
}

package lint

import (
	"cmp"
	"slices"

	"ccfg/core/check"
)

// baselineMatcher assigns entries to findings.
type baselineMatcher struct {
	history *gitHistory
	// unused has the largest extent first. It also has each key without its fingerprint, even if that list is empty.
	unused  map[entryKey][]*baselineEntry
	notices []Notice
}

func newBaselineMatcher(history *gitHistory, entries []*baselineEntry) *baselineMatcher {
	m := &baselineMatcher{history: history, unused: map[entryKey][]*baselineEntry{}}
	for _, e := range entries {
		m.unused[entryKey{path: e.path, check: e.check}] = nil
	}
	for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b *baselineEntry) int {
		return cmp.Or(b.extent.Size-a.extent.Size, b.extent.Guards-a.extent.Guards)
	}) {
		m.unused[e.entryKey] = append(m.unused[e.entryKey], e)
	}
	return m
}

// isAcceptedByBaseline reports whether an entry accepts finding. If finding exceeds the extent of its entry, it gets a
// note.
func (m *baselineMatcher) isAcceptedByBaseline(finding *check.Finding) bool {
	e := m.consumeMatchingEntry(*finding)
	if e == nil {
		return false
	}
	limit, isOutdated := e.extent, IsSecretCheck(e.check) && e.commit == ""
	if limit == (check.Extent{}) && finding.Extent != limit {
		limit, isOutdated = m.history.findExtentAtBaselineCommit(*finding), true
	}
	if finding.Extent.Exceeds(limit) {
		growth := "from " + cmp.Or(formatFindingExtent(limit), "size=0") + " to " + formatFindingExtent(finding.Extent)
		note := check.Note{At: e.at, Message: "the finding has grown " + growth + " since it was accepted"}
		finding.Notes = append(slices.Clip(finding.Notes), note)
		return false
	}
	if isOutdated {
		m.addNotice("outdated-baseline", e, "this baseline has format 1, which cannot detect a finding that grows "+
			"and stores hashes of secrets; run `ccfg lint --write-baseline`")
	}
	return true
}

// consumeMatchingEntry marks the entry for finding as used, and returns it, or nil if there is none.
func (m *baselineMatcher) consumeMatchingEntry(finding check.Finding) *baselineEntry {
	k := newBaselineEntryKey(m.history.Root, finding)
	withCommit, exists := m.unused[k]
	if !exists {
		return nil
	}
	if IsSecretCheck(k.check) {
		for i, e := range withCommit {
			if found, verified := m.history.verifySecretExistedInCommit(e.commit, finding.At); found {
				if !verified {
					m.addNotice("unverified-baseline-entry", e, "this clone lacks the entry's commit, so a replaced "+
						"secret may pass; run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout")
				}
				withCommit[0], withCommit[i] = e, withCommit[0]
				return m.popEntry(k)
			}
			if !m.history.hasRepository() {
				m.addNotice("unverified-baseline-entry", e, "the entry for a secret names a commit, so it applies "+
					"only in a git checkout; elsewhere, use a suppression")
			}
		}
	}
	// The unredacted form matches version 1 entries, and those written before ccfg classified the text as a secret.
	k.fingerprint = UnredactedFingerprint(finding)
	if len(m.unused[k]) == 0 && !IsSecretCheck(k.check) {
		k.fingerprint = Fingerprint(finding, &m.history.redactor)
	}
	return m.popEntry(k)
}

func (m *baselineMatcher) popEntry(k entryKey) *baselineEntry {
	entries := m.unused[k]
	if len(entries) == 0 {
		return nil
	}
	entries[0].used, m.unused[k] = true, entries[1:]
	return entries[0]
}

// addNotice keeps only the first notice with each id.
func (m *baselineMatcher) addNotice(noticeID string, e *baselineEntry, message string) {
	if !slices.ContainsFunc(m.notices, func(notice Notice) bool { return notice.ID == noticeID }) {
		m.notices = append(m.notices, Notice{ID: noticeID, At: e.at, Message: message})
	}
}

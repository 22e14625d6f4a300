package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ccfg/core/check"
	"ccfg/core/secret"
	"ccfg/core/vfs"
)

// BaselineName is the name of the baseline file at the repository root. The file records the findings that are
// accepted for now, so that only new or worse ones fail. It has a header and one sorted entry for each finding.
// It contains no line number, so it survives edits, and nothing that is derived from a secret.
const BaselineName = ".ccfg-baseline"

// Baseline is a new baseline file that is not written yet.
type Baseline struct {
	Text       string
	EntryCount int
	// Rejected lists the secrets that were not recorded, because HEAD does not contain them.
	Rejected []check.Finding
}

// RecordBaseline lints the whole repository and returns the baseline of its errors and warnings.
func RecordBaseline(options Options) (Baseline, *Result, error) {
	if options.isSparse() {
		return Baseline{}, nil, errors.New("--write-baseline requires a full checkout, but this one is sparse")
	}
	options.NoBaseline = true
	result, err := Run(options)
	if err != nil {
		return Baseline{}, nil, err
	}
	return newBaseline(&gitHistory{Options: options}, result.Findings), result, nil
}

func newBaseline(history *gitHistory, findings []check.Finding) (baseline Baseline) {
	var entries []baselineEntry
	for _, finding := range findings {
		if finding.Severity <= check.Info || !vfs.IsWithin(history.Root, finding.At.Path()) {
			continue
		}
		e := baselineEntry{entryKey: newBaselineEntryKey(history.Root, finding), extent: finding.Extent}
		if !IsSecretCheck(finding.Check) {
			e.fingerprint = Fingerprint(finding, &history.redactor)
		} else if e.commit = history.findCommitWithSecret(finding.At); e.commit == "" {
			baseline.Rejected = append(baseline.Rejected, finding)
			continue
		}
		entries = append(entries, e)
	}
	baseline.Text, baseline.EntryCount = formatBaselineEntries(entries), len(entries)
	return baseline
}

// applyBaseline sets r.Findings to those of r.AllFindings that no entry accepts. An entry accepts one finding.
func (r *Result) applyBaseline() error {
	file, err := r.Repo.Read(r.Repo.Abs(BaselineName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	r.Findings = nil
	if err != nil {
		return fmt.Errorf("%s %w", BaselineName, err)
	}
	if r.baselineEntries, err = parseBaselineEntries(file); err != nil {
		return err
	}
	m := newBaselineMatcher(&gitHistory{Options: r.options}, r.baselineEntries)
	for _, finding := range r.AllFindings {
		if !m.isAcceptedByBaseline(&finding) {
			r.Findings = append(r.Findings, finding)
		}
	}
	r.notices = m.notices
	return nil
}

// listStaleBaselineEntries skips the files that differ between machines, for which another checkout may need the entry.
// Outside git it skips the entries that name a commit, which cannot match there.
func listStaleBaselineEntries(repo *vfs.Repo, entries []*baselineEntry) (stale []Notice) {
	for _, e := range entries {
		if e.used {
			continue
		}
		name := e.decodePath()
		isUnreadable := slices.ContainsFunc(repo.Unreadable, func(dir string) bool { return vfs.IsWithin(dir, name) })
		if !isUnreadable && (e.commit == "" || repo.Git.IsRepository()) && !repo.Git.IsIgnored(repo.Abs(name)) {
			quoted := check.Quote(name)
			message := "stale entry: no " + e.check + " finding in " + quoted + " matches it; delete the line"
			stale = append(stale, Notice{ID: "stale-baseline-entry", At: e.at, Message: secret.Redact(message)})
		}
	}
	return stale
}

package fix

import (
	"cmp"
	"slices"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
)

// ClassifyFixSafety returns findings, which Lint returned for repo, with each selected fix as Prepare would treat it:
// an unsafe fix has its UnsafeReason, and one that cannot be written has become help text.
// With no fix selected it reads nothing, and if all are safe and independent it does not lint again.
func (f Fixer) ClassifyFixSafety(repo *vfs.Repo, findings []check.Finding) ([]check.Finding, error) {
	fixable := sliceutil.Filter(findings, f.isFixable)
	if len(fixable) == 0 {
		return findings, nil
	}
	p := f.newPlanner()
	initial := p.verified
	initial.repo, initial.findings, initial.linted = repo, findings, true
	applied := map[stepKey]bool{}
	isUndecided := func(finding check.Finding) bool {
		key := initial.newStepKey(finding)
		return !applied[key] && p.unsafe[key] == "" && p.rejected[key] == nil
	}
	err := p.applySafeFixes(func() bool {
		for _, s := range p.verified.steps {
			applied[s.key] = true
		}
		return !slices.ContainsFunc(fixable, isUndecided)
	})
	if err != nil {
		return nil, err
	}
	// A fix that was deferred to a later round may have been rejected under a new key.
	reasons := map[checkInFile]string{}
	for key, reason := range p.unsafe {
		reasons[key.checkInFile] = max(reasons[key.checkInFile], reason)
	}
	findings = slices.Clone(findings)
	for i, finding := range findings {
		if !f.isFixable(finding) {
			continue
		}
		switch key := initial.newStepKey(finding); {
		case applied[key]:
		case p.rejected[key] != nil:
			findings[i] = lint.ConvertFixToHelp(finding, p.rejected[key].Error())
		default:
			findings[i] = markUnsafe(finding, cmp.Or(p.unsafe[key], reasons[key.checkInFile]))
		}
	}
	return findings, nil
}

// ClassifyFixSafetyIncludingInfo is Classify for a view that shows info findings even if f.IncludeInfo is false.
// Their fixes are classified as `--fix --all` treats them.
func (f Fixer) ClassifyFixSafetyIncludingInfo(repo *vfs.Repo, findings []check.Finding) ([]check.Finding, error) {
	classified, err := f.ClassifyFixSafety(repo, findings)
	isFixableInfo := func(finding check.Finding) bool { return finding.Fix != nil && finding.Severity == check.Info }
	if err != nil || f.IncludeInfo || !slices.ContainsFunc(findings, isFixableInfo) {
		return classified, err
	}
	f.IncludeInfo = true
	withInfo, err := f.ClassifyFixSafety(repo, findings)
	for i, finding := range withInfo {
		if finding.Severity > check.Info {
			withInfo[i] = classified[i]
		}
	}
	return withInfo, err
}

// CopyFixesToStagedFindings gives stagedFindings the fixes of the same findings in the working tree, where
// --fix writes. The fix of a finding that classified lacks becomes help text.
func CopyFixesToStagedFindings(stagedFindings, workingTreeFindings []check.Finding) {
	type findingKey struct{ path, check, text, message string }
	newKey := func(f check.Finding) findingKey { return findingKey{f.At.Path(), f.Check, f.At.Text(), f.Message} }
	counterparts := map[findingKey]check.Finding{}
	for _, finding := range workingTreeFindings {
		counterparts[newKey(finding)] = finding
	}
	for i, finding := range stagedFindings {
		if counterpart, found := counterparts[newKey(finding)]; found && finding.Fix != nil {
			stagedFindings[i].Help, stagedFindings[i].Fix = counterpart.Help, counterpart.Fix
		} else if finding.Fix != nil {
			stagedFindings[i].Help, stagedFindings[i].Fix = cmp.Or(finding.Help, finding.Fix.Label), nil
		}
	}
}

// markUnsafe sets reason, which may be "", on a copy of the finding's fix.
func markUnsafe(finding check.Finding, reason string) check.Finding {
	fix := *finding.Fix
	fix.UnsafeReason, finding.Fix = reason, &fix
	return finding
}

package main

import (
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/internal/engine/fix"
	"ccfg/internal/engine/lint"
	"ccfg/rules"
)

// TestFixes verifies every fix in the checks' examples and in the recorded cases.
func TestFixes(t *testing.T) {
	t.Run("examples", func(t *testing.T) {
		forEachCheck(t, func(t *testing.T, c lint.Check) {
			ccfg := newExampleRunner(t, c.Bad)
			isFixable := func(f jsonFinding) bool { return f.Check == c.ID && f.Fix+f.UnsafeFix != "" }
			offered := slices.ContainsFunc(ccfg.runLint(), isFixable)
			if offered != (c.Fix != "") {
				t.Errorf("Check.Fix = %q, but bad example is fixable = %v", c.Fix, offered)
			}
			verifyFixes(ccfg)
		})
	})
	t.Run("examples with CRLF", func(t *testing.T) {
		forEachCheck(t, func(t *testing.T, c lint.Check) {
			crlfExample := slices.Clone(c.Bad)
			for i, file := range crlfExample {
				if !strings.HasPrefix(file.Text, "#!") && !strings.ContainsAny(file.Text, "\r\x00") {
					crlfExample[i].Text = strings.ReplaceAll(file.Text, "\n", "\r\n")
				}
			}
			verifyFixes(newExampleRunner(t, crlfExample))
		})
	})
	t.Run("cases", func(t *testing.T) {
		forEachCase(t, func(r caseFixture) { verifyFixes(r.newRootRunner()) })
	})
}

// checksThatExposeFindings lists the checks whose fix makes Claude Code read a file or value for the first time.
var checksThatExposeFindings = []string{
	"misnamed-instructions", "garbled-instructions", "broken-import", "malformed-import", "hidden-agents-md",
	"lost-rule-frontmatter", "ignored-scope-key", "misread-paths", "dead-pattern", "idle-negation",
}

// verifyFixes verifies each fix in isolation, then applies all of them and checks that --fix is idempotent.
func verifyFixes(ccfg cliRunner) {
	disk := vfs.NewTree(vfs.Disk{})
	findings := func(tree *vfs.Tree) []check.Finding {
		found, err := lintTree(tree, ccfg.dir)
		assertNoError(ccfg.t, err)
		return found
	}
	before := findings(disk)
	for _, original := range before {
		if original.Fix == nil {
			continue
		}
		fixer := newTestFixer(disk, ccfg.dir)
		fixer.Lint = func(options lint.Options) (*lint.Result, error) {
			if options.Tree != disk {
				return &lint.Result{}, nil
			}
			return &lint.Result{Findings: []check.Finding{original}}, nil
		}
		outcome, err := fixer.ComputeFixesInMemory(true)
		assertNoError(ccfg.t, err)
		if len(outcome.Rejected) > 0 {
			ccfg.t.Errorf("%s offers a fix that cannot be applied: %v", original.Check, outcome.Rejected)
			continue
		}
		verifyFix(ccfg.t, original, before, findings(outcome.Plan.TreeWithChanges()), outcome)
	}
	ccfg.run("lint", "--fix", "--unsafe-fixes", "--all")
	verifyRulesStillLoad(ccfg.t, before, findings(vfs.NewTree(vfs.Disk{})))
	secondRun := ccfg.run("lint", "--diff", "--unsafe-fixes", "--all")
	if secondRun.stdout != "" || secondRun.status != exitSuccess {
		ccfg.t.Errorf("--fix is not idempotent:\n%s%s", secondRun.stdout, secondRun.stderr)
	}
}

func countMatchingFindings(original check.Finding, findings []check.Finding) (count int) {
	for _, f := range findings {
		if f.Check == original.Check && f.At.Path() == original.At.Path() && f.Message == original.Message {
			count++
		}
	}
	return count
}

// verifyRulesStillLoad fails if a rule that loaded for every file is left with a pattern that misses its files.
func verifyRulesStillLoad(t testing.TB, before, after []check.Finding) {
	patternChecks := []string{"dead-pattern", "misread-paths", "misread-brackets", "glued-globstar"}
	for _, old := range before {
		scopeChecks := []string{"lost-rule-frontmatter", "ignored-scope-key", "misread-paths"}
		if !slices.Contains(scopeChecks, old.Check) || rules.ParsePaths(old.At.File) != nil {
			continue
		}
		for _, f := range after {
			isNegation := strings.HasPrefix(strings.TrimLeft(f.At.Text(), `"'`), "!")
			if f.At.Path() == old.At.Path() && !isNegation && slices.Contains(patternChecks, f.Check) {
				t.Errorf("%s loaded, but after --fix %s", f.At.Path(), f.Message)
			}
		}
	}
}

// verifyFix fails unless the fix clears its finding, adds no other and preserves CRLF line endings.
func verifyFix(t testing.TB, original check.Finding, before, after []check.Finding, outcome *fix.Result) {
	countDelta := map[string]int{}
	for _, f := range after {
		if f.Severity > check.Info || f.Check == original.Check {
			countDelta[f.Check]++
		}
	}
	for _, f := range before {
		if f.Severity > check.Info || f.Check == original.Check {
			countDelta[f.Check]--
		}
	}
	diff := outcome.Plan.Diff()
	cleared := countDelta[original.Check] < 0
	if slices.Contains(checksThatExposeFindings, original.Check) { // another finding of the same check may be exposed
		cleared = countMatchingFindings(original, after) < countMatchingFindings(original, before)
	}
	if !cleared {
		t.Errorf("the fix does not clear %s: %s\n%s", original.Check, original.Message, diff)
	}
	for id, delta := range countDelta {
		if delta > 0 && !slices.Contains(checksThatExposeFindings, original.Check) {
			t.Errorf("the fix of %s adds %s:\n%s", original.Check, id, diff)
		}
	}
	countBareLF := func(text string) int { return strings.Count(text, "\n") - strings.Count(text, "\r\n") }
	for _, change := range outcome.Plan.Changes() {
		if change.Before == nil {
			continue
		}
		oldText := string(change.Before.Data)
		if strings.Contains(oldText, "\r\n") && !strings.HasPrefix(oldText, "#!") &&
			countBareLF(string(change.After.Data)) > countBareLF(oldText) {
			t.Errorf("the fix of %s mixes line endings:\n%q", original.Check, change.After.Data)
		}
	}
}

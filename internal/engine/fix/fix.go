// Package fix turns the fixes that findings carry into a plan of changes, and verifies the plan before it is written.
//
// round.go applies fixes to an overlay. edits.go rejects a fix for its effect on files, and verify.go
// for its effect on the model. classify.go records the result in the findings.
package fix

import (
	"cmp"
	"maps"
	"slices"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
	"ccfg/internal/engine/diff"
	"ccfg/internal/engine/lint"
)

// maxRounds bounds a chain in which each fix uncovers the next finding.
const maxRounds = 20

// Fixer fixes the findings of one repository.
type Fixer struct {
	lint.Options
	// IncludeInfo selects the fixes of info findings too.
	IncludeInfo bool
	// List and Lint are called for each candidate state of the files. Only tests replace them.
	List func(lint.Options) (*vfs.Repo, error)
	Lint func(lint.Options) (*lint.Result, error)
}

// NewFixer returns a Fixer for the findings that lint.Run returns for options.
func NewFixer(options lint.Options, includeInfo bool) Fixer {
	return Fixer{options, includeInfo, lint.ListFiles, lint.Run}
}

// lintOptionsForTree returns the options that lint tree. listing may be nil.
func (f Fixer) lintOptionsForTree(tree *vfs.Tree, listing *vfs.Repo) lint.Options {
	f.Tree, f.Listing = tree, listing
	return f.Options
}

// Result is a plan with the findings that it fixes and those that it skips.
type Result struct {
	Plan *changeset.Plan
	// Fixed lists the findings whose fixes are in the plan, and Unsafe those whose fixes are skipped as unsafe.
	Fixed, Unsafe []check.Finding
	// Rejected lists the fixes that cannot be written.
	Rejected []Rejection
	// Executables lists the files whose executable bit git has to record too.
	Executables []string
}

// Rejection is a fix that cannot be applied.
type Rejection struct {
	Finding check.Finding
	Reason  error
}

// fixStep is one fix in a plan.
type fixStep struct {
	check.Finding
	key stepKey
	// round is the index of the round that applies it. The steps of one round are computed from the same state.
	round int
}

// stepKey identifies a fix while other fixes shift its offsets or move its file.
type stepKey struct {
	checkInFile
	text, message, label string
}

// checkInFile has the real path that the file had before any fix.
type checkInFile struct{ check, path string }

// fixState is the repository after some steps.
type fixState struct {
	steps []fixStep
	plan  *changeset.Plan
	tree  *vfs.Tree
	// origins maps the path of a moved file to the one that it had before any fix.
	origins map[string]string
	// The remaining fields are computed on demand.
	repo     *vfs.Repo
	snapshot *diff.Snapshot
	findings []check.Finding
	linted   bool
}

// planner advances from one verified state to the next.
type planner struct {
	Fixer
	verified *fixState
	// unsafe and rejected store the reason for each skipped fix.
	unsafe      map[stepKey]string
	rejected    map[stepKey]error
	allowUnsafe bool
}

func (f Fixer) newPlanner() *planner {
	initial := &fixState{plan: changeset.NewPlan(f.Tree, f.Root), tree: f.Tree, origins: map[string]string{}}
	return &planner{Fixer: f, verified: initial, unsafe: map[stepKey]string{}, rejected: map[stepKey]error{}}
}

// ComputeFixesInMemory lints and fixes in memory until no fix is left. It writes nothing.
// With allowUnsafe it applies the unsafe fixes after the safe ones.
func (f Fixer) ComputeFixesInMemory(allowUnsafe bool) (*Result, error) {
	p := f.newPlanner()
	if err := p.applySafeFixes(func() bool { return false }); err != nil {
		return nil, err
	}
	final := p.verified
	if p.allowUnsafe = allowUnsafe; allowUnsafe {
		var err error
		if final, err = p.runFixRounds(final, maxRounds); err != nil {
			return nil, err
		}
	}
	result := &Result{Plan: final.plan}
	for _, s := range final.steps {
		result.Fixed = append(result.Fixed, markUnsafe(s.Finding, p.unsafe[s.key]))
		if s.Fix.MakeExecutable != "" {
			result.Executables = append(result.Executables, s.Fix.MakeExecutable)
		}
	}
	for _, finding := range sliceutil.Filter(final.findings, p.isFixable) {
		if key := final.newStepKey(finding); p.rejected[key] != nil {
			result.Rejected = append(result.Rejected, Rejection{finding, p.rejected[key]})
		} else if p.unsafe[key] != "" && !allowUnsafe {
			result.Unsafe = append(result.Unsafe, markUnsafe(finding, p.unsafe[key]))
		}
	}
	return result, nil
}

// Apply writes result, and returns its effects: a fixed file loads rules and hooks that were ignored before.
func (f Fixer) Apply(result *Result) ([]diff.Change, error) {
	before, beforeErr := f.List(f.Options)
	after, afterErr := f.List(f.lintOptionsForTree(result.Plan.TreeWithChanges(), nil))
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	effects := diff.CompareIncludingLocalFiles(before, after, f.Root)
	if err := result.Plan.Apply(); err != nil {
		return nil, err
	}
	return effects, f.Git.StageExecutableBits(f.Tree, f.Root, result.Executables)
}

// applySafeFixes advances p.verified until no safe fix is left or isDone returns true.
func (p *planner) applySafeFixes(isDone func() bool) error {
	for !isDone() {
		next, err := p.runFixRounds(p.verified, 1)
		if err != nil || next == p.verified {
			return err
		}
		hazards, err := p.findUnsafeChanges(next)
		if err == nil && len(hazards) > 0 {
			// A later fix may remove a hazard: a renamed rule loads on every launch until its scope key is fixed.
			if next, err = p.runFixRounds(next, maxRounds); err == nil {
				hazards, err = p.findUnsafeChanges(next)
			}
		}
		if err != nil {
			return err
		}
		if len(hazards) == 0 {
			p.verified = next
		} else if err := p.rejectFixesCausingChanges(next, hazards); err != nil {
			return err
		}
	}
	return nil
}

// runFixRounds returns the state after up to maxRoundCount more rounds, which is initialState itself if there is
// nothing to fix.
func (p *planner) runFixRounds(initialState *fixState, maxRoundCount int) (*fixState, error) {
	for ; maxRoundCount > 0 && initialState.roundCount() < maxRounds; maxRoundCount-- {
		steps, err := p.selectNonConflictingFixes(initialState)
		if err != nil || len(steps) == 0 {
			return initialState, err
		}
		if initialState, err = p.applyStepsToOriginalFiles(slices.Concat(initialState.steps, steps)); err != nil {
			return nil, err
		}
	}
	return initialState, nil
}

// selectNonConflictingFixes returns each fix in currentState that conflicts with no earlier one. The others are
// deferred to the next round.
func (p *planner) selectNonConflictingFixes(currentState *fixState) ([]fixStep, error) {
	if err := p.ensureLinted(currentState); err != nil {
		return nil, err
	}
	executables := map[string]bool{}
	for _, s := range currentState.steps {
		executables[s.Fix.MakeExecutable] = true
	}
	var steps []fixStep
	trial, inspector := newRound(currentState.tree, changeset.NewPlan(currentState.tree, p.Root)),
		newEditInspector(currentState.repo)
	for _, finding := range sliceutil.Filter(currentState.findings, p.isFixable) {
		fix, key := finding.Fix, currentState.newStepKey(finding)
		if fix.MakeExecutable != "" && executables[fix.MakeExecutable] && len(fix.Edits) == 0 {
			continue
		}
		if err := checkWritable(currentState.plan, fix); err != nil {
			p.rejected[key] = err
			continue
		}
		if p.unsafe[key] == "" {
			p.unsafe[key] = inspector.explainWhyFixIsUnsafe(fix)
		}
		if p.unsafe[key] != "" && !p.allowUnsafe || trial.hasConflict(fix) {
			continue
		}
		if p.rejected[key] = trial.addFix(fix); p.rejected[key] == nil {
			steps, executables[fix.MakeExecutable] = append(steps, fixStep{finding, key, currentState.roundCount()}),
				true
		}
	}
	return steps, nil
}

// applyStepsToOriginalFiles applies steps, which are sorted by round, to the saved files. It does not lint.
func (p *planner) applyStepsToOriginalFiles(steps []fixStep) (*fixState, error) {
	s := &fixState{steps: steps, plan: changeset.NewPlan(p.Tree, p.Root), tree: p.Tree, origins: map[string]string{}}
	for len(steps) > 0 {
		r, origins := newRound(s.tree, s.plan), map[string]string{}
		for index := steps[0].round; len(steps) > 0 && steps[0].round == index; steps = steps[1:] {
			if err := r.addFix(steps[0].Fix); err != nil {
				return nil, err
			}
			if move := steps[0].Fix.Move; move != nil {
				origins[s.tree.Resolve(move.To)] = s.findOriginalPath(move.From)
			}
		}
		if err := r.flushEdits(); err != nil {
			return nil, err
		}
		maps.Copy(s.origins, origins)
		s.tree = s.plan.TreeWithChanges()
	}
	return s, nil
}

func (p *planner) ensureRepoFilesListed(s *fixState) (err error) {
	if s.repo == nil {
		s.repo, err = p.List(p.lintOptionsForTree(s.tree, nil))
	}
	return err
}

func (p *planner) ensureLinted(s *fixState) error {
	if err := p.ensureRepoFilesListed(s); err != nil || s.linted {
		return err
	}
	result, err := p.Lint(p.lintOptionsForTree(s.tree, s.repo))
	s.findings, s.linted = result.Findings, true
	return err
}

// isFixable reports whether finding has a selected severity and a fix that changes something.
func (f Fixer) isFixable(finding check.Finding) bool {
	return finding.Fix != nil && (f.IncludeInfo || finding.Severity > check.Info) && !isNoOp(finding.Fix)
}

// isNoOp reports whether fix would leave every file unchanged.
func isNoOp(fix *check.Fix) bool {
	return fix.MakeExecutable == "" && len(fix.MovedOrReencodedFiles()) == 0 &&
		!slices.ContainsFunc(fix.Edits, func(edit check.Edit) bool { return edit.Text != edit.At.Text() })
}

func (s *fixState) roundCount() int {
	if len(s.steps) == 0 {
		return 0
	}
	return s.steps[len(s.steps)-1].round + 1
}

// findOriginalPath returns the real path that currentPath had before any fix.
func (s *fixState) findOriginalPath(currentPath string) string {
	currentPath = s.tree.Resolve(currentPath)
	return cmp.Or(s.origins[currentPath], currentPath)
}

func (s *fixState) newStepKey(finding check.Finding) stepKey {
	location := checkInFile{finding.Check, s.findOriginalPath(finding.At.Path())}
	return stepKey{location, finding.At.Text(), finding.Message, finding.Fix.Label}
}

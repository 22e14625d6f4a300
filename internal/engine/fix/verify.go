package fix

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/parallel"
	"ccfg/core/secret"
	"ccfg/core/vfs"
	"ccfg/internal/engine/diff"
	"ccfg/internal/engine/lint"
)

// findUnsafeChanges compares the model of candidate with that of the last verified state.
func (p *planner) findUnsafeChanges(candidate *fixState) ([]diff.UnsafeChange, error) {
	states := []*fixState{p.verified, candidate}
	for _, s := range states {
		if err := p.ensureRepoFilesListed(s); err != nil {
			return nil, err
		}
	}
	config, err := lint.LoadConfig(p.verified.repo.Tree, p.Root)
	if err != nil {
		return nil, err
	}
	tokenBudget := -1
	if !config.BudgetAt.IsZero() {
		tokenBudget = config.LaunchBudget
	}
	parallel.Map(states, func(s *fixState) *diff.Snapshot {
		if s.snapshot == nil {
			s.snapshot = diff.NewSnapshot(s.repo)
		}
		return s.snapshot
	})
	return diff.FindUnsafeChanges(p.verified.snapshot, candidate.snapshot, tokenBudget), nil
}

// bisection searches for the shortest prefix of suspects that causes hazard.
type bisection struct {
	hazard diff.UnsafeChange
	// suspects are indexes of steps, in ascending order. No other step touches their files.
	suspects []int
	// The hazard is absent with a prefix of length absent, and present with one of length present.
	absent, present int
}

func (b *bisection) isDone() bool { return b.present-b.absent == 1 }

func (b *bisection) midpoint() int { return b.absent + (b.present-b.absent)/2 }

// rejectFixesCausingChanges marks as unsafe at least one of the steps that lead from the verified state to candidate.
// Files that no fix connects are bisected in the same trials, so the number of trials does not grow with theirs.
func (p *planner) rejectFixesCausingChanges(candidate *fixState, unsafeChanges []diff.UnsafeChange) error {
	var redactor secret.Redactor
	rejected := false
	reject := func(index int, hazard diff.UnsafeChange) {
		if key := candidate.steps[index].key; p.unsafe[key] == "" {
			p.unsafe[key], rejected = "it would "+hazard.FormatWithBackticks(&redactor), true
		}
	}
	steps := buildFixStepIndex(candidate, len(p.verified.steps))
	var bisections []*bisection
	searched := map[int]bool{}
	for _, hazard := range unsafeChanges {
		suspects := steps.findSuspectStepIndexes(hazard)
		if len(suspects) == 0 {
			continue
		}
		if index, found := steps.findStepBySpan(candidate.tree, hazard); found {
			reject(index, hazard)
		} else if !searched[suspects[0]] {
			bisections = append(bisections, &bisection{hazard, suspects, -1, len(suspects)})
		}
		searched[suspects[0]] = true
	}
	if err := p.bisectUnsafeFixes(candidate, bisections); err != nil {
		return err
	}
	for _, b := range bisections {
		if b.present > 0 {
			reject(b.suspects[b.present-1], b.hazard)
		}
	}
	if rejected {
		return nil
	}
	// The cause is in a file that no hazard names.
	all := &bisection{hazard: unsafeChanges[0]}
	for index := len(p.verified.steps); index < len(candidate.steps); index++ {
		all.suspects, all.present = append(all.suspects, index), all.present+1
	}
	err := p.bisectUnsafeFixes(candidate, []*bisection{all})
	reject(all.suspects[all.present-1], all.hazard)
	return err
}

// bisectUnsafeFixes runs bisections, whose suspects are disjoint, to their end.
func (p *planner) bisectUnsafeFixes(candidate *fixState, bisections []*bisection) error {
	for {
		if bisections = slices.DeleteFunc(slices.Clone(bisections), (*bisection).isDone); len(bisections) == 0 {
			return nil
		}
		omitted := map[int]bool{}
		for _, b := range bisections {
			for _, index := range b.suspects[b.midpoint():] {
				omitted[index] = true
			}
		}
		var steps []fixStep
		for index, s := range candidate.steps {
			if !omitted[index] {
				steps = append(steps, s)
			}
		}
		trial, err := p.applyStepsToOriginalFiles(steps)
		if err != nil {
			return err
		}
		hazards, err := p.findUnsafeChanges(trial)
		if err != nil {
			return err
		}
		present := map[string]bool{}
		for _, hazard := range hazards {
			present[hazard.Key()] = true
		}
		for _, b := range bisections {
			if present[b.hazard.Key()] {
				b.present = b.midpoint()
			} else {
				b.absent = b.midpoint()
			}
		}
	}
}

type textInFile struct{ path, text string }

// stepIndex finds the steps that may have caused a hazard. A group is the steps that share files, directly or not.
type stepIndex struct {
	// parents is a union-find forest of real paths, and groups has the step indexes for each of its roots.
	parents map[string]string
	groups  map[string][]int
	// movedTo has, for a directory, a file that a step moves there.
	movedTo map[string]string
	// byText has the step that removes or writes exactly that text.
	byText map[textInFile]int
}

// buildFixStepIndex indexes the steps of s from index firstStepIndex on.
func buildFixStepIndex(s *fixState, firstStepIndex int) *stepIndex {
	x := &stepIndex{map[string]string{}, map[string][]int{}, map[string]string{}, map[textInFile]int{}}
	for index := firstStepIndex; index < len(s.steps); index++ {
		fix := s.steps[index].Fix
		names := fix.AffectedFiles()
		for _, name := range names {
			x.parents[x.findUnionFindRoot(s.tree.Resolve(name))] = x.findUnionFindRoot(s.tree.Resolve(names[0]))
		}
		if fix.Move != nil {
			to := s.tree.Resolve(fix.Move.To)
			x.movedTo[path.Dir(to)] = to
		}
		for _, edit := range fix.Edits {
			for _, text := range []string{edit.At.Text(), strings.TrimSpace(edit.Text)} {
				if len(fix.Edits) == 1 && text != "" {
					x.byText[textInFile{s.tree.Resolve(edit.At.Path()), text}] = index
				}
			}
		}
	}
	for index := firstStepIndex; index < len(s.steps); index++ {
		root := x.findUnionFindRoot(s.tree.Resolve(s.steps[index].Fix.AffectedFiles()[0]))
		x.groups[root] = append(x.groups[root], index)
	}
	return x
}

func (x *stepIndex) findUnionFindRoot(filePath string) string {
	for x.parents[filePath] != "" && x.parents[filePath] != filePath {
		filePath = x.parents[filePath]
	}
	return filePath
}

// findStepBySpan returns the step that wrote or removed a span of change, which saves a bisection for each such step.
func (x *stepIndex) findStepBySpan(tree *vfs.Tree, change diff.UnsafeChange) (index int, found bool) {
	for _, span := range change.Spans {
		if index, found = x.byText[textInFile{tree.Resolve(span.Path()), span.Text()}]; found {
			break
		}
	}
	return index, found
}

// findSuspectStepIndexes returns the group of the first file of change that has one, or else of a file moved beside it.
func (x *stepIndex) findSuspectStepIndexes(change diff.UnsafeChange) []int {
	for _, name := range append(slices.Clip(change.Paths), x.movedTo[path.Dir(change.Paths[0])]) {
		if group := x.groups[x.findUnionFindRoot(name)]; group != nil {
			return group
		}
	}
	return nil
}

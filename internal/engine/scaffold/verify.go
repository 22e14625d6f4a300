package scaffold

import (
	"errors"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/git"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
)

// lintPlannedChanges lints the planned files, and rejects a plan that introduces an error or a warning.
func (p *planner) lintPlannedChanges() error {
	after, err := p.lintChangedFiles(p.TreeWithChanges())
	if err != nil || len(after) == 0 {
		return err
	}
	before, err := p.lintChangedFiles(p.disk)
	if err != nil {
		return err
	}
	var problems []string
	for _, finding := range after {
		same := func(old check.Finding) bool { return old.Check == finding.Check && old.Message == finding.Message }
		if !slices.ContainsFunc(before, same) {
			text := strings.TrimSuffix(finding.Message+"; "+finding.Help, "; ")
			problems = append(problems, p.formatPath(finding.At.Path())+": "+text+" ["+finding.Check+"]")
		}
	}
	if len(problems) > 0 {
		return errors.New("nothing was written, because the result would have these problems:\n" +
			strings.Join(problems, "\n"))
	}
	return nil
}

// lintChangedFiles returns the errors and warnings in the files that the plan changes.
func (p *planner) lintChangedFiles(tree *vfs.Tree) ([]check.Finding, error) {
	options := lint.Options{Root: p.root, Tree: tree, User: p.launch.Host, NoBaseline: true}
	if p.isForUser() { // the home directory is too large to list
		options.Listing = &vfs.Repo{Tree: tree, Root: p.launch.Dir, Git: git.Open(tree, "")}
	}
	changed := map[string]bool{}
	for _, change := range p.Changes() {
		changed[change.Path] = true
	}
	result, err := lint.Run(options)
	return slices.DeleteFunc(result.Findings, func(f check.Finding) bool {
		// The files that a pattern matches may not exist yet.
		return f.Severity < check.Warning || f.Check == "unmatched-pattern" || !changed[tree.Resolve(f.At.Path())]
	}), err
}

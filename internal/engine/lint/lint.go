// Package lint is the lint pipeline that every front end uses. Start at Run.
package lint

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/parallel"
	"ccfg/core/vfs"
	"ccfg/internal/engine/config"
	"ccfg/internal/engine/project"
)

// Above this finding count, memory matters more than the time that the garbage collector takes.
const largeFindingCount, lowMemoryGCPercent = 10_000, 50

// Options selects what Run lints.
type Options struct {
	// Root is the repository root. ExplicitPaths limits the findings to those paths, unless it is empty.
	Root          string
	ExplicitPaths []string
	Git           git.Client
	// Tree is the working tree, with any unsaved changes.
	Tree *vfs.Tree
	// Listing, if set, is the result of an earlier ListFiles for Tree.
	Listing *vfs.Repo
	// Snapshot, if set, is the git index or a commit, and is linted instead of Tree.
	Snapshot *vfs.Repo
	// User adds that user's configuration. With the zero value, only the repository is read.
	User       claude.Host
	NoBaseline bool
	// AllowInvalidConfig continues with the valid part of .ccfg.yaml, and sets Model.ConfigError.
	AllowInvalidConfig bool
}

// Model is the input of the checks: a repository's Claude Code configuration and its .ccfg.yaml.
type Model struct {
	*project.Inventory
	Config       *config.Config
	ConfigError  error
	suppressions *suppressionIndex
}

// Result is the outcome of linting one repository.
type Result struct {
	*Model
	// Findings is sorted by path and offset. AllFindings also has the findings that the baseline accepts.
	Findings, AllFindings []check.Finding

	options         Options
	baselineEntries []*baselineEntry
	notices         []Notice
}

// LoadConfig reads the .ccfg.yaml of the repository at root.
func LoadConfig(tree *vfs.Tree, root string) (*config.Config, error) {
	return config.Load(tree, root, CheckIDs)
}

// Run lists the files, loads .ccfg.yaml, runs the checks, and applies the suppressions and the baseline.
// The Result is never nil. After an error it has no Findings, and has a Model only if the baseline caused the error.
func Run(options Options) (*Result, error) {
	model, err := LoadModel(options)
	result := &Result{Model: model, options: options}
	if err != nil {
		return result, err
	}
	result.AllFindings = model.runAllChecks()
	if options.Snapshot == nil {
		result.AllFindings = excludeSparseFiles(result.AllFindings, model.Repo, options.Tree)
		if len(result.AllFindings) > largeFindingCount {
			debug.SetGCPercent(lowMemoryGCPercent)
		}
	}
	if result.Findings = result.AllFindings; !options.NoBaseline {
		err = result.applyBaseline()
	}
	return result, err
}

// LoadModel is the part of Run before the checks. The model parses each file on first use.
func LoadModel(options Options) (*Model, error) {
	repo, err := ListFiles(options)
	if err != nil {
		return nil, err
	}
	loaded, err := LoadConfig(repo.Tree, repo.Root)
	if err != nil && !options.AllowInvalidConfig {
		return nil, err
	}
	model := &Model{Config: cmp.Or(loaded, &config.Config{Root: repo.Root}), ConfigError: err}
	launch := claude.NewLaunch(repo.Tree, options.User, repo.Root)
	launch.BoundaryDir, launch.ExtraTools = repo.Root, model.Config.Tools
	model.Inventory = project.Scan(repo, launch)
	return model, nil
}

func (m *Model) runAllChecks() []check.Finding {
	parallel.Do(append(m.PreloadTasks(), func() { Checks() })...)
	findings := m.collectFindings(func(id string) bool { return id != unusedSuppressionID })
	m.suppressions = loadSuppressions(m, append(m.listFilesAllowingSuppressions(), m.listFindingFiles(findings)...))
	findings = slices.DeleteFunc(findings, m.suppressions.suppress)
	unused := m.collectFindings(func(id string) bool { return id == unusedSuppressionID })
	return m.filterAndSetSeverity(append(findings, unused...))
}

// RunChecks runs the checks that isEnabled selects, without the baseline, and reads only the files that they need.
// unused-suppression depends on every other check, so enabling it returns the findings of all checks.
func (m *Model) RunChecks(isEnabled func(id string) bool) []check.Finding {
	if isEnabled(unusedSuppressionID) {
		return m.runAllChecks()
	}
	findings := m.collectFindings(isEnabled)
	return m.filterAndSetSeverity(slices.DeleteFunc(findings,
		loadSuppressions(m, m.listFindingFiles(findings)).suppress))
}

func (m *Model) collectFindings(isEnabled func(id string) bool) []check.Finding {
	return slices.Concat(parallel.Map(Checks(), func(c Check) []check.Finding {
		if !isEnabled(c.ID) {
			return nil
		}
		return c.CollectFindings(m)
	})...)
}

// filterAndSetSeverity returns the findings in selected paths, sorted and with their configured severities.
func (m *Model) filterAndSetSeverity(findings []check.Finding) []check.Finding {
	var selectedPaths parallel.Memo[string, bool]
	explicitPaths := m.indexExplicitPaths()
	kept := findings[:0]
	for _, finding := range findings {
		name := finding.At.Path()
		finding.Severity = m.Config.EffectiveSeverity(finding)
		isSelected := func() bool { return m.isPathSelectedForLint(name, explicitPaths) }
		if finding.Severity != config.Off && selectedPaths.Get(name, isSelected) {
			kept = append(kept, dropFixIfItDeletesSecret(finding))
		}
	}
	return sortFindings(kept)
}

// indexExplicitPaths returns the set of PATH arguments, both as given and with symlinks resolved.
func (m *Model) indexExplicitPaths() map[string]bool {
	explicitPaths := make(map[string]bool, len(m.Repo.ExplicitPaths))
	for _, name := range m.Repo.ExplicitPaths {
		explicitPaths[name], explicitPaths[m.Repo.Resolve(name)] = true, true
	}
	return explicitPaths
}

// isPathSelectedForLint reports whether findings in the file name are reported. An explicit path overrides `ignore` for
// itself.
func (m *Model) isPathSelectedForLint(name string, explicitPaths map[string]bool) bool {
	if len(explicitPaths) == 0 {
		return !m.Config.IgnoresPath(name)
	}
	return slices.ContainsFunc(vfs.ListPathsBetween("/", name), func(ancestor string) bool {
		return explicitPaths[ancestor] &&
			(ancestor == name || m.Config.IgnoresPath(ancestor+"/") || !m.Config.IgnoresPath(name))
	})
}

func sortFindings(findings []check.Finding) []check.Finding {
	compare := func(a, b check.Finding) int {
		return cmp.Or(strings.Compare(a.At.Path(), b.At.Path()), a.At.Start-b.At.Start,
			strings.Compare(a.Check, b.Check), strings.Compare(a.Message, b.Message))
	}
	slices.SortFunc(findings, compare)
	return slices.CompactFunc(findings, func(a, b check.Finding) bool { return compare(a, b) == 0 })
}

// HasSeverityAtLeast reports whether any of findings has severity threshold or higher.
func HasSeverityAtLeast(findings []check.Finding, threshold check.Severity) bool {
	return slices.ContainsFunc(findings, func(finding check.Finding) bool { return finding.Severity >= threshold })
}

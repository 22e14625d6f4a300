package staged

import (
	"ccfg/core/check"
	"ccfg/core/git"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/config"
	"ccfg/internal/engine/lint"
)

// commitHistory compares the findings of a commit with those of its parents.
type commitHistory struct {
	repo *vfs.Repo
	// findings includes those that the baseline accepts; otherwise all findings of a renamed file would be new.
	findings []check.Finding
	parents  []parent
}

type parent struct {
	*lint.Model
	// renames maps the parent's file and directory paths to those in the commit.
	renames map[string]string
}

func (h *commitHistory) addParent(commit *git.Parent) error {
	repo := commit.Repo()
	model, err := lint.LoadModel(lint.Options{Snapshot: repo})
	if err != nil {
		// The parent's .ccfg.yaml is invalid, so use the staged one.
		var stagedConfig *vfs.Content
		if file, err := h.repo.Read(h.repo.Abs(config.Name)); err == nil {
			stagedConfig = &vfs.Content{Data: []byte(file.Text)}
		}
		repo.Tree = repo.WithOverlay(map[string]*vfs.Content{repo.Abs(config.Name): stagedConfig})
		if model, err = lint.LoadModel(lint.Options{Snapshot: repo}); err != nil {
			return err
		}
	}
	h.parents = append(h.parents, parent{model, addDirectoryRenames(commit.Renames(), h.repo)})
	return nil
}

// filterNewOrWorsenedFindings returns the candidates that no parent had, or whose extent has grown.
// On the parents it runs only the checks that produced candidates.
func (h *commitHistory) filterNewOrWorsenedFindings(candidates []check.Finding) []check.Finding {
	checks, reportable := map[string]bool{}, map[findingKey]bool{}
	for i, key := range newFindingKeys(h.repo, h.repo, candidates, nil) {
		checks[candidates[i].Check], reportable[key.withoutLine()] = true, true
	}
	findings := sliceutil.Filter(h.findings, func(f check.Finding) bool { return checks[f.Check] })
	current, existedBefore := newFindingKeys(h.repo, h.repo, findings, nil), map[int]bool{}
	for _, p := range h.parents {
		before := p.RunChecks(func(key string) bool { return checks[key] })
		parentKeys, limits := newFindingKeys(p.Repo, h.repo, before, p.renames), map[findingKey]check.Extent{}
		for i, key := range parentKeys {
			limits[key.withoutLine()] = before[i].Extent
		}
		for _, i := range findPreexistingIndexes(current, parentKeys) {
			existedBefore[i] = existedBefore[i] || !findings[i].Extent.Exceeds(limits[current[i].withoutLine()])
		}
	}
	var introduced []check.Finding
	for i, finding := range findings {
		if !existedBefore[i] && reportable[current[i].withoutLine()] {
			introduced = append(introduced, finding)
		}
	}
	return introduced
}

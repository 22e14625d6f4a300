package lint

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/vfs"
)

// excludeSparseFiles removes the findings in, and the fixes to, files that repo has and workingTree omits.
func excludeSparseFiles(findings []check.Finding, repo *vfs.Repo, workingTree *vfs.Tree) []check.Finding {
	if repo.Tree == workingTree {
		return findings
	}
	isOmitted := func(name string) bool { return repo.Exists(name) && !workingTree.Exists(name) }
	findings = slices.DeleteFunc(findings, func(finding check.Finding) bool { return isOmitted(finding.At.Path()) })
	isTargetOmitted := func(name string) bool { return isOmitted(repo.Resolve(name)) }
	for i, finding := range findings {
		if finding.Fix != nil && slices.ContainsFunc(finding.Fix.AffectedFiles(), isTargetOmitted) {
			findings[i] = ConvertFixToHelp(finding, "the file is not checked out")
		}
	}
	return findings
}

func (o Options) isSparse() bool { return o.Git.IsSparse(o.Tree, o.Root) }

package rules

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/vfs"
)

// diagnoseUnmatched diagnoses a valid entry that matches no file. It returns nil if e may match unlisted files.
func (a analyzer) diagnoseUnmatched(e *patternEntry) *diagnosis {
	patterns := a.listPatterns(e)
	if len(patterns) == 0 || a.dir.mayMatchUnlistedFiles(patterns) {
		return nil
	}
	d := e.newDiagnosis(unmatched, noMatchingFile)
	d.disablesRule = !a.ruleLoads
	a.dir.refineUnmatchedPatternReason(d, patterns[0])
	if d.reason == noMatchingFile {
		// One of several patterns is most likely intended for future files.
		prefix := getLiteralDirPrefix(patterns[0].formatGitignoreLine())
		d.isLikelyHarmless = a.ruleLoads && !a.dir.isMissingUnderExistingDir(prefix) ||
			prefix == "" && len(a.entries) > 1
	}
	return d
}

// isMissingUnderExistingDir reports whether the top-level directory of relativePath exists but the path itself does
// not.
func (b *baseDir) isMissingUnderExistingDir(relativePath string) bool {
	top, _, hasSubdir := strings.Cut(relativePath, "/")
	return hasSubdir && b.repo.IsDir(path.Join(b.base, top)) && !b.repo.Exists(path.Join(b.base, relativePath))
}

// markUnmatchedHarmlessIfMajority marks unmatched patterns as harmless if most of many rules match nothing.
// Such rules were written before the project's code.
func markUnmatchedHarmlessIfMajority(rules []*Rule) {
	scopedCount, unmatchedCount := 0, 0
	disablesRule := func(d *diagnosis) bool { return d.reason == noMatchingFile && d.disablesRule }
	for _, rule := range rules {
		if rule.Paths != nil {
			scopedCount++
		}
		if slices.ContainsFunc(rule.diagnoses, disablesRule) {
			unmatchedCount++
		}
	}
	if unmatchedCount < 5 || 2*unmatchedCount <= scopedCount {
		return
	}
	for _, rule := range rules {
		for _, d := range rule.diagnoses {
			d.isLikelyHarmless = d.isLikelyHarmless || d.reason == noMatchingFile
		}
	}
}

// refineUnmatchedPatternReason gives d a more specific reason if a small change makes pattern match a file.
func (b *baseDir) refineUnmatchedPatternReason(d *diagnosis, pattern *Pattern) {
	line := pattern.formatGitignoreLine()
	isAnchored := strings.Contains(strings.TrimSuffix(line, "/"), "/")
	rest, repeatsBase := strings.CutPrefix(strings.TrimPrefix(line, "/")+"/", b.prefix)
	namesDir := repeatsBase || isAnchored && getLiteralDirPrefix(line) != ""
	matchesFromRoot := b.prefix != "" && namesDir && b.newBaseDir(b.repo.Root).findFirstMatch(line) != ""
	switch d.related = b.prefix; {
	case matchesFromRoot && !repeatsBase:
		d.reason = relativeToRoot
	case matchesFromRoot && rest == "":
		d.reason = equalsBaseDir
	case matchesFromRoot:
		d.reason, d.replacement = repeatsBaseDir, strings.TrimPrefix(strings.TrimPrefix(pattern.Text, "/"), b.prefix)
		if strings.Count(rest, "/") == 1 {
			d.replacement = "/" + d.replacement // without a slash it would match at any depth
		}
	case line[0] == '.' && !strings.Contains(line, "/") && b.findFirstMatch("*"+line) != "":
		d.reason, d.replacement = bareExtension, "*"+pattern.Text
	case strings.HasSuffix(line, "/") && b.findFirstMatch(strings.TrimSuffix(line, "/")) != "":
		d.reason = trailingSlash
	case isAnchored && line[0] != '/' && !b.doFirstTwoSegmentsExist(getLiteralDirPrefix(line)):
		if file := b.findFirstMatch("**/" + line); file != "" {
			d.reason, d.replacement, d.file = relativeToSubdir, "**/"+pattern.Text, b.prefix+file
		}
	}
}

// doFirstTwoSegmentsExist reports whether the first two segments of relativePath exist in b.
func (b *baseDir) doFirstTwoSegmentsExist(relativePath string) bool {
	segments := strings.Split(relativePath, "/")
	return b.repo.Exists(path.Join(b.base, path.Join(segments[:min(len(segments), 2)]...)))
}

// mayMatchUnlistedFiles reports whether patterns target files that the repository listing omits:
// ignored files, dependencies, and the contents of submodules and symlinked directories.
func (b *baseDir) mayMatchUnlistedFiles(patterns []*Pattern) bool {
	isUnlistedDir := func(dir string) bool { return b.repo.IsDir(dir) && len(b.repo.PathsUnder(dir)) == 0 }
	isVendored := b.repo.ClassifyPath(path.Join(b.base, ".claude")).HasAny(vfs.Dependency)
	return isVendored || slices.ContainsFunc(patterns[:min(len(patterns), 8)], func(pattern *Pattern) bool {
		line := strings.TrimPrefix(pattern.formatGitignoreLine(), "!")
		probe := path.Join(b.base, strings.ReplaceAll(strings.ReplaceAll(line, "**/", ""), "*", "x"))
		return slices.ContainsFunc(strings.Split(line, "/"), isCommonlyIgnoredDir) ||
			b.repo.Git.IsIgnored(probe) || b.repo.Git.IsIgnored(path.Join(probe, "x")) ||
			slices.ContainsFunc(vfs.ListPathsBetween(b.base, path.Join(b.base, getLiteralDirPrefix(line))),
				isUnlistedDir)
	})
}

// isCommonlyIgnoredDir reports whether name denotes dependencies or build output, which any nested .gitignore may list.
func isCommonlyIgnoredDir(name string) bool {
	outputDirs := []string{"dist", "build", "out", "target", "coverage", ".next", "generated", "__generated__"}
	return slices.Contains(outputDirs, name) || vfs.IsDependencyDir(name)
}

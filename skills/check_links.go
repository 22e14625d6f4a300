package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
	"ccfg/core/vfs"
)

func checkMissingLinkTargets(inv *Inventory, report check.Report) {
	for _, skill := range inv.skills {
		if skill.kind != KindSkill || !inv.mayHaveMissingLinks(skill) {
			continue
		}
		var missing []string
		var firstSpan source.Span
		for _, link := range markdown.FindRelativeLinks(skill.frontmatter.Body) {
			isNew := len(missing) < maxMissingLinks && !slices.Contains(missing, link.Target)
			if isNew && inv.isLinkTargetMissing(skill, link.Target) {
				missing, firstSpan = append(missing, link.Target), cmp.Or(firstSpan, link.At)
			}
		}
		consequence := " does not exist, so Claude cannot read it"
		if len(missing) > 1 {
			consequence = " do not exist, so Claude cannot read them"
		}
		if missing != nil {
			const help = "add the file, or correct the link, which is relative to the skill's directory"
			report(newFinding(firstSpan, formatQuotedList(missing)+consequence, help))
		}
	}
}

// mayHaveMissingLinks is a prefilter that avoids parsing most bodies: it tests any text that resembles a link.
func (inv *Inventory) mayHaveMissingLinks(skill *Skill) bool {
	text := skill.frontmatter.Body.Text()
	for _, needle := range []string{"](", "]:"} {
		for start := range findOccurrences(text, needle) {
			target := strings.TrimLeft(text[start+len(needle):min(len(text), start+maxLineScanBytes)], " ")
			target = target[:strings.IndexAny(target+" ", " \t\r\n)#?")]
			needsParsing := strings.ContainsAny(target, `<(%\&`)
			if !strings.Contains(target, ":") && (needsParsing || inv.isLinkTargetMissing(skill, target)) {
				return true
			}
		}
	}
	return false
}

// maxMissingLinks limits the broken links that are counted in one skill.
const maxMissingLinks = 100

// isLinkTargetMissing is false for placeholders, and for paths that exist relative to the project or plugin root.
func (inv *Inventory) isLinkTargetMissing(skill *Skill, target string) bool {
	if path.Ext(target) == "" || strings.ContainsAny(target, "${}<>*[]~") ||
		strings.Contains(target, "...") || strings.Contains(target, "path/to") {
		return false
	}
	file := path.Join(path.Dir(inv.tree.Resolve(skill.path)), target)
	_, isInRepo := slices.BinarySearch(inv.repo.Paths, vfs.Rel(inv.repo.Root, file))
	if isInRepo || !vfs.IsWithin(inv.repo.Root, file) || inv.tree.Exists(file) {
		return false
	}
	existsIn := func(dir string) bool { return inv.tree.Exists(path.Join(dir, target)) }
	return !existsIn(path.Dir(skill.path)) && !existsIn(cmp.Or(skill.projectDir, inv.repo.Root)) &&
		(skill.plugin == nil || !existsIn(skill.plugin.Root)) && !inv.manifests.IsGitIgnored(file)
}

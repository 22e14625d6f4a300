package skills

import (
	"maps"
	"path"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// ListSkillsActivatedByRead returns the skills that become available when Claude reads filePath, and those that are
// skipped.
func (c *Catalog) ListSkillsActivatedByRead(filePath string) ([]*Skill, []claude.Skipped) {
	launchDir := c.resolver.launch.Dir
	relative, isInside := vfs.CutDirPrefix(launchDir, filePath)
	if !isInside || relative == "" {
		return nil, nil
	}
	resolver := c.resolver.clone()
	candidates := sliceutil.Filter(c.Conditional, func(skill *Skill) bool {
		return skill.Paths.FindMatchingPattern(relative) != nil
	})
	candidates = append(candidates,
		resolver.loadNestedSkills(vfs.ListPathsBetween(launchDir, path.Dir(filePath))[1:])...)
	var activated []*Skill
	for _, skill := range candidates {
		if effective := resolver.registerSkill(*skill); effective != nil {
			resolver.registerAlias(effective)
			activated = append(activated, effective)
		}
	}
	return activated, convertSkipRecords(resolver.skips)
}

func (r *nameResolver) clone() *nameResolver {
	return &nameResolver{
		loader: r.loader, skills: maps.Clone(r.skills),
		modelInvocable: maps.Clone(r.modelInvocable), byRealPath: maps.Clone(r.byRealPath),
	}
}

// loadNestedSkills returns the skills in dirs, which are below the launch directory. Their "paths" key is ignored,
// and a name that is not unique gets the directory as a prefix.
func (r *nameResolver) loadNestedSkills(dirs []string) (skills []*Skill) {
	nameCounts := map[string]int{}
	for _, dir := range dirs {
		location := newProjectSearchPath(dir)
		if !r.tree.IsDir(path.Join(location.configDir, "skills")) || r.findPluginOnlyRestriction(KindSkill) != nil {
			continue
		}
		set, isIgnored := r.loadSearchPath(KindSkill, location), r.manifests.IsGitIgnored(dir)
		r.skips = append(r.skips, set.skips...)
		for _, skill := range set.skills {
			if isIgnored {
				r.recordSkip(skill.definition, skill.Name, "its directory is ignored by git", source.Span{})
				continue
			}
			unconditional := *skill
			unconditional.Paths = nil
			skills = append(skills, &unconditional)
			nameCounts[unconditional.Name]++
		}
	}
	for _, skill := range skills {
		if nameCounts[skill.Name] > 1 || r.skills[skill.Name] != nil {
			skill.Name = vfs.Rel(r.launch.Dir, skill.projectDir) + ":" + skill.Name
		}
	}
	return skills
}

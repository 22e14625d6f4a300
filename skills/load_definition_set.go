package skills

import (
	"path"
	"slices"
	"strings"
)

// definitionSet contains the definitions of some directories, before name precedence is resolved.
type definitionSet struct {
	definitions []*definition
	skills      []*Skill
	agents      []*Agent
	skips       []skipRecord
	// pluginRoots are the plugins located in a skills directory.
	pluginRoots []string
	byNameCache map[string]*definitionSet
}

func (s *definitionSet) merge(other *definitionSet) {
	s.definitions = append(s.definitions, other.definitions...)
	s.skills = append(s.skills, other.skills...)
	s.agents = append(s.agents, other.agents...)
	s.skips = append(s.skips, other.skips...)
}

// groupByName splits the skills and subagents by name. It is not safe for concurrent use.
func (s *definitionSet) groupByName() map[string]*definitionSet {
	if s.byNameCache != nil {
		return s.byNameCache
	}
	s.byNameCache = map[string]*definitionSet{}
	getGroup := func(name string) *definitionSet {
		if s.byNameCache[name] == nil {
			s.byNameCache[name] = &definitionSet{}
		}
		return s.byNameCache[name]
	}
	for _, skill := range s.skills {
		getGroup(skill.Name).merge(&definitionSet{skills: []*Skill{skill}})
	}
	for _, agent := range s.agents {
		getGroup(agent.Name).merge(&definitionSet{agents: []*Agent{agent}})
	}
	return s.byNameCache
}

// dropSkipsOfReferencedFiles stops reporting each misplaced file that a loaded file refers to: it is a supporting file.
func (s *definitionSet) dropSkipsOfReferencedFiles() {
	if !slices.ContainsFunc(s.skips, func(skip skipRecord) bool { return skip.referencePath != "" }) {
		return
	}
	isReferenced, isLoadedSkill := map[string]bool{}, map[string]bool{}
	for _, def := range s.definitions {
		isLoadedSkill[def.name] = isLoadedSkill[def.name] || def.kind == KindSkill
		for end := range findOccurrences(def.file.Text, ".md") {
			before := sliceLineBefore(def.file.Text, end)
			dir, name := path.Split(before[strings.LastIndexAny(before, " \t`'\"([<*@")+1:] + ".md")
			isReferenced[name], isReferenced[path.Base(dir)+"/"+name] = true, true
		}
	}
	for i := range s.skips {
		// A reference to a loaded skill does not exempt a nested skill with the same name.
		skip := &s.skips[i]
		skillName, _, isNested := strings.Cut(skip.referencePath, "/")
		if isReferenced[skip.referencePath] && (!isNested || !isLoadedSkill[skillName]) {
			skip.reason, skip.IsProblem, skip.referencePath = notReported, false, ""
		}
	}
}

package scaffold

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/skills"
	"ccfg/templates"
)

// presetComponent is a command, skill or agent of a preset.
type presetComponent struct {
	kind, name string
	// path is its file, or a skill's directory. agent is the subagent that it forks into.
	path, agent string
	// existingPath is an existing file with the same name or path, or "".
	existingPath string
}

func (p *planner) addPresets(names []string) error {
	for _, name := range append([]string{templates.BasePreset}, names...) {
		preset, err := p.templates.LoadPreset(name)
		if err != nil {
			return err
		}
		components := p.listPresetComponents(preset)
		for _, file := range preset {
			if err := p.addPresetFile(file, components); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *planner) addPresetFile(file templates.File, components []presetComponent) error {
	name := path.Join(p.claudeDir, file.Path)
	i := slices.IndexFunc(components, func(owner presetComponent) bool { return vfs.IsWithin(owner.path, name) })
	if i >= 0 {
		if components[i].existingPath != "" {
			p.recordStep(Kept, components[i].existingPath, "")
			return nil
		}
		if reason := p.findComponentSkipReason(components[i], components); reason != "" {
			p.recordStep(Skipped, name, reason)
			return nil
		}
	}
	if err := p.createFile(name, file.Text, ""); err != nil || !file.Executable || p.findConflictingPath(name) != "" {
		return err
	}
	return p.MakeExecutable(name)
}

// findComponentSkipReason explains why component is useless because an existing file replaces one that it depends on,
// or is "".
func (p *planner) findComponentSkipReason(component presetComponent, components []presetComponent) string {
	catalog := p.model().Skills
	inUse := slices.ContainsFunc(catalog.Skills, func(s *skills.Skill) bool { return s.Agent == component.name })
	readOnly := slices.ContainsFunc(catalog.Agents, func(agent *skills.Agent) bool {
		return agent.Name == component.agent && hasOnlyReadTools(agent)
	})
	for _, other := range components {
		switch {
		case other.existingPath == "":
		case component.kind == Agent && other.agent == component.name && !inUse:
			return "the existing /" + other.name + " does not use it"
		case other.kind == Agent && other.name == component.agent && !readOnly:
			return "it would fork into the existing agent " + check.Quote(other.name) + ", which is not read-only"
		}
	}
	return ""
}

func hasOnlyReadTools(agent *skills.Agent) bool {
	return !agent.AllTools && !slices.ContainsFunc(agent.Tools, func(tool string) bool {
		return tool != "Read" && tool != "Grep" && tool != "Glob"
	})
}

func (p *planner) listPresetComponents(preset []templates.File) (components []presetComponent) {
	for _, file := range preset {
		fields := frontmatter.Read(source.NewFile("", []byte(file.Text))).Fields
		found := presetComponent{path: path.Join(p.claudeDir, file.Path), agent: fields.Get("agent").Str()}
		switch topDir, rest, _ := strings.Cut(file.Path, "/"); {
		case topDir == "agents" && path.Ext(rest) == ".md":
			found.kind, found.name = Agent, fields.Get("name").Str()
		case topDir == "commands" && path.Ext(rest) == ".md":
			found.kind, found.name = Command, strings.ReplaceAll(strings.TrimSuffix(rest, ".md"), "/", ":")
		case topDir == "skills" && path.Base(rest) == "SKILL.md":
			found.kind, found.name, found.path = Skill, path.Dir(rest), path.Dir(found.path)
		default:
			continue
		}
		found.existingPath = cmp.Or(p.findDefinitionByName(found.kind, found.name), p.findConflictingPath(found.path))
		if vfs.IsWithin(found.path, found.existingPath) && p.isPartialPresetInstall(found.path, preset) {
			found.existingPath = ""
		}
		components = append(components, found)
	}
	return components
}

package skills

import (
	"path"
	"slices"

	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/rules"
	"ccfg/skills/manifest"
)

// CompletionSchema returns the frontmatter schema of the skill, command or subagent at realPath, or nil if there is
// none. hooksSchema is the schema of the "hooks" key.
func (inv *Inventory) CompletionSchema(realPath string, hooksSchema *schema.Schema) *schema.Schema {
	i := slices.IndexFunc(inv.definitions, func(def *definition) bool { return inv.tree.Resolve(def.path) == realPath })
	if i < 0 {
		return nil
	}
	def, tools := inv.definitions[i],
		schema.StringWithCompletions("a string", inv.launch.KnownToolNames()).OrListOfSame()
	keys := def.keySchema().WithField("hooks", hooksSchema)
	for i := range keys.Fields {
		field := &keys.Fields[i]
		switch field.Name {
		case "allowed-tools", "disallowed-tools", "tools", "disallowedTools":
			field.Schema = tools
		case "skills":
			field.Schema = schema.StringWithCompletions("a string", inv.SkillNames).OrListOfSame()
		case "agent":
			field.Schema = schema.StringWithCompletions("a name", inv.AgentNames)
		}
		isIgnoredName := field.Name == "name" && def.kind == KindCommand && !def.canHaveAlias()
		if isIgnoredName || def.isIgnoredInPlugin(field.Name) || field.Name == "paths" && !def.supportsPathsKey() {
			field.Traits = schema.Ineffective
		}
	}
	return keys
}

// IsPluginHooksFile reports whether Claude Code reads a plugin's "hooks" key from the JSON file at realPath.
func (inv *Inventory) IsPluginHooksFile(realPath string) bool {
	return slices.ContainsFunc(inv.Plugins, func(p *Plugin) bool {
		files := sliceutil.Map(p.listManifestValues("hooks"), (*document.Value).Str)
		return slices.ContainsFunc(append(files, manifest.PluginFile, manifest.HooksFile), func(file string) bool {
			return inv.tree.Resolve(path.Join(p.Root, file)) == realPath
		})
	})
}

// FindPathsFrontmatter returns the "paths" of the skill at realPath, or nil, and the directory they are relative to.
func (inv *Inventory) FindPathsFrontmatter(realPath string) (paths *rules.Paths, baseDir string) {
	for _, skill := range inv.skills {
		if skill.Paths != nil && inv.tree.Resolve(skill.path) == realPath {
			return skill.Paths, skill.projectDir
		}
	}
	return nil, ""
}

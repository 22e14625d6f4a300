package skills

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/mcpconfig"
	"ccfg/settings"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
	"ccfg/skills/manifest"
)

// Inventory contains every skill, command, subagent and plugin of a repository.
type Inventory struct {
	// Rules and Hooks are checked by their own packages.
	Rules []*permissions.Rule
	Hooks []*hooks.Set
	// Servers are the MCP servers that frontmatter defines.
	Servers []mcpconfig.InlineServers
	// Sources are the files of the skills, commands and subagents.
	Sources                []*source.File
	SkillNames, AgentNames []string
	Plugins                []*Plugin

	*loader
	// definitionSet contains each file once, without overrides or shadowing.
	definitionSet
	repo              *vfs.Repo
	marketplaceErrors []*manifest.ValidationError
	// rootCatalog is the Catalog of a launch in the repository root, without plugins.
	rootCatalog *Catalog
	// realPaths contains the real path of each of definitions.
	realPaths map[string]bool
	// nestedLayers caches the settings of launches in subdirectories.
	nestedLayers parallel.Memo[string, *settings.Layers]
}

// Scan builds the Inventory of repo. launch is in the repository root, and layers are that launch's settings.
func Scan(repo *vfs.Repo, launch *claude.Launch, layers *settings.Layers) *Inventory {
	inv := &Inventory{loader: newLoader(launch, layers, repo.Git.IsIgnored), repo: repo, realPaths: map[string]bool{}}
	inv.reportedPath = inv.chooseReportedPath
	configDirs := repo.ClaudeDirs()
	inv.rootCatalog = inv.resolvePrecedence(inv.loadAllDefinitions(launch.Dir))
	inv.addProjectDefinitions(launch.Dir, inv.rootCatalog)
	for _, configDir := range configDirs {
		if dir := path.Dir(configDir); dir != launch.Dir && inv.hasDefinitionDirs(configDir) {
			inv.addProjectDefinitions(dir, inv.resolveNestedProject(dir))
		}
	}
	inv.addPlugins()
	for _, configDir := range configDirs {
		inv.recordMisnamedDirs(configDir)
	}
	// A misplaced file may still be loaded through a symlink or a manifest.
	inv.skips = slices.DeleteFunc(inv.skips, func(skip skipRecord) bool {
		return skip.isMisplaced() && inv.realPaths[inv.tree.Resolve(skip.Path)]
	})
	inv.dropSkipsOfReferencedFiles()
	inv.addCommandLineDefinitions()
	inv.exportLoadedComponents()
	return inv
}

// Definitions lists every skill, command and subagent that some launch or plugin loads.
func (inv *Inventory) Definitions() ([]*Skill, []*Agent) { return inv.skills, inv.agents }

// chooseReportedPath prefers the real path of file, which editors and git use, unless only the symlink was requested.
func (inv *Inventory) chooseReportedPath(file string) string {
	target := inv.tree.Resolve(file)
	if target == file || !vfs.IsWithin(inv.repo.Root, target) ||
		inv.isInCommandLinePaths(file) && !inv.isInCommandLinePaths(target) {
		return file
	}
	return target
}

// isInCommandLinePaths reports whether file is in a path given on the command line.
func (inv *Inventory) isInCommandLinePaths(file string) bool {
	return slices.ContainsFunc(inv.repo.ExplicitPaths, func(dir string) bool { return vfs.IsWithin(dir, file) })
}

func (inv *Inventory) hasDefinitionDirs(configDir string) bool {
	return slices.ContainsFunc(inv.listEnabledDefinitionKinds(), func(kind string) bool {
		return inv.tree.Exists(path.Join(configDir, kind+"s"))
	})
}

// resolveNestedProject resolves only the names defined in dir, so its cost is independent of the ancestor projects.
func (inv *Inventory) resolveNestedProject(dir string) *Catalog {
	var names []string
	var sets []*definitionSet
	for _, kind := range inv.listEnabledDefinitionKinds() {
		names = slices.AppendSeq(names, maps.Keys(inv.loadSearchPath(kind, newProjectSearchPath(dir)).groupByName()))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, kind := range inv.listEnabledDefinitionKinds() {
		for _, set := range inv.loadDefinitionsOfKind(kind, dir) {
			for _, name := range names {
				if group := set.groupByName()[name]; group != nil {
					sets = append(sets, group)
				}
			}
		}
	}
	return inv.resolvePrecedence(sets)
}

// addProjectDefinitions adds the files of the project in dir. For the repository root, it also adds user and managed
// files.
func (inv *Inventory) addProjectDefinitions(dir string, catalog *Catalog) {
	for _, kind := range inv.listEnabledDefinitionKinds() {
		for _, location := range inv.listSearchPaths(kind, dir) {
			if location.projectDir == dir || dir == inv.launch.Dir {
				inv.addDefinitions(inv.loadSearchPath(kind, location))
			}
		}
	}
	for _, skip := range catalog.resolver.skips {
		if dir == inv.launch.Dir || vfs.IsWithin(dir, skip.Path) {
			inv.skips = append(inv.skips, skip)
		}
	}
}

// addDefinitions adds the definitions of set that inv does not contain yet.
func (inv *Inventory) addDefinitions(set *definitionSet) {
	isNew := map[*definition]bool{}
	for _, def := range set.definitions {
		if target := inv.tree.Resolve(def.path); !inv.realPaths[target] {
			inv.realPaths[target], isNew[def] = true, true
			inv.definitions = append(inv.definitions, def)
		}
	}
	for _, skill := range set.skills {
		inv.SkillNames = append(inv.SkillNames, skill.Name)
		if skill.Alias != "" {
			inv.SkillNames = append(inv.SkillNames, skill.Alias)
		}
		if isNew[skill.definition] {
			inv.skills = append(inv.skills, skill)
		}
	}
	for _, agent := range set.agents {
		inv.AgentNames = append(inv.AgentNames, agent.Name)
		if isNew[agent.definition] {
			inv.agents = append(inv.agents, agent)
		}
	}
	inv.skips = append(inv.skips, set.skips...)
}

// addPlugins adds each plugin that a marketplace of the repository lists, or that has a manifest.
func (inv *Inventory) addPlugins() {
	var entries []manifest.Entry
	isListed := map[string]bool{}
	marketplaces, pluginRoots := inv.findManifestRoots()
	for _, root := range marketplaces {
		m := inv.loadMarketplace(root)
		inv.marketplaceErrors = append(inv.marketplaceErrors, m.Errors...)
		for _, plugin := range m.Entries {
			// A second entry for the same directory adds nothing, unless it declares components.
			if plugin.PluginRoot != "" && (!isListed[plugin.PluginRoot] || manifest.DeclaresComponents(plugin.Value)) {
				entries, isListed[plugin.PluginRoot] = append(entries, plugin), true
			}
		}
	}
	for _, root := range pluginRoots {
		if !isListed[root] {
			entries = append(entries, newEntryWithoutMarketplace(root))
		}
	}
	inv.Plugins = parallel.Map(entries, inv.loadPlugin)
	for _, plugin := range inv.Plugins {
		inv.addDefinitions(&plugin.definitionSet)
		inv.Hooks = append(inv.Hooks, plugin.hookSets...)
		catalog := inv.resolvePrecedence([]*definitionSet{&plugin.definitionSet})
		inv.skips = append(inv.skips, catalog.resolver.skips...)
	}
	inv.recordUnloadedComponents()
}

// findManifestRoots lists the roots of the repository's marketplaces, and of its plugins that have a manifest.
func (inv *Inventory) findManifestRoots() (marketplaces, plugins []string) {
	isDirPrefix := func(prefix string) bool { return prefix == "" || strings.HasSuffix(prefix, "/") }
	for _, name := range inv.repo.Paths {
		if root, ok := strings.CutSuffix(name, manifest.MarketplaceFile); ok && isDirPrefix(root) {
			marketplaces = append(marketplaces, inv.repo.Abs(root))
		} else if root, ok := strings.CutSuffix(name, manifest.PluginFile); ok && isDirPrefix(root) {
			plugins = append(plugins, inv.repo.Abs(root))
		}
	}
	return marketplaces, plugins
}

func (inv *Inventory) exportLoadedComponents() {
	for _, def := range inv.definitions {
		inv.Sources = append(inv.Sources, def.file)
		if servers := def.frontmatter.IntendedFields.Get("mcpServers"); servers != nil {
			isIgnored := def.kind != KindAgent || def.plugin != nil || def.isSkipped
			inv.Servers = append(inv.Servers, mcpconfig.InlineServers{Value: servers, IsIgnored: isIgnored})
		}
		if def.hooks != nil && def.value("hooks") != nil {
			inv.Hooks = append(inv.Hooks, def.hooks)
		}
	}
	for _, skill := range inv.skills {
		inv.Rules = append(append(inv.Rules, skill.AllowRules...), skill.DenyRules...)
	}
	inv.SkillNames = slices.Compact(slices.Sorted(slices.Values(inv.SkillNames)))
	inv.AgentNames = slices.Compact(slices.Sorted(slices.Values(inv.AgentNames)))
}

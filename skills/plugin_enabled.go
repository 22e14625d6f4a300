package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/vfs"
	"ccfg/settings"
	"ccfg/skills/manifest"
)

// skillsDirSuffix ends the id of a plugin that is located in a skills directory instead of a marketplace.
const skillsDirSuffix = "@skills-dir"

// loadEnabledPlugins returns the plugins that are loaded at launch, and the skipped plugins and components.
func (l *loader) loadEnabledPlugins() (plugins []*Plugin, skips []skipRecord) {
	plugins, skips = l.loadSkillsDirPlugins()
	for _, enabled := range l.layers.MergeObjectMembers("enabledPlugins") {
		if !enabled.Value.IsTrue() || strings.HasSuffix(enabled.Key, skillsDirSuffix) {
			continue
		}
		if plugin, summary := l.loadInstalledPlugin(enabled.Key); plugin != nil {
			plugins = append(plugins, plugin)
		} else {
			skip := newSkipRecord(notReported, KindPlugin, enabled.KeySpan.Path(), summary)
			skip.Name = enabled.Key
			skips = append(skips, skip)
		}
	}
	for _, plugin := range plugins {
		skips = append(skips, plugin.skips...)
	}
	return slices.DeleteFunc(plugins, func(p *Plugin) bool { return p.isRejected }), skips
}

// loadSkillsDirPlugins scans the skills directories of the user and of the launch directory, but not of its ancestors.
func (l *loader) loadSkillsDirPlugins() (plugins []*Plugin, skips []skipRecord) {
	for _, location := range l.listSearchPaths(KindSkill, l.launch.Dir) {
		if location.scope != claude.User && location.projectDir != l.launch.Dir {
			continue
		}
		for _, root := range l.loadSearchPath(KindSkill, location).pluginRoots {
			plugin := l.loadPlugin(newEntryWithoutMarketplace(root))
			skipped := claude.Skipped{Kind: KindPlugin, Path: root, Name: plugin.Name}
			setting := l.layers.Get("enabledPlugins", plugin.Name+skillsDirSuffix)
			switch enabled := cmp.Or(setting, plugin.manifest.Get("defaultEnabled")); {
			case enabled.IsFalse():
				skipped.Reason, skipped.Cause = "disabled by", enabled.Span
			case location.scope == claude.Project && !l.launch.IsTrusted():
				skipped.Reason = "the directory is not trusted"
			default:
				plugins = append(plugins, plugin)
				continue
			}
			skips = append(skips, skipRecord{Skipped: skipped})
		}
	}
	return plugins, skips
}

// loadInstalledPlugin returns the plugin with an id such as "name@marketplace", or the reason that it is unavailable.
func (l *loader) loadInstalledPlugin(id string) (plugin *Plugin, skipSummary string) {
	name, marketplaceName, _ := strings.Cut(id, "@")
	known := l.readPluginRegistryFile("known_marketplaces.json").Get(marketplaceName)
	location := known.Get("installLocation").Str()
	if location == "" {
		return nil, "its marketplace is not registered on this machine"
	}
	m := l.loadMarketplace(vfs.FromOS(location))
	i := slices.IndexFunc(m.Entries, func(entry manifest.Entry) bool { return entry.Name == name })
	switch {
	case m.IsRejected || i >= 0 && m.Entries[i].IsRejected:
		return nil, "its marketplace has an error"
	case i < 0:
		return nil, "its marketplace does not list it"
	}
	entry := m.Entries[i]
	// A directory marketplace is read in place; any other is read from the cache.
	if entry.PluginRoot == "" || known.Get("source", "source").Str() != "directory" {
		entry.PluginRoot = cmp.Or(l.findInstallPath(id), entry.PluginRoot)
	}
	if entry.PluginRoot == "" {
		return nil, "not installed on this machine"
	}
	return l.loadPlugin(entry), ""
}

// loadMarketplace treats a marketplace outside the boundary directory as empty.
func (l *loader) loadMarketplace(root string) *manifest.Marketplace {
	if !l.isWithinBoundaryDir(path.Join(root, manifest.MarketplaceFile)) {
		return &manifest.Marketplace{}
	}
	return l.marketplaces.Get(root, func() *manifest.Marketplace { return l.manifests.LoadMarketplace(root) })
}

// findInstallPath returns the cached copy of the plugin id that applies to this project, or "".
func (l *loader) findInstallPath(id string) string {
	for _, install := range l.readPluginRegistryFile("installed_plugins.json").Get("plugins", id).ItemsOrSelf() {
		project, root := install.Get("projectPath").Str(), install.Get("installPath").Str()
		appliesToProject := project == "" || vfs.IsWithin(vfs.FromOS(project), l.launch.Dir)
		if root != "" && appliesToProject && l.tree.IsDir(vfs.FromOS(root)) {
			return vfs.FromOS(root)
		}
	}
	return ""
}

// readPluginRegistryFile reads one of the files in which Claude Code records the user's plugins.
func (l *loader) readPluginRegistryFile(fileName string) *document.Value {
	return l.registries.Get(fileName, func() (value *document.Value) {
		if configDir := l.launch.ConfigDir(); configDir != "" {
			value, _ = l.readJSON(path.Join(configDir, "plugins", fileName))
		}
		return value
	})
}

// MayLoadPlugins reports whether Resolve could find a plugin. It is cheap, because it reads no skill.
func MayLoadPlugins(launch *claude.Launch, layers *settings.Layers) bool {
	dirs := []string{path.Join(launch.Dir, ".claude", "skills")}
	if user := launch.ConfigDir(); user != "" {
		if len(layers.MergeObjectMembers("enabledPlugins")) > 0 {
			return true
		}
		dirs = append(dirs, path.Join(user, "skills"))
	}
	for _, dir := range dirs {
		entries, _ := launch.Files.ReadDir(dir) // no plugin is loaded from an unreadable directory
		for _, entry := range entries {
			// One system call per skill; the Tree would resolve each path segment separately.
			if _, err := launch.Files.FS().Lstat(path.Join(dir, entry.Name, manifest.PluginFile)); err == nil {
				return true
			}
		}
	}
	return false
}

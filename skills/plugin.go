package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/vfs"
	"ccfg/skills/manifest"
)

// loadPlugin reads the plugin in entry.PluginRoot. entry.Value is nil if no marketplace lists it.
// The components of a rejected plugin are read too, so that lint can check them.
func (l *loader) loadPlugin(entry manifest.Entry) *Plugin {
	p := &Plugin{Root: entry.PluginRoot, Name: entry.Name, entry: entry.Value}
	p.isAtMarketplaceRoot = p.Root == entry.MarketplaceRoot
	l.readManifest(p)
	kinds := l.listEnabledDefinitionKinds()
	kinds[0], kinds[1] = KindCommand, KindSkill // in a plugin, a command takes precedence over a skill
	for _, kind := range kinds {
		s := definitionScanner{loader: l, origin: origin{scope: claude.Plugin, plugin: p}, kind: kind}
		s.scanPlugin()
		p.merge(s.loadFiles())
	}
	l.readPluginHooks(p)
	l.readPluginServers(p)
	hookCount := 0
	for _, set := range p.hookSets {
		hookCount += set.DeclaredCount
	}
	for i := range p.skips {
		if p.skips[i].reason == rejectedPlugin {
			extent := &p.skips[i].extent
			extent.Size, extent.Guards = extent.Size+len(p.definitions), hookCount
		}
	}
	return p
}

func newEntryWithoutMarketplace(pluginRoot string) manifest.Entry {
	return manifest.Entry{Name: path.Base(pluginRoot), PluginRoot: pluginRoot}
}

// recordError records err, unless it is nil, with the reason that describes its effect on p.
func (p *Plugin) recordError(reason skipReason, err *manifest.ValidationError) {
	if err == nil {
		return
	}
	skip := newSkipRecord(reason, KindPlugin, err.At.Path(), err.Message)
	skip.Name, skip.problem, skip.extent = p.Name, err.Problem, err.Extent
	if reason == unknownManifestKey || reason == invalidManifestMetadata {
		skip.Reason = "" // explain lists only components
	}
	p.skips, p.isRejected = append(p.skips, skip), p.isRejected || reason == rejectedPlugin
}

func (p *Plugin) recordFatalProblems(problems []*check.Problem) {
	for _, problem := range problems {
		p.recordError(rejectedPlugin, &manifest.ValidationError{Problem: *problem})
	}
}

func (l *loader) readManifest(p *Plugin) {
	value, err := l.readJSON(path.Join(p.Root, manifest.PluginFile))
	p.recordError(rejectedPlugin, err)
	if value == nil {
		return
	}
	p.manifest, p.Name = value, cmp.Or(value.Get("name").Str(), p.Name)
	for _, err := range manifest.ValidatePlugin(value, p.entry) {
		switch err.Kind {
		case manifest.UnknownKey:
			p.recordError(unknownManifestKey, err)
		case manifest.InvalidMetadata:
			p.recordError(invalidManifestMetadata, err)
		default:
			p.recordError(rejectedPlugin, err)
		}
	}
}

// listManifestValues returns the values of key in plugin.json and in the marketplace entry.
func (p *Plugin) listManifestValues(key string) []*document.Value {
	return slices.Concat(p.manifest.Get(key).ItemsOrSelf(), p.entry.Get(key).ItemsOrSelf())
}

// resolvePluginPath is manifest.Resolver.ResolvePath, except that it records the error in p.
func (l *loader) resolvePluginPath(p *Plugin, rawPath *document.Value) string {
	target, err := l.manifests.ResolvePath(p.Root, rawPath)
	p.recordError(invalidComponentPath, err)
	return target
}

// findDefaultComponentPath returns relativePath joined to p.Root, or nil if its first segment does not exist.
// Most default paths do not exist, and one directory listing is cheaper than a stat call for each.
func (l *loader) findDefaultComponentPath(p *Plugin, relativePath string) []string {
	firstSegment, _, _ := strings.Cut(relativePath, "/")
	entries, _ := l.tree.ReadDir(p.Root)
	// The file system may be case-insensitive.
	isMatch := func(entry vfs.Entry) bool { return strings.EqualFold(entry.Name, firstSegment) }
	if !slices.ContainsFunc(entries, isMatch) {
		return nil
	}
	return []string{path.Join(p.Root, relativePath)}
}

package skills

import (
	"path"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/mcpconfig"
	"ccfg/settings/hooks"
	"ccfg/skills/manifest"
)

// findHookOrServerConfigs returns the distinct files and the inline objects that define the hooks or servers under key.
func (l *loader) findHookOrServerConfigs(p *Plugin, key, defaultPath string) (files []string,
	inline []*document.Value) {
	files = l.findDefaultComponentPath(p, defaultPath)
	for _, value := range p.listManifestValues(key) {
		file := l.resolvePluginPath(p, value)
		if value.Is(document.Object) {
			inline = append(inline, value)
		} else if file != "" && !slices.Contains(files, file) && !l.tree.IsDir(file) {
			files = append(files, file)
		}
	}
	return files, inline
}

func (l *loader) readPluginHooks(p *Plugin) {
	files, values := l.findHookOrServerConfigs(p, "hooks", manifest.HooksFile)
	for _, name := range files {
		hooksFile, err := l.readJSON(name)
		p.recordError(invalidHooksFile, err)
		if hooksFile.Get("hooks") != nil {
			values = append(values, hooksFile.Get("hooks"))
		} else if err, isBlocking := manifest.FindEventOutsideHooksKey(hooksFile); isBlocking {
			p.recordError(rejectedPlugin, err)
		} else {
			p.recordError(invalidHooksFile, err)
		}
	}
	for _, value := range values {
		set := hooks.Parse(value, hooks.Origin{Scope: claude.Plugin, PluginRoot: p.Root, Owner: KindPlugin})
		p.hookSets = append(p.hookSets, set)
		p.recordFatalProblems(set.FatalProblems)
	}
}

// readPluginServers sets p.Servers. It records only errors that reject the plugin; mcpconfig reports the others.
func (l *loader) readPluginServers(p *Plugin) {
	files, inline := l.findHookOrServerConfigs(p, "mcpServers", ".mcp.json")
	files = sliceutil.Filter(files, func(file string) bool {
		return path.Ext(file) == ".json" && l.isWithinBoundaryDir(file)
	})
	p.Servers = &mcpconfig.Plugin{Name: p.Name, Root: p.Root, Files: files, Inline: inline, Manifest: p.manifest}
	for _, servers := range inline {
		p.recordFatalProblems(mcpconfig.ValidateInlineServers(servers))
	}
}

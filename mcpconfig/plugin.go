package mcpconfig

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/vfs"
)

const userConfigPrefix = "${user_config."

// Plugin lists where a plugin defines its servers, which follow different rules from other servers.
type Plugin struct {
	// Name prefixes the name of each server, and Root is the value of CLAUDE_PLUGIN_ROOT.
	Name, Root string
	// Files need not exist. Inline contains the server objects of the manifest. For a duplicate name, the last wins.
	Files  []string
	Inline []*document.Value
	// Manifest is plugin.json, or nil.
	Manifest *document.Value
}

// ValidateInlineServers validates the servers in a manifest. Any problem prevents the whole plugin from loading.
func ValidateInlineServers(servers *document.Value) (problems []*check.Problem) {
	for _, f := range dropNilFiles(parseEmbeddedServers(servers, claude.Plugin, &Plugin{})) {
		for _, e := range f.entries {
			for _, problem := range e.problems {
				problem.Message = "in " + e.String() + ", " + problem.Message
			}
			problems = append(problems, e.problems...)
		}
	}
	return problems
}

// readServerFiles returns the plugin's files, highest precedence first.
func (p *Plugin) readServerFiles(tree *vfs.Tree) (found []*serverFile) {
	for _, name := range p.Files {
		found = append(found, dropNilFiles(readServerFile(tree, name, claude.Plugin, p))...)
	}
	for _, servers := range p.Inline {
		for _, f := range dropNilFiles(parseEmbeddedServers(servers, claude.Plugin, p)) {
			f.isInManifest, found = true, append(found, f)
		}
	}
	slices.Reverse(found)
	return found
}

// hasUserConfigOptions reports whether ${user_config.KEY} may be expanded. It is literal in a plugin that declares no
// options.
func (p *Plugin) hasUserConfigOptions() bool {
	return p != nil && (p.Manifest == nil || p.Manifest.Get("userConfig") != nil || p.Manifest.Get("channels") != nil)
}

// validatePluginOptions adds a problem if e uses an option that its plugin does not declare.
func (e *serverEntry) validatePluginOptions() {
	p := e.file.plugin
	if p == nil || p.Manifest.Get("userConfig") == nil || p.Manifest.Get("channels") != nil {
		return
	}
	for _, field := range e.listExpandableValues() {
		for _, rest := range strings.Split(field.value.Text, userConfigPrefix)[1:] {
			key, _, _ := strings.Cut(rest, "}")
			if key == readLeadingVariableName(key) && p.Manifest.Get("userConfig", key) == nil {
				at := field.value.Span.NarrowTo(userConfigPrefix + key + "}")
				message := "the plugin has no option " + check.Quote(key)
				e.problems.add(at, message, `declare it under "userConfig" in plugin.json`, nil)
				break
			}
		}
	}
}

package mcpconfig

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/settings"
)

// Servers is the MCP servers of one launch.
type Servers struct {
	// Active is in order of precedence, highest first.
	Active  []*Server
	Skipped []claude.Skipped

	launch     *claude.Launch
	layers     *settings.Layers
	policy     serverPolicy
	rejectedAt map[string]source.Span
	// managed is managed-mcp.json, which excludes every other source of servers.
	managed *serverFile
	// names and endpoints map to the position of the entry that registered each.
	names, endpoints map[string]source.Span
}

// newServerResolver reads the settings that apply to servers. The result has no servers yet.
func newServerResolver(launch *claude.Launch, layers *settings.Layers) *Servers {
	s := &Servers{
		launch: launch, layers: layers, managed: readManagedFile(launch),
		rejectedAt: indexRejectedServers(launch.ReadUserState(), layers.Files...),
		names:      map[string]source.Span{}, endpoints: map[string]source.Span{},
	}
	env := newEnvironment(layers)
	if s.managed != nil {
		layers = env.userLayers // project settings do not apply to managed servers
	}
	s.policy = newServerPolicy(layers, env)
	return s
}

// Resolve finds the servers of launch, except those of plugins: see AddPlugin.
func Resolve(launch *claude.Launch, layers *settings.Layers) *Servers {
	s := newServerResolver(launch, layers)
	state := launch.ReadUserState()
	s.addFiles(s.managed, parseEmbeddedServers(state.Project.Get(wrapperKey), claude.Local, nil))
	for _, dir := range slices.Backward(launch.AncestorDirs()) {
		s.addFiles(readServerFile(launch.Files, path.Join(dir, fileName), claude.Project, nil))
	}
	s.addFiles(parseEmbeddedServers(state.Servers, claude.User, nil))
	s.addFiles(readMisplacedFiles(launch.Files, path.Join(launch.Dir, ".claude"), claude.Project)...)
	s.addFiles(findServersInSettings(s.layers.Files)...)
	return s
}

// AddPlugin adds the servers of a loaded plugin, with lower precedence than all that were added before.
func (s *Servers) AddPlugin(plugin *Plugin) { s.addFiles(plugin.readServerFiles(s.launch.Files)...) }

func readManagedFile(launch *claude.Launch) *serverFile {
	if launch.Managed == "" {
		return nil
	}
	return readServerFile(launch.Files, path.Join(launch.Managed, managedName), claude.Managed, nil)
}

func findServersInSettings(files []*settings.File) (found []*serverFile) {
	for _, f := range files {
		found = append(found,
			markNonEmptyFilesMisplaced(parseEmbeddedServers(f.Value.Get(wrapperKey), f.Scope, nil))...)
	}
	return found
}

// addFiles adds the entries of files, each with lower precedence than those before it.
func (s *Servers) addFiles(files ...*serverFile) {
	for _, f := range dropNilFiles(files...) {
		if len(f.problems) > 0 && !f.isMisplaced {
			s.Skipped = append(s.Skipped, claude.Skipped{
				Kind: "server", Path: f.source.Path,
				Reason: "ignored: " + f.problems[0].Message, Cause: f.problems[0].At, IsProblem: true,
			})
			continue
		}
		for _, e := range f.entries {
			reason, cause := s.tryRegisterServerName(e)
			if reason == "" {
				s.addActiveServer(e)
				continue
			}
			s.Skipped = append(s.Skipped, claude.Skipped{
				Kind: "server", Path: f.source.Path, Name: e.fullName(),
				Reason: reason, Cause: cause, IsProblem: f.isMisplaced || len(e.problems) > 0,
			})
		}
	}
}

// tryRegisterServerName registers the name of e if it is eligible, and returns why e does not start, or "".
func (s *Servers) tryRegisterServerName(e *serverEntry) (skipReason string, cause source.Span) {
	scope, name := e.file.scope, e.fullName()
	restriction, rejectedAt := s.layers.FindPluginOnlyRestriction("mcp"), s.findDisablingSettingSpan(e)
	switch {
	case e.file.isMisplaced:
		return "servers are not read from this file", cause
	case len(e.problems) > 0:
		return "invalid: " + e.problems[0].Message, e.problems[0].At
	case s.managed != nil && e.file != s.managed:
		return "excluded by", s.managed.source.FileLevelSpan()
	case restriction != nil && scope != claude.Managed && scope != claude.Plugin:
		return "excluded by", restriction.Span
	case !rejectedAt.IsZero():
		return "disabled by", rejectedAt
	case !s.names[name].IsZero():
		return "shadowed by", s.names[name]
	}
	s.names[name] = e.at
	if duplicateAt := s.endpoints[s.buildDeduplicationKey(e)]; scope == claude.Plugin && !duplicateAt.IsZero() {
		return "same command or URL as", duplicateAt
	}
	for _, item := range s.launch.ReadUserState().Project.Get(toggleKey).List() {
		if item.Str() == name {
			return "disabled by", item.Span
		}
	}
	return s.policy.findBlockReason(e)
}

// findDisablingSettingSpan returns the item of disabledMcpjsonServers that applies to e, or the zero Span.
func (s *Servers) findDisablingSettingSpan(e *serverEntry) source.Span {
	if e.file.scope != claude.Project {
		return source.Span{}
	}
	return s.rejectedAt[claude.NormalizeServerName(e.name)]
}

// buildDeduplicationKey returns the expanded command or URL of e, as a key that detects duplicate servers.
func (s *Servers) buildDeduplicationKey(e *serverEntry) string {
	endpoint := strings.Join(e.getCommandLineOrURL(), "\x00")
	if p := e.file.plugin; p != nil {
		replacer := strings.NewReplacer(
			"${CLAUDE_PLUGIN_ROOT}", p.Root, "${CLAUDE_PLUGIN_DATA}", p.Name, userConfigPrefix, p.Name)
		endpoint = replacer.Replace(endpoint)
	}
	return s.policy.env.expandVariables(endpoint)
}

func (s *Servers) addActiveServer(e *serverEntry) {
	s.endpoints[s.buildDeduplicationKey(e)] = e.at
	words := e.getCommandLineOrURL()
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n") {
			words[i] = strconv.Quote(word)
		}
	}
	s.Active = append(s.Active, &Server{
		Name: e.fullName(), Scope: e.file.scope, Transport: e.transport, Target: strings.Join(words, " "),
		Variables: s.policy.env.listVariables(e), At: e.at, Entry: e.value,
	})
}

package mcpconfig

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
)

// Inventory contains every file of a repository that defines servers or is intended to.
type Inventory struct {
	// Names lists the full names of all servers, sorted.
	Names []string

	repo     *vfs.Repo
	launch   *claude.Launch
	env      environment
	files    []*serverFile
	settings []*settings.File
	// isSetInSettings contains the variables in the "env" of any settings file.
	isSetInSettings map[string]bool
	// ignoredFiles contains the frontmatter servers that Claude Code ignores.
	ignoredFiles  []*serverFile
	rootResolver  *Servers
	resolverByDir parallel.Memo[string, *Servers]
}

// Scan reads the server files of repo and plugins. launch starts at its root, and layers are the settings of launch.
func Scan(repo *vfs.Repo, launch *claude.Launch, layers *settings.Layers, plugins ...*Plugin) *Inventory {
	s := &Inventory{repo: repo, launch: launch, env: newEnvironment(layers), isSetInSettings: map[string]bool{}}
	s.rootResolver = newServerResolver(launch, layers)
	for _, plugin := range plugins {
		s.files = append(s.files, plugin.readServerFiles(repo.Tree)...)
	}
	inPlugins := map[string]bool{}
	for _, f := range s.files {
		inPlugins[f.source.Path] = true
	}
	others := slices.DeleteFunc(listServerFilePaths(repo), func(name string) bool { return inPlugins[name] })
	s.files = slices.Concat(s.files, slices.Concat(parallel.Map(others, s.readRepoServerFile)...),
		s.readServerFilesOutsideRepo())
	for _, e := range s.listServerEntries() {
		s.Names = append(s.Names, e.fullName())
	}
	s.Names = slices.Compact(slices.Sorted(slices.Values(s.Names)))
	return s
}

// AddSettingsFiles adds settings files, so that their keys about servers are checked.
func (s *Inventory) AddSettingsFiles(files []*settings.File) {
	s.settings = append(s.settings, files...)
	s.files = append(s.files, findServersInSettings(files)...)
	for _, f := range files {
		for member := range f.Value.Get("env").EffectiveMembers() {
			s.isSetInSettings[member.Key] = true
		}
	}
}

// ListDedicatedServerFiles returns each file that Claude Code reads only for its servers.
func (s *Inventory) ListDedicatedServerFiles() (sources []*source.File) {
	for _, f := range s.files {
		if !f.isMisplaced && !f.isInManifest && f.scope != agentScope {
			sources = append(sources, f.source)
		}
	}
	return sources
}

// listServerFilePaths returns the paths in repo whose name indicates a file of servers.
func listServerFilePaths(repo *vfs.Repo) []string {
	rootPaths := []string{fileName, ".claude/mcp.json", "mcp.json", ".mcp.local.json", ".claude.json"}
	isServerFile := func(relative string) bool {
		return slices.Contains(rootPaths, relative) ||
			strings.HasSuffix(relative, "/"+fileName) || strings.HasSuffix(relative, "/.claude/mcp.json")
	}
	found := slices.Collect(repo.SelectPaths(isServerFile))
	for _, name := range repo.ExplicitPaths {
		if isServerFile(vfs.Rel(repo.Root, name)) && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return found
}

func (s *Inventory) readRepoServerFile(filePath string) []*serverFile {
	dir := path.Dir(filePath)
	switch base := path.Base(filePath); {
	case path.Base(dir) == ".claude" && dir != s.repo.Root,
		base != fileName && dir == s.repo.Root && dir != s.launch.Home:
		return markNonEmptyFilesMisplaced(readServerFile(s.repo.Tree, filePath, claude.Project, nil))
	case base != fileName, dir != s.repo.Root && s.isOtherClientDir(dir):
		return nil
	}
	return dropNilFiles(readServerFile(s.repo.Tree, filePath, claude.Project, nil))
}

// isOtherClientDir reports whether dir is a directory such as .cursor, or another client's plugin.
func (s *Inventory) isOtherClientDir(dir string) bool {
	entries, _ := s.repo.ReadDir(dir)
	return strings.HasPrefix(path.Base(dir), ".") || slices.ContainsFunc(entries, func(entry vfs.Entry) bool {
		return entry.Name[0] == '.' && strings.HasSuffix(entry.Name, "plugin") && entry.Name != ".claude-plugin"
	})
}

func (s *Inventory) readServerFilesOutsideRepo() []*serverFile {
	state := s.launch.ReadUserState()
	found := dropNilFiles(
		readManagedFile(s.launch),
		parseEmbeddedServers(state.Servers, claude.User, nil),
		parseEmbeddedServers(state.Project.Get(wrapperKey), claude.Local, nil))
	if dir := s.launch.ConfigDir(); dir != "" && !vfs.IsWithin(s.repo.Root, dir) {
		found = append(found, readMisplacedFiles(s.launch.Files, dir, claude.User)...)
	}
	return found
}

// listServerEntries includes the servers that do not load, so that one run reports all of their errors.
func (s *Inventory) listServerEntries() (entries []*serverEntry) {
	for _, f := range s.files {
		if !f.isForOtherClient() {
			entries = append(entries, f.entries...)
		}
	}
	return entries
}

// isForOtherClient reports whether f is a misplaced file that another tool may read.
func (f *serverFile) isForOtherClient() bool {
	return f.isMisplaced && path.Base(f.source.Path) == "mcp.json" && path.Base(path.Dir(f.source.Path)) != ".claude"
}

// findServerResolverForFile returns the resolver for the servers of f: that of a launch in the directory that f
// configures.
func (s *Inventory) findServerResolverForFile(f *serverFile) *Servers {
	relativePath, isInRepo := vfs.CutDirPrefix(s.repo.Root, f.source.Path)
	dir, _, isInClaudeDir := strings.Cut("/"+relativePath, "/.claude/")
	if !isInClaudeDir {
		dir = strings.TrimSuffix(dir, "/"+fileName)
	}
	if !isInRepo || f.plugin != nil || dir == "" || dir == "/"+relativePath {
		return s.rootResolver
	}
	return s.resolverByDir.Get(dir, func() *Servers {
		launch := s.launch.WithDir(path.Join(s.repo.Root, dir))
		return newServerResolver(launch, settings.Load(launch))
	})
}

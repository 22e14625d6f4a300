package project

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
)

// listConfigurationFiles returns the real path of every file that belongs to the configuration, whether or not Claude
// Code loads it. The paths are sorted and within the repository.
func (s *Inventory) listConfigurationFiles() []string {
	repo := s.Repo
	names := slices.AppendSeq(s.listScripts(), repo.SelectPaths(isConfigurationPath))
	directories := slices.Clone(repo.ClaudeDirs())
	for _, file := range slices.Concat(s.Memory().Sources, s.Skills().Sources) {
		names = append(names, file.Path)
		if path.Base(file.Path) == "SKILL.md" {
			directories = append(directories, listSkillOrPluginPaths(repo, path.Dir(file.Path))...)
		}
	}
	for _, plugin := range s.Skills().Plugins {
		directories = append(directories, listSkillOrPluginPaths(repo, plugin.Root)...)
	}
	// A symlink may add a directory, so the list grows during the loop.
	seen := map[string]bool{repo.Root: true}
	var realPaths []string
	for names = append(names, directories...); len(names) > 0; names = names[1:] {
		name := repo.Resolve(names[0])
		if seen[name] || !vfs.IsWithin(repo.Root, name) {
			continue
		}
		seen[name] = true
		if children := repo.PathsUnder(name); len(children) > 0 {
			names = append(names, sliceutil.Map(children, repo.Abs)...)
		} else {
			realPaths = append(realPaths, name)
		}
	}
	slices.Sort(realPaths)
	return realPaths
}

// listSkillOrPluginPaths returns the directory of a skill or plugin. If that is the repository root, which also
// contains the product's source, it returns only the conventional subdirectories and files.
func listSkillOrPluginPaths(repo *vfs.Repo, root string) []string {
	if repo.Resolve(root) != repo.Root {
		return []string{root}
	}
	return sliceutil.Map([]string{"skills", "commands", "agents", "hooks", "output-styles", "monitors", "scripts",
		"bin",
		"references", "assets", "settings.json", ".lsp.json"}, repo.Abs)
}

// isConfigurationPath reports whether a relative path is in a directory such as .claude-plugin, or is named like an
// instruction file, in any case: AGENTS.md, claude.md, CLAUDE.md.bak. A copy of .mcp.json, such as .mcp.json.example,
// counts too.
func isConfigurationPath(relativePath string) bool {
	if containsClaudeDirectory(relativePath) {
		return true
	}
	base, isHidden := strings.CutPrefix(relativePath[strings.LastIndexByte(relativePath, '/')+1:], ".")
	if isHidden && strings.HasPrefix(base, "mcp.") {
		return base != "mcp.json"
	}
	if len(base) < len("agent.md") || !strings.EqualFold(base[:5], "claud") && !strings.EqualFold(base[:5], "agent") {
		return false
	}
	stem, extensions, _ := strings.Cut(strings.ToLower(base), ".")
	return slices.Contains([]string{"claude", "claude-local", "agents", "agent"}, stem) &&
		slices.ContainsFunc(strings.Split(extensions, "."), func(extension string) bool {
			return extension == "md" || extension == "markdown" || extension == "txt"
		})
}

func containsClaudeDirectory(relativePath string) bool {
	// Most paths have one dot and several slashes, so the search is for dots.
	for offset := 0; ; offset++ {
		index := strings.IndexByte(relativePath[offset:], '.')
		if index < 0 {
			return false
		}
		if offset += index; offset > 0 && relativePath[offset-1] != '/' {
			continue
		}
		directory, _, found := strings.Cut(relativePath[offset:], "/")
		if found && (strings.EqualFold(directory, ".claude") || directory == ".claude-plugin") {
			return true
		}
	}
}

// listScripts returns the scripts that hooks, status lines, helpers and MCP servers name. They need not exist.
func (s *Inventory) listScripts() []string {
	scripts := sliceutil.Map(s.Hooks().ListScripts(), func(script hooks.Script) string { return script.Path })
	for _, set := range s.Hooks().Sets {
		if set == nil {
			continue
		}
		commands := slices.Clone(set.Helpers)
		for _, hook := range set.Hooks {
			commands = append(append(commands, hook.Value.Get("command")), hook.Value.Get("args").List()...)
		}
		for _, command := range commands {
			scripts = append(scripts, findScriptPaths(command.Str(), s.Repo.Root, set.ProjectDir, set.PluginRoot)...)
		}
	}
	for _, command := range s.Servers().ListServerCommandsAndArgs() {
		directory := path.Dir(command.Span.Path())
		scripts = append(scripts, findScriptPaths(command.Text, s.Repo.Root, directory)...)
		if isScriptName(command.Text) { // no shell splits an argument at its spaces
			scripts = append(scripts, path.Join(directory, command.Text))
		}
	}
	return slices.DeleteFunc(scripts, func(name string) bool { return !s.Repo.IsFile(name) })
}

// findScriptPaths resolves each word of a command that may name a script from each of directories. It also covers
// scripts that the command only sources or passes to an unknown program.
func findScriptPaths(command string, directories ...string) (paths []string) {
	isSeparator := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;|&()<>=", r) }
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(command, `\`, "/"), isSeparator) {
		if word[0] == '$' || word[0] == '%' {
			_, word, _ = strings.Cut(word, "/")
		}
		if !isScriptName(word) {
			continue
		}
		for _, directory := range directories {
			if directory != "" {
				paths = append(paths, path.Join(directory, word))
			}
		}
	}
	return paths
}

func isScriptName(word string) bool {
	switch path.Ext(word) {
	case ".sh", ".bash", ".zsh", ".fish", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php", ".go",
		".ps1", ".bat", ".cmd":
		return true
	case "":
		return strings.Contains(word, "/")
	}
	return false
}

// readTextFile returns the file name, or nil if it is binary or cannot be read.
func readTextFile(repo *vfs.Repo, name string) *source.File {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".gz", ".ttf", ".otf", ".woff", ".woff2",
		".mp3", ".mp4", ".wav", ".wasm", ".pyc":
		return nil
	}
	const sniffLength = 8000 // as in git
	file, err := repo.Read(name)
	if err != nil || !isMarkdown(name) && strings.Contains(file.Text[:min(len(file.Text), sniffLength)], "\x00") {
		return nil
	}
	return file
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".mdc", ".markdown"}, strings.ToLower(path.Ext(name)))
}

package skills

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/parallel"
	"ccfg/skills/manifest"
)

const skillFileName = "SKILL.md"

// origin identifies the scope, project or plugin that a file belongs to.
type origin struct {
	scope claude.Scope
	// projectDir is the parent of the .claude directory, for a project's file.
	projectDir string
	plugin     *Plugin
	// isStandalone marks a file given on the command line that belongs to no project or plugin.
	isStandalone bool
}

// definitionFile is a file that Claude Code opens. Its name is derived from its path.
type definitionFile struct {
	origin
	kind, name, path string
	// manifestEntry is the entry of a command in its plugin's manifest, or nil.
	manifestEntry *document.Value
}

// definitionScanner collects the files of one kind, and records the misplaced ones.
type definitionScanner struct {
	*loader
	origin
	kind  string
	files []definitionFile
	skips []skipRecord
	// pluginRoots are the subdirectories of a skills directory that have a plugin.json.
	pluginRoots []string
}

func (s *definitionScanner) addDefinitionFile(definitionName, file string) {
	s.files = append(s.files, definitionFile{origin: s.origin, kind: s.kind, name: definitionName, path: file})
}

func (s *definitionScanner) scanDir(dir string) {
	switch s.kind {
	case KindSkill:
		s.scanSkillsDir(dir)
	case KindWorkflow:
		s.scanWorkflowsDir(dir)
	default:
		s.walkDir(dir, "", map[string]bool{}, s.scanMarkdownFiles)
	}
}

// listDir returns the names of the files and subdirectories in dir. It follows symlinks.
func (s *definitionScanner) listDir(dir string) (fileNames, subdirNames []string) {
	if !s.isWithinBoundaryDir(dir) {
		return nil, nil
	}
	entries, err := s.tree.ReadDir(dir)
	// If an ancestor is unreadable, dir may not exist.
	if err != nil && !errors.Is(err, fs.ErrNotExist) && s.tree.Exists(dir) {
		s.skips = append(s.skips, newUnreadableRecord(s.kind, dir, err))
	}
	for _, entry := range entries {
		if entry.Type.IsDir() || entry.Type&fs.ModeSymlink != 0 && s.tree.IsDir(path.Join(dir, entry.Name)) {
			subdirNames = append(subdirNames, entry.Name)
		} else {
			fileNames = append(fileNames, entry.Name)
		}
	}
	return fileNames, subdirNames
}

// walkDir visits dir and each directory below it once. namespacePrefix is the relative path in the form "a:b:".
func (s *definitionScanner) walkDir(dir, namespacePrefix string, visited map[string]bool,
	visit func(dir, namespacePrefix string, names []string)) {
	target := s.tree.Resolve(dir)
	if visited[target] {
		return
	}
	visited[target] = true
	names, dirs := s.listDir(dir)
	visit(dir, namespacePrefix, names)
	for _, subdir := range dirs {
		if subdir != "node_modules" {
			s.walkDir(path.Join(dir, subdir), namespacePrefix+subdir+":", visited, visit)
		}
	}
}

func isSkillFileName(name string) bool { return strings.EqualFold(name, skillFileName) }

// scanMarkdownFiles adds the commands or subagents among fileNames. A SKILL.md shadows the other commands in dir.
func (s *definitionScanner) scanMarkdownFiles(dir, namespacePrefix string, fileNames []string) {
	skillFileIndex := -1
	if s.kind == KindCommand {
		skillFileIndex = slices.IndexFunc(fileNames, isSkillFileName)
	}
	for i, name := range fileNames {
		file := path.Join(dir, name)
		switch stem, isMarkdown := strings.CutSuffix(name, ".md"); {
		case i == skillFileIndex && namespacePrefix == "":
			s.addDefinitionFile(path.Base(dir), file)
		case i == skillFileIndex:
			s.addDefinitionFile(strings.TrimSuffix(namespacePrefix, ":"), file)
		case skillFileIndex >= 0:
			s.recordShadowedCommandFile(file, path.Join(dir, fileNames[skillFileIndex]))
		case isMarkdown || s.plugin != nil && strings.EqualFold(path.Ext(name), ".md"):
			s.addDefinitionFile(namespacePrefix+stem, file)
		default:
			s.recordIfWrongExtension(file)
		}
	}
}

func (s *definitionScanner) scanSkillsDir(dir string) {
	names, dirs := s.listDir(dir)
	isPluginRoot := s.plugin != nil && dir == s.plugin.Root // other files are expected there
	subdirs := parallel.Map(dirs, func(name string) skillDirectory { return s.inspectSkillDir(path.Join(dir, name)) })
	for _, subdir := range subdirs {
		if subdir.isPlugin {
			s.pluginRoots = append(s.pluginRoots, subdir.path)
		}
		switch name, file := path.Base(subdir.path), path.Join(subdir.path, skillFileName); {
		case !subdir.hasSkillFile && (subdir.isPlugin || isPluginRoot):
		case !subdir.hasSkillFile:
			s.recordMisplacedSkillFiles(subdir.path)
		case s.plugin == nil && isReservedDirName(name):
			s.recordMisplacedFile(reservedDirectory, file, "reserved directory name", "")
		default:
			s.addDefinitionFile(name, file)
		}
	}
	if !isPluginRoot {
		for _, name := range names {
			s.recordMisplacedFileInSkillsDir(path.Join(dir, name))
		}
	}
}

// skillDirectory is a subdirectory of a skills directory.
type skillDirectory struct {
	path                   string
	hasSkillFile, isPlugin bool
}

func (s *definitionScanner) inspectSkillDir(dir string) skillDirectory {
	hasSkillFile := s.tree.Exists(path.Join(dir, skillFileName))
	return skillDirectory{dir, hasSkillFile, s.plugin == nil && s.tree.Exists(path.Join(dir, manifest.PluginFile))}
}

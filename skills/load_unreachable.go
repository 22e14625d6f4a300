package skills

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/vfs"
	"ccfg/skills/manifest"
)

// Scan also covers files that no launch reads: those in misnamed directories, and those given on the command line.

// inferKindFromDirName returns the kind that a directory with a similar name contains, or "".
func inferKindFromDirName(dirName string) string {
	switch strings.TrimSuffix(strings.ToLower(dirName), "s") {
	case "skill":
		return KindSkill
	case "command", "slash-command":
		return KindCommand
	case "agent", "subagent", "sub-agent":
		return KindAgent
	}
	return ""
}

func (inv *Inventory) recordMisnamedDirs(configDir string) {
	_, dirs := (&definitionScanner{loader: inv.loader}).listDir(configDir)
	for _, dirName := range dirs {
		if kind := inferKindFromDirName(dirName); kind != "" && dirName != kind+"s" {
			inv.recordWrongDirectory(kind, path.Join(configDir, dirName), path.Join(configDir, kind+"s"))
		}
	}
}

// recordWrongDirectory records each file in actualDir that would be loaded if it were in expectedDir.
func (inv *Inventory) recordWrongDirectory(kind, actualDir, expectedDir string) {
	s := definitionScanner{loader: inv.loader, kind: kind}
	s.scanDir(actualDir)
	for _, file := range s.files {
		name := path.Base(file.path)
		isDefinition := !isDocumentationFileName(name) &&
			(kind == KindCommand || inv.hasDefinitionFrontmatter(file.path))
		if isDefinition || isSkillFileName(name) {
			target := path.Join(expectedDir, vfs.Rel(actualDir, file.path))
			if entries, _ := inv.tree.ReadDir(path.Dir(file.path)); kind == KindSkill && len(entries) > 1 {
				target = "" // its supporting files must be moved too
			}
			skip := s.recordMisplacedFile(wrongDirectory, file.path, "in the wrong directory", target)
			skip.actualDir, skip.expectedDir = actualDir, expectedDir
		}
	}
	inv.skips = append(inv.skips, s.skips...)
}

// recordUnloadedComponents records components inside .claude-plugin, and default directories that a manifest replaces.
func (inv *Inventory) recordUnloadedComponents() {
	for _, p := range inv.Plugins {
		manifestDir := path.Join(p.Root, manifest.Dir)
		for _, kind := range []string{KindSkill, KindCommand, KindAgent} {
			if from := path.Join(manifestDir, kind+"s"); len(inv.repo.PathsUnder(from)) > 0 {
				inv.recordWrongDirectory(kind, from, path.Join(p.Root, kind+"s"))
			}
			if kind != KindSkill && !p.isRejected {
				inv.recordReplacedDefaultDir(p, kind)
			}
		}
		for _, name := range []string{"hooks.json", manifest.HooksFile} {
			file := path.Join(manifestDir, name)
			isInRepo := slices.Contains(inv.repo.PathsUnder(manifestDir), vfs.Rel(inv.repo.Root, file))
			if isInRepo && p.listManifestValues("hooks") == nil {
				skip := newSkipRecord(hooksInManifestDir, KindPlugin, file, "")
				skip.target = path.Join(p.Root, manifest.HooksFile)
				inv.skips = append(inv.skips, skip)
			}
		}
	}
}

func (inv *Inventory) recordReplacedDefaultDir(p *Plugin, kind string) {
	member, declared := p.manifest.Member(kind + "s")
	if !declared {
		return
	}
	s := definitionScanner{loader: inv.loader, kind: kind}
	s.scanDir(path.Join(p.Root, member.Key))
	skip := skipRecord{reason: replacedDefaultDir, manifestKey: member}
	for _, file := range s.files {
		if !inv.realPaths[inv.tree.Resolve(file.path)] && inv.hasDefinitionFrontmatter(file.path) {
			skip.omittedFiles = append(skip.omittedFiles, vfs.Rel(p.Root, file.path))
		}
	}
	if skip.omittedFiles != nil {
		inv.skips = append(inv.skips, skip)
	}
}

// addCommandLineDefinitions adds the definitions in the paths given on the command line that no launch or plugin loads.
func (inv *Inventory) addCommandLineDefinitions() {
	s := definitionScanner{loader: inv.loader, origin: origin{scope: claude.Project, isStandalone: true}}
	for _, explicitPath := range inv.repo.ExplicitPaths {
		if !inv.tree.IsDir(explicitPath) {
			inv.addStandaloneFile(&s, explicitPath)
		}
		for _, relative := range inv.repo.PathsUnder(explicitPath) {
			// Directories such as .cursor and .github contain the files of other programs.
			file := inv.repo.Abs(relative)
			if subpath, _ := vfs.CutDirPrefix(explicitPath, file); !strings.Contains("/"+subpath, "/.") {
				inv.addStandaloneFile(&s, file)
			}
		}
	}
	inv.addDefinitions(s.loadFiles())
}

// addStandaloneFile adds file to s if its path and content indicate a definition.
func (inv *Inventory) addStandaloneFile(s *definitionScanner, file string) {
	name, isMarkdown := strings.CutSuffix(path.Base(file), ".md")
	isInConfigDir := strings.Contains(vfs.Rel(inv.repo.Root, file), ".claude/")
	if !isMarkdown || isInConfigDir || inv.realPaths[inv.tree.Resolve(file)] {
		return
	}
	switch dirs := strings.Split(vfs.Rel(path.Dir(inv.repo.Root), path.Dir(file)), "/"); {
	case path.Base(file) == skillFileName:
		s.kind, name = KindSkill, path.Base(path.Dir(file))
	case slices.Contains(dirs, "commands"):
		s.kind = KindCommand
	case slices.Contains(dirs, "agents"):
		s.kind = KindAgent
	default:
		return
	}
	// Documentation has directories with these names too, but its files have a title.
	if s.kind == KindSkill || inv.hasDefinitionFrontmatter(file) && !inv.hasTopLevelKey(file, "title") {
		s.addDefinitionFile(name, file)
	}
}

package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/sliceutil"
	"ccfg/skills/manifest"
)

// scanPlugin scans the default and the declared paths of s.plugin for s.kind.
func (s *definitionScanner) scanPlugin() {
	p, targets := s.plugin, s.listDefaultComponentPaths()
	for _, value := range p.listManifestValues(s.kind + "s") {
		for command := range value.EffectiveMembers() {
			s.addManifestCommand(command)
		}
		target := s.resolvePluginPath(p, value)
		if s.kind == KindSkill && target != "" && s.tree.IsFile(target) {
			p.recordError(skillPathIsFile, manifest.NewSkillPathIsFileError(value))
		}
		targets = append(targets, target)
	}
	for _, target := range sliceutil.Distinct(targets) {
		s.scanPluginPath(target)
	}
	s.files = sliceutil.DistinctFunc(s.files, func(file definitionFile) string { return file.path })
}

// listDefaultComponentPaths returns the paths that are scanned for s.kind without being declared.
func (s *definitionScanner) listDefaultComponentPaths() []string {
	p, key := s.plugin, s.kind+"s"
	defaultPath := s.findDefaultComponentPath(p, key)
	switch {
	case s.kind != KindSkill && p.manifest.Get(key) != nil:
		return nil
	case s.kind != KindSkill:
		return defaultPath
	case p.isAtMarketplaceRoot && p.entry.Get(key) != nil:
		return nil
	case p.listManifestValues(key) == nil && !slices.ContainsFunc(defaultPath, s.tree.IsDir) &&
		s.tree.IsFile(path.Join(p.Root, skillFileName)):
		return []string{p.Root} // the plugin is a single skill
	}
	return defaultPath
}

// addManifestCommand adds a member of the "commands" object, which has a source file or inline content.
func (s *definitionScanner) addManifestCommand(command document.Member) {
	file := s.resolvePluginPath(s.plugin, command.Value.Get("source"))
	if isString(command.Value.Get("content")) {
		file = command.KeySpan.Path() + "#" + command.Key
	}
	if file != "" && s.kind == KindCommand {
		s.addDefinitionFile(command.Key, file)
		s.files[len(s.files)-1].manifestEntry = command.Value
	}
}

func (s *definitionScanner) scanPluginPath(target string) {
	switch skillFile := path.Join(target, skillFileName); {
	case target == "":
	case s.kind == KindSkill && s.tree.IsFile(skillFile):
		s.addDefinitionFile(cmp.Or(s.readFrontmatterName(skillFile), path.Base(target)), skillFile)
	case s.kind != KindSkill && s.tree.IsFile(target):
		s.addDefinitionFile(strings.TrimSuffix(path.Base(target), ".md"), target)
	default:
		s.scanDir(target)
	}
}

func (l *loader) readFrontmatterName(file string) string {
	text, err := l.readSource(definitionFile{kind: KindSkill, path: file})
	if err != nil {
		return ""
	}
	return scalarText(frontmatter.Read(text).Fields.Get("name"))
}

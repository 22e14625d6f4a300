package skills

import (
	"path"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Supporting files share directories with definitions, so a file that is not loaded counts as misplaced only if its
// name or content indicates a definition.

// recordMisplacedFile records file with summary, which explain prints, and skipRecord.target.
// The result is valid until the next record is added.
func (s *definitionScanner) recordMisplacedFile(reason skipReason, file, summary, target string) *skipRecord {
	skip := newSkipRecord(reason, s.kind, file, summary)
	skip.target = target
	s.skips = append(s.skips, skip)
	return &s.skips[len(s.skips)-1]
}

func (s *definitionScanner) recordMisplacedFileInSkillsDir(file string) {
	if s.recordIfUnreadable(file) {
		return
	}
	dir, name := path.Split(file)
	stem, isMarkdown := strings.CutSuffix(name, ".md")
	const summary = "not in its own directory"
	switch target := path.Join(dir, stem, skillFileName); {
	case isSkillFileName(name):
		s.recordMisplacedFile(skillOutsideDirectory, file, summary, "")
	case !isMarkdown && s.isSymlinkStoredAsText(file):
		s.recordMisplacedFile(symlinkAsText, file, summary, "")
	case !isMarkdown || isDocumentationFileName(name):
	case s.hasDefinitionFrontmatter(file):
		s.recordMisplacedFile(skillOutsideDirectory, file, summary, target)
	default:
		// A file without frontmatter may be text that the skills share.
		s.recordMisplacedFile(markdownOutsideDirectory, file, summary, target).referencePath = name
	}
}

func (s *definitionScanner) recordIfUnreadable(file string) (isUnreadable bool) {
	_, err := s.tree.Stat(file)
	if err != nil {
		s.skips = append(s.skips, newUnreadableRecord(s.kind, file, err))
	}
	return err != nil
}

func (s *definitionScanner) isSymlinkStoredAsText(file string) bool {
	if path.Ext(file) != "" {
		return false
	}
	text, err := s.tree.Read(file)
	return err == nil && strings.HasPrefix(text.Text, "../") && s.tree.IsDir(path.Join(path.Dir(file), text.Text))
}

// recordMisplacedSkillFiles records the misnamed and nested skill files of skillDir, which has no SKILL.md.
func (s *definitionScanner) recordMisplacedSkillFiles(skillDir string) {
	if s.scope == claude.User && isReservedDirName(path.Base(skillDir)) {
		return
	}
	s.walkDir(skillDir, "", map[string]bool{}, func(dir, prefix string, names []string) {
		for _, name := range names {
			switch file := path.Join(dir, name); {
			case prefix != "" && name == skillFileName:
				s.recordNestedSkill(file, skillDir)
			case prefix == "" && s.isMisnamedSkillFile(file, len(names) == 1):
				s.recordMisplacedFile(misnamedSkillFile, file, "not named SKILL.md", path.Join(dir, skillFileName))
			}
		}
	})
}

// isMisnamedSkillFile classifies file by its name, and by its content if the name is ambiguous.
func (l *loader) isMisnamedSkillFile(file string, isOnlyFile bool) bool {
	name := path.Base(file)
	if isSkillFileName(name) || name == path.Base(path.Dir(file))+".md" {
		return true
	}
	stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	return (stem == "skill" || stem == "skills" || isOnlyFile) && l.hasDefinitionFrontmatter(file)
}

func (s *definitionScanner) recordNestedSkill(file, skillDir string) {
	skillName := path.Base(path.Dir(file))
	skip := s.recordMisplacedFile(nestedTooDeep, file, "more than one directory deep", "")
	skip.expectedDir, skip.referencePath = path.Join(path.Dir(skillDir), skillName), skillName+"/"+skillFileName
	// A plugin that lists its skills omits the others intentionally.
	hasSkillList := s.plugin != nil && s.plugin.listManifestValues("skills") != nil
	skip.IsProblem = !hasSkillList && !vfs.ClassifyPathSegment(path.Base(skillDir)).HasAny(vfs.Inactive)
}

// recordShadowedCommandFile records file, which is next to skillFile, unless it may be a supporting file.
func (s *definitionScanner) recordShadowedCommandFile(file, skillFile string) {
	if path.Ext(file) == ".md" && s.hasDefinitionFrontmatter(file) {
		s.recordMisplacedFile(shadowedBySkillFile, file, "shadowed by", "").Cause = source.NewPathSpan(skillFile)
	}
}

func (s *definitionScanner) recordIfWrongExtension(file string) {
	if s.recordIfUnreadable(file) {
		return
	}
	extension := path.Ext(file)
	target := strings.TrimSuffix(file, extension) + ".md"
	reason := wrongExtension
	switch strings.ToLower(extension) {
	case ".md", ".markdown", ".mdx", ".mdc":
	case ".txt", "":
		if !s.hasDefinitionFrontmatter(file) {
			return
		}
	case ".yaml", ".yml", ".json", ".toml":
		if s.tree.Exists(target) || !s.hasTopLevelKey(file, "description") {
			return
		}
		reason = wrongFormat
	default:
		return
	}
	if !isDocumentationFileName(path.Base(file)) {
		s.recordMisplacedFile(reason, file, "not a .md file", target)
	}
}

// hasDefinitionFrontmatter reports whether file starts with frontmatter that has a name or a description.
func (l *loader) hasDefinitionFrontmatter(file string) bool {
	text, err := l.tree.Read(file)
	return err == nil && strings.HasPrefix(strings.TrimLeft(text.Text, source.BOM+" \r\n"), "---") &&
		(l.hasTopLevelKey(file, "description") || l.hasTopLevelKey(file, "name"))
}

// hasTopLevelKey reports whether key is near the start of a YAML, TOML or JSON file. The syntax may be invalid.
func (l *loader) hasTopLevelKey(file, key string) bool {
	const maxBytes = 4096
	text, err := l.tree.Read(file)
	if err != nil {
		return false
	}
	head := "\n" + text.Text[:min(len(text.Text), maxBytes)]
	return strings.Contains(head, "\n"+key+":") || strings.Contains(head, "\n"+key+" =") ||
		strings.Contains(head, "\n  \""+key+"\":")
}

// isDocumentationFileName is true for names such as README.md, INDEX.md and _template.md.
func isDocumentationFileName(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return stem == strings.ToUpper(stem) && stem != strings.ToLower(stem) ||
		vfs.ClassifyPathSegment(stem).HasAny(vfs.Inactive) ||
		strings.EqualFold(stem, "readme") || strings.EqualFold(stem, "index")
}

package rules

import (
	"path"
	"strings"

	"ccfg/core/vfs"
)

// misplacedFile is a file that appears to be intended as a rule but that Claude Code does not read.
type misplacedFile struct {
	reason          misplacement
	path, claudeDir string
	// expectedPath is where the file would be loaded from.
	expectedPath string
}

type misplacement int

const (
	markdownExtension misplacement = iota
	textExtension
	fileInsteadOfDir
	wrongCaseDir
	singularDir
)

func (inv *Inventory) recordWrongExtension(name, claudeDir string) {
	extension, reason := path.Ext(name), markdownExtension
	switch strings.ToLower(extension) {
	case ".txt":
		reason = textExtension
	case ".md", ".mdc", ".mdx", ".markdown":
	default:
		return
	}
	expectedPath := strings.TrimSuffix(name, extension) + ".md"
	inv.misplaced = append(inv.misplaced, misplacedFile{reason, name, claudeDir, expectedPath})
}

// recordMisnamedDirs records the files under near misses of the name "rules".
func (inv *Inventory) recordMisnamedDirs(claudeDir string) {
	record := func(reason misplacement, name, relativePath string) {
		expectedPath := path.Join(claudeDir, "rules", relativePath)
		inv.misplaced = append(inv.misplaced, misplacedFile{reason, name, claudeDir, expectedPath})
	}
	children, _ := inv.repo.ReadDir(claudeDir)
	for _, child := range children {
		childPath, reason := path.Join(claudeDir, child.Name), singularDir
		switch {
		case child.Name == "rules.md":
			record(fileInsteadOfDir, childPath, child.Name)
			continue
		case child.Name != "rules" && strings.EqualFold(child.Name, "rules"):
			reason = wrongCaseDir
		case child.Name != "rule":
			continue
		}
		for _, name := range ListRuleFiles(inv.repo.Tree, childPath) {
			record(reason, name, vfs.Rel(childPath, name))
		}
	}
}

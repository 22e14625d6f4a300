package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccfg/core/check"
	"ccfg/skills"
)

// resolveDefinitionPath returns the file path for name, or an error if name is invalid or in use.
func (p *planner) resolveDefinitionPath(kind, name string) (string, error) {
	if nameErr := checkNoPathTraversal(name); nameErr != nil {
		return "", newInvalidNameError(name, nameErr)
	}
	relative := name
	if kind == Command { // a directory is a namespace
		relative, name = strings.ReplaceAll(name, ":", "/"), strings.ReplaceAll(name, "/", ":")
	}
	var nameErr error
	if kind != Rule {
		nameErr = skills.ValidateName(kind, name)
	}
	if nameErr = cmp.Or(nameErr, checkFileName(relative, kind == Command || kind == Rule)); nameErr != nil {
		return "", newInvalidNameError(name, nameErr)
	}
	file := path.Join(p.claudeDir, kind+"s", relative+".md")
	existingPath := p.findConflictingPath(file)
	if kind == Skill {
		skillDir := strings.TrimSuffix(file, ".md")
		if file, existingPath = skillDir+"/SKILL.md",
			p.findConflictingPath(skillDir); p.containsOnlyPresetFiles(skillDir, nil) {
			existingPath = ""
		}
	}
	if kind == Rule {
		return file, p.newNameConflictError(name, existingPath)
	}
	// The built-in "review" is only an alias, and projects commonly define their own.
	existingPath = cmp.Or(p.findDefinitionByName(kind, name), existingPath)
	if existingPath == "" && name != "review" && skills.IsBuiltIn(kind, name) {
		const format = "the name %s is already in use: it would replace a built-in of Claude Code"
		return "", fmt.Errorf(format, check.Quote(name))
	}
	isIgnored := strings.EqualFold(path.Base(relative), "skill") || strings.Contains("/"+relative, "/node_modules/")
	if kind == Command && isIgnored {
		return "", fmt.Errorf("the name %s would not load as that command", check.Quote(name))
	}
	return file, p.newNameConflictError(name, existingPath)
}

func (p *planner) newNameConflictError(name, existingPath string) error {
	if existingPath == "" {
		return nil
	}
	return fmt.Errorf("the name %s is already used by %s", check.Quote(name), p.formatPath(existingPath))
}

func newInvalidNameError(name string, nameErr error) error {
	return fmt.Errorf("the name %s %w", check.Quote(name), nameErr)
}

func checkNoPathTraversal(name string) error {
	slashed := strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(slashed, "/") || strings.Contains("/"+slashed+"/", "/../") {
		return errors.New("is a path outside the directory")
	}
	return nil
}

// checkFileName accepts names that are valid on every system and safe in a shell. The error text follows the name.
func checkFileName(name string, allowSubdirectories bool) error {
	const maxLength = 200
	invalidIndex := strings.IndexFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.", r) &&
			(r != '/' || !allowSubdirectories)
	})
	switch {
	case name == "":
		return errors.New("is empty")
	case invalidIndex >= 0:
		r, _ := utf8.DecodeRuneInString(name[invalidIndex:])
		return fmt.Errorf(`has %q; use letters, digits, "-", "_" and "."`, string(r))
	case len(name) > maxLength:
		return errors.New("is too long for a file name")
	case strings.EqualFold(path.Ext(name), ".md"):
		return errors.New(`ends in ".md", which ccfg adds itself`)
	}
	for segment := range strings.SplitSeq(name, "/") {
		if segment == "" || strings.Trim(segment, ".-") != segment {
			return errors.New(`has a segment that is empty, or starts or ends with "." or "-"`)
		}
		if stem, _, _ := strings.Cut(strings.ToLower(segment), "."); isWindowsDeviceName(stem) {
			return errors.New("is a reserved device name on Windows, where git could not check out the file")
		}
	}
	return nil
}

func isWindowsDeviceName(stem string) bool {
	numbered := len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && '1' <= stem[3] && stem[3] <= '9'
	return numbered || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul"
}

// findDefinitionByName returns the file that defines the skill, command or agent name, or "".
func (p *planner) findDefinitionByName(kind, name string) string {
	catalog, isAgent := p.model().Skills, kind == Agent
	for _, agent := range catalog.Agents {
		if isAgent && agent.Name == name {
			return agent.Source.Path
		}
	}
	for _, skill := range slices.Concat(catalog.Skills, catalog.Conditional) {
		if !isAgent && (skill.Name == name || skill.Alias == name) {
			return skill.Source.Path
		}
	}
	for _, skipped := range catalog.Skipped {
		isSameNamespace := skipped.Kind == kind || !isAgent && (skipped.Kind == Skill || skipped.Kind == Command)
		if skipped.Name == name && isSameNamespace {
			return skipped.Path
		}
	}
	return ""
}

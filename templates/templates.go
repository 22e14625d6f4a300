// Package templates embeds the files that ccfg writes into a repository, and fills in their {{placeholders}}.
package templates

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

//go:embed instructions.md hook-input.sh hooks new presets
var builtInTemplates embed.FS

// BasePreset is the preset that every run of init writes.
const BasePreset = "base"

// templateSuffix marks a preset file that must be rendered, not copied.
const templateSuffix = ".tmpl"

// maxDepth stops the traversal of a symlink cycle.
const maxDepth = 8

// Set is the built-in templates. Files in the optional directory Dir add to them, or replace one of the same name.
type Set struct {
	Tree *vfs.Tree
	Dir  string
}

// File is one file of a preset. Path is relative to the .claude directory.
type File struct {
	Path, Text string
	Executable bool
}

// LoadPreset returns the files of a preset, by path.
func (s Set) LoadPreset(name string) ([]File, error) {
	if known := s.listDir("presets"); !slices.Contains(known, name) {
		return nil, newUnknownNameError("preset", name, known)
	}
	return s.collectPresetFiles("presets/"+name, "")
}

func newUnknownNameError(kind, name string, known []string) error {
	return fmt.Errorf("unknown %s %s; use %s", kind, check.Quote(name), check.FormatList(known, "or"))
}

func (s Set) collectPresetFiles(preset, dir string) (found []File, err error) {
	if strings.Count(dir, "/") == maxDepth {
		return nil, fmt.Errorf("the template directory %s is nested more than %d levels deep", preset, maxDepth)
	}
	for _, name := range s.listDir(path.Join(preset, dir)) {
		name = path.Join(dir, name)
		text, err := s.readTemplate(path.Join(preset, name))
		switch {
		case errors.Is(err, vfs.ErrIsDirectory):
			below, err := s.collectPresetFiles(preset, name)
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		case err != nil:
			return nil, err
		case !strings.HasSuffix(name, templateSuffix):
			found = append(found, File{name, text, strings.HasPrefix(text, "#!")})
		}
	}
	return found, nil
}

// RenderClaudeMD returns the text of a CLAUDE.md. Both arguments are Markdown.
func (s Set) RenderClaudeMD(projectName, commandsMarkdown string) (string, error) {
	text, err := s.readTemplate("instructions.md")
	return fillPlaceholders(text, "name", projectName, "commands", commandsMarkdown), err
}

// listDir returns the sorted names in dir, from both the built-in and the custom templates, without hidden files.
func (s Set) listDir(dir string) (names []string) {
	entries, _ := builtInTemplates.ReadDir(dir) // it may exist only among the custom templates
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if s.Dir != "" {
		customEntries, _ := s.Tree.ReadDir(path.Join(s.Dir, dir)) // it is optional
		for _, entry := range customEntries {
			names = append(names, entry.Name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name[0] == '.' })
}

// readTemplate returns a template with LF line endings and no BOM.
func (s Set) readTemplate(name string) (string, error) {
	if s.Dir != "" {
		customPath := path.Join(s.Dir, name)
		file, err := s.Tree.Read(customPath)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return "", fmt.Errorf("the template %s %w", name, err)
		case !vfs.IsWithin(s.Tree.Resolve(s.Dir), s.Tree.Resolve(customPath)):
			return "", fmt.Errorf("the template %s is a symlink to a file outside the templates directory", name)
		default:
			return strings.ReplaceAll(strings.TrimPrefix(file.Text, source.BOM), "\r\n", "\n"), nil
		}
	}
	if _, err := builtInTemplates.ReadDir(name); err == nil {
		return "", vfs.ErrIsDirectory
	}
	data, err := builtInTemplates.ReadFile(name)
	return string(data), err
}

// fillPlaceholders takes pairs of a name and its text. It makes one pass, so inserted text is never expanded.
func fillPlaceholders(template string, nameValuePairs ...string) string {
	for i := 0; i < len(nameValuePairs); i += 2 {
		nameValuePairs[i] = "{{" + nameValuePairs[i] + "}}"
	}
	return strings.NewReplacer(nameValuePairs...).Replace(template)
}

// ShellQuote returns text as one word of a shell line.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

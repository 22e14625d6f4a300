package cases

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// The paths of a case's tree and of its managed directory during recording.
const (
	Root    = "/case"
	Managed = "/etc/claude-code"
)

// Layout is a case's tree on disk.
type Layout struct {
	Dir string
	// Relocate rewrites the absolute paths in a text from Root and Managed to their locations under Dir.
	Relocate func(string) string
}

// NewRelocatedLayout returns a Layout in dir whose Relocate rewrites paths to dir.
func NewRelocatedLayout(dir string) Layout {
	slug := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, dir)
	replacer := strings.NewReplacer(
		Root+"/", dir+"/",
		"projects/-case-", "projects/"+slug+"-",
		Managed+"/", dir+"/managed/",
	)
	return Layout{Dir: dir, Relocate: replacer.Replace}
}

// WriteTree writes the case's files, symlinks and Git repositories to layout. The caller runs Spec.Setup.
func (c *Case) WriteTree(layout Layout) error {
	toPath := func(name string) string { return filepath.Join(layout.Dir, layout.Relocate(name)) }
	createWithParents := func(name string, create func(string) error) error {
		return errors.Join(os.MkdirAll(filepath.Dir(toPath(name)), 0o755), create(toPath(name)))
	}
	var errs []error
	for _, dir := range []string{"home", "repo", "managed"} {
		errs = append(errs, os.MkdirAll(toPath(dir), 0o755))
	}
	for name, text := range c.collectFileContentsByPath(layout) {
		writeFile := func(name string) error { return os.WriteFile(name, []byte(text), 0o644) }
		errs = append(errs, createWithParents(name, writeFile))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Spec.Symlinks)) {
		createSymlink := func(link string) error { return os.Symlink(layout.Relocate(c.Spec.Symlinks[name]), link) }
		errs = append(errs, createWithParents(name, createSymlink))
	}
	for _, name := range c.Spec.Executable {
		errs = append(errs, os.Chmod(toPath(name), 0o755))
	}
	errs = append(errs, os.MkdirAll(toPath(c.Spec.Cwd), 0o755))
	for _, name := range c.Spec.Git {
		command := exec.Command("git", "init", "-q", "-b", "main", "--template=", toPath(name))
		if output, err := command.CombinedOutput(); err != nil {
			errs = append(errs, fmt.Errorf("git init: %w: %s", err, output))
		}
	}
	if c.Spec.Trusted {
		root, launchDir := layout.Relocate(Root+"/repo"), layout.Relocate(Root+"/"+c.Spec.Cwd)
		errs = append(errs, markDirsTrusted(toPath("home/.claude.json"), root, launchDir))
	}
	return errors.Join(errs...)
}

func (c *Case) collectFileContentsByPath(layout Layout) map[string]string {
	contents := map[string]string{}
	for _, name := range c.Spec.Read {
		contents[name] = "x\n"
	}
	for _, section := range c.Archive.Files {
		if section.Name != SpecSection && section.Name != RecordSection {
			contents[section.Name] = layout.Relocate(string(section.Data))
		}
	}
	for name, text := range c.Spec.Raw {
		contents[name] = layout.Relocate(text)
	}
	for name, text := range c.Spec.UTF16 {
		encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
		contents[name], _ = encoder.String(layout.Relocate(text))
	}
	for link := range c.Spec.Symlinks {
		maps.DeleteFunc(contents, func(name, _ string) bool { return strings.HasPrefix(name+"/", link+"/") })
	}
	return contents
}

// markDirsTrusted records in stateFile that the trust dialog was accepted for dirs. An invalid stateFile is not
// modified.
func markDirsTrusted(stateFile string, dirs ...string) error {
	state := map[string]any{}
	if data, err := os.ReadFile(stateFile); err == nil {
		if !json.Valid(data) {
			return nil
		}
		_ = json.Unmarshal(data, &state)
	}
	getOrCreateObject := func(parent map[string]any, key string) map[string]any {
		object, ok := parent[key].(map[string]any)
		if !ok {
			object = map[string]any{}
			parent[key] = object
		}
		return object
	}
	for _, dir := range dirs {
		getOrCreateObject(getOrCreateObject(state, "projects"), dir)["hasTrustDialogAccepted"] = true
	}
	data, err := json.MarshalIndent(state, "", " ")
	return errors.Join(err, os.WriteFile(stateFile, data, 0o644))
}

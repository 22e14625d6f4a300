package precommit

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// object is a mapping of a lefthook config, in any of its formats.
type object = map[string]any

// listLefthookConfigNames returns the config file names with a base name, in lefthook's order of precedence.
func listLefthookConfigNames(base string) (names []string) {
	for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		names = append(names, base+extension, "."+base+extension, ".config/"+base+extension)
	}
	return names
}

// lefthookLoader merges config files as lefthook does. Later files override earlier ones.
type lefthookLoader struct {
	hooks  *Hooks
	config object
	// paths are the files merged so far.
	paths []string
	// blockers name the files that could not be merged.
	blockers []string
}

// loadLefthook merges the main config, its extends, its remotes and the local config.
func (h *Hooks) loadLefthook(mainFile *source.File) *lefthookLoader {
	l := &lefthookLoader{hooks: h, config: object{}}
	l.mergeFile(mainFile, h.root)
	for _, item := range toList(l.config["remotes"]) {
		remote := toObject(item)
		name := path.Base(toString(remote["git_url"]))
		name = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name))+"-"+toString(remote["ref"]), "-")
		dir := path.Join(h.commonDir, "info/lefthook-remotes", name)
		if !h.tree.IsDir(dir) {
			l.blockers = append(l.blockers, "the lefthook remote "+name+" is not downloaded: run `lefthook install`")
		}
		configs := toList(remote["configs"])
		if len(configs) == 0 {
			configs = []any{"lefthook.yml"}
		}
		for _, config := range configs {
			configPath := path.Join(dir, toString(config))
			l.mergeConfigAtPath(configPath, path.Dir(configPath))
		}
	}
	if local := h.findFirstExistingFile(listLefthookConfigNames("lefthook-local")...); local != "" {
		l.mergeConfigAtPath(local, h.root)
	}
	return l
}

func (l *lefthookLoader) mergeConfigAtPath(name, extendsDir string) {
	if file, err := l.hooks.tree.Read(name); err == nil && !slices.Contains(l.paths, name) {
		l.mergeFile(file, extendsDir)
	}
}

// mergeFile merges file, then the files that it extends, which are relative to extendsDir.
func (l *lefthookLoader) mergeFile(file *source.File, extendsDir string) {
	l.paths = append(l.paths, file.Path)
	layer, err := parseLefthook(file)
	if err != nil {
		l.blockers = append(l.blockers, fmt.Sprintf("cannot parse %s: %v", vfs.Rel(l.hooks.root, file.Path), err))
	}
	mergeObjects(l.config, layer)
	for _, pattern := range toList(layer["extends"]) {
		matches, _ := filepath.Glob(vfs.ToOS(vfs.Abs(extendsDir, toString(pattern))))
		for _, match := range matches {
			l.mergeConfigAtPath(vfs.Abs(extendsDir, match), extendsDir)
		}
	}
}

func parseLefthook(file *source.File) (config object, err error) {
	if path.Ext(file.Path) == ".toml" {
		err = toml.Unmarshal([]byte(strings.TrimPrefix(file.Text, source.BOM)), &config)
		return config, err
	}
	value := document.ParseLenientJSON(file.FullSpan())
	if value == nil {
		var syntaxErr *document.SyntaxError
		if value, syntaxErr = document.ParseYAML(file.FullSpan()); syntaxErr != nil {
			return nil, syntaxErr
		}
	}
	err = json.Unmarshal([]byte(value.CanonicalJSON()), &config)
	return config, err
}

// mergeObjects merges mappings by key and jobs by name. Any other value of layer replaces that of base.
func mergeObjects(base, layer object) {
	for key, value := range layer {
		switch {
		case key == "jobs":
			base[key] = mergeJobs(toList(base[key]), toList(value))
		case toObject(base[key]) != nil && toObject(value) != nil:
			mergeObjects(toObject(base[key]), toObject(value))
		default:
			base[key] = value
		}
	}
}

func mergeJobs(base, layer []any) []any {
	jobsByName := map[string]object{}
	for _, job := range base {
		jobsByName[toString(toObject(job)["name"])] = toObject(job)
	}
	for _, job := range layer {
		if name := toString(toObject(job)["name"]); name != "" && jobsByName[name] != nil {
			mergeObjects(jobsByName[name], toObject(job))
		} else {
			base = append(base, job)
		}
	}
	return base
}

// listJobs returns the jobs, commands and scripts of a hook or group, all in the form of jobs.
func listJobs(parent object) (jobs []object) {
	for _, job := range toList(parent["jobs"]) {
		jobs = append(jobs, toObject(job))
	}
	for _, section := range []string{"commands", "scripts"} {
		for _, name := range slices.Sorted(maps.Keys(toObject(parent[section]))) {
			job := object{"name": name}
			if section == "scripts" {
				job["script"] = name
			}
			maps.Copy(job, toObject(toObject(parent[section])[name]))
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func toObject(value any) object {
	result, _ := value.(object)
	return result
}

func toString(value any) string {
	result, _ := value.(string)
	return result
}

// toList wraps a single value in a list. It returns nil for an absent value or an empty string.
func toList(value any) []any {
	if list, ok := value.([]any); ok || value == nil || value == "" {
		return list
	}
	return []any{value}
}

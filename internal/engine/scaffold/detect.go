package scaffold

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/source"
	"ccfg/core/vfs"
)

// projectDir is a directory that may contain a manifest. dir is relative to the repository root.
type projectDir struct {
	*vfs.Repo
	dir string
}

// hasFile accepts a relative path, or a pattern such as "*.sln".
func (f projectDir) hasFile(name string) bool {
	if strings.HasPrefix(name, "*") {
		return f.listMatchingNames(name) != nil
	}
	return f.IsFile(f.Abs(path.Join(f.dir, name)))
}

func (f projectDir) listMatchingNames(pattern string) (names []string) {
	entries, _ := f.ReadDir(f.Abs(f.dir)) // it has been listed
	for _, entry := range entries {
		if matches, _ := path.Match(pattern, entry.Name); matches {
			names = append(names, entry.Name)
		}
	}
	return names
}

func (f projectDir) readFile(name string) (*source.File, error) {
	return f.Read(f.Abs(path.Join(f.dir, name)))
}

// readText returns a file's content with LF line endings, or "".
func (f projectDir) readText(name string) string {
	file, err := f.readFile(name)
	if err != nil {
		return ""
	}
	return strings.ReplaceAll(strings.TrimPrefix(file.Text, source.BOM), "\r\n", "\n")
}

// maxNestedProjects is the number of sibling projects of one ecosystem above which they are treated as samples.
const maxNestedProjects = 3

// detectStacks reads the manifests at the root. For an ecosystem with none there, it searches one level down.
func detectStacks(repo *vfs.Repo) (stacks []stack, err error) {
	subdirs := listProjectDirs(repo)
	for _, ecosystem := range []struct {
		tool      string
		manifests []string
		read      func(projectDir) (stack, error)
	}{
		{"Make", makefiles, detectMakeStack},
		{"Go", []string{"go.mod", "go.work"}, detectGoStack},
		{"Node", []string{"package.json"}, detectNodeStack},
		{"Python", pythonManifests, detectPythonStack},
		{"Rust", []string{"Cargo.toml"}, detectRustStack},
		{"Maven", []string{"pom.xml"}, detectMavenStack},
		{"Gradle", gradleManifests, detectGradleStack},
		{"Ruby", []string{"Gemfile"}, detectRubyStack},
		{".NET", dotnetManifests, detectDotnetStack},
	} {
		lacksManifest := func(f projectDir) bool { return !slices.ContainsFunc(ecosystem.manifests, f.hasFile) }
		dirs := []projectDir{{repo, ""}}
		if lacksManifest(dirs[0]) {
			if dirs = slices.DeleteFunc(slices.Clone(subdirs), lacksManifest); len(dirs) > maxNestedProjects {
				continue
			}
		}
		for _, dir := range dirs {
			found, err := ecosystem.read(dir)
			if err != nil && dir.dir == "" {
				return nil, err
			}
			found.tool, found.dir = ecosystem.tool, dir.dir
			stacks = append(stacks, found)
		}
	}
	return stacks, nil
}

func listProjectDirs(repo *vfs.Repo) (found []projectDir) {
	excluded := []string{
		"doc", "docs", "example", "examples", "fixtures", "sample", "samples", "template", "templates",
		"test", "testdata", "tests", "third_party", "vendor",
	}
	entries, _ := repo.ReadDir(repo.Root) // it has been listed
	for _, entry := range entries {
		if name := entry.Name; hasOnlySafeChars(name) && name[0] != '.' && !slices.Contains(excluded, name) &&
			len(repo.PathsUnder(repo.Abs(name))) > 0 {
			found = append(found, projectDir{repo, name})
		}
	}
	return found
}

// hasOnlySafeChars reports whether name has no special meaning in a shell, a glob, Markdown or a permission rule.
func hasOnlySafeChars(name string) bool {
	const safeChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
	return name != "" && name[0] != '-' && strings.Trim(name, safeChars) == ""
}

package vfs

import (
	"path"
	"slices"
	"strings"
)

// PathClass is a set of roles that a file has according to the names in its path. It is 0 for an ordinary file.
type PathClass uint8

const (
	// Template is a template or example, which is expected to work once it is copied elsewhere.
	Template PathClass = 1 << iota
	// Fixture is test data, which may be invalid on purpose.
	Fixture
	// Dependency is a copy of a third party's file.
	Dependency
	// SkillFile is a file below a directory named skills.
	SkillFile
	// TestCode is test or example code, which is expected to contain made-up credentials.
	TestCode
	// Inactive is an archived, disabled or draft file, which is not intended to load.
	Inactive

	// NonProject contains the classes of files that were not written to work at their location in the repository.
	NonProject = Template | Fixture | Dependency
)

// HasAny reports whether c and other have a class in common.
func (c PathClass) HasAny(other PathClass) bool { return c&other != 0 }

// ClassifyPathSegment returns the classes that one path segment implies.
func ClassifyPathSegment(segment string) (class PathClass) {
	lower := strings.ToLower(segment)
	switch lower {
	case "template", "templates", "examples":
		class = Template | Inactive
	case "example", "samples":
		class = Template
	case "fixture", "fixtures", "__fixtures__", "testdata":
		class = Fixture
	case "vendored", "third_party", "third-party":
		class = Dependency
	case "skills":
		class = SkillFile
	case "", "archive", "archived", "backup", "deprecated", "disabled", "drafts", "old":
		return Inactive
	}
	if IsDependencyDir(segment) {
		class |= Dependency
	}
	if segment[0] == '_' || segment[0] == '.' {
		class |= Inactive
	}
	if slices.Contains([]string{"test", "tests", "testdata", "fixtures", "examples"}, strings.Trim(lower, "_")) {
		class |= TestCode
	}
	return class
}

// ClassifyPath classifies filePath by the segments below root. The name of a skill, command, agent or plugin, and any
// name below .claude, implies no NonProject class. The result never contains Inactive, which applies to single names.
func ClassifyPath(root, filePath string) (class PathClass) {
	base := strings.ToLower(path.Base(filePath))
	if strings.Contains(base, ".test.") || strings.Contains(base, "_test.") {
		class = TestCode
	}
	relativeDir, _ := CutDirPrefix(root, path.Dir(filePath))
	ignored, parent := Inactive, ""
	for segment := range strings.SplitSeq(relativeDir, "/") {
		implied := ClassifyPathSegment(segment)
		switch {
		case segment == ".claude":
			ignored |= NonProject
		case parent == ".claude" && segment == "rules":
			ignored |= SkillFile
		case slices.Contains([]string{"skills", "commands", "agents", "plugins"}, parent):
			implied &^= NonProject
		}
		class |= implied &^ ignored
		parent = segment
	}
	return class
}

// ClassifyPath classifies filePath within r. Only the segments below an explicit path imply NonProject classes.
func (r *Repo) ClassifyPath(filePath string) PathClass {
	class := ClassifyPath(r.Root, filePath)
	if class.HasAny(NonProject) {
		for _, ancestor := range ListPathsBetween(r.Root, filePath) {
			if slices.Contains(r.ExplicitPaths, ancestor) {
				class = class&^NonProject | ClassifyPath(ancestor, filePath)&NonProject
			}
		}
	}
	return class
}

package scaffold

import (
	"iter"
	"slices"
	"strings"
)

// tomlText is a manifest read line by line, which also works for INI files and for invalid TOML.
type tomlText string

// iterateTableNameLinePairs yields the enclosing table and each line, without its comment.
func (t tomlText) iterateTableNameLinePairs() iter.Seq2[string, string] {
	return func(yield func(table, line string) bool) {
		table := ""
		for line := range strings.Lines(string(t)) {
			line, _, _ = strings.Cut(line, "#")
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
				table = strings.Trim(line, "[] \t")
			}
			if !yield(table, line) {
				return
			}
		}
	}
}

// hasTable reports whether the table name, or a subtable of it, exists.
func (t tomlText) hasTable(name string) bool {
	for table := range t.iterateTableNameLinePairs() {
		if strings.HasPrefix(table+".", name+".") {
			return true
		}
	}
	return false
}

// readStringArray returns the strings of an array.
func (t tomlText) readStringArray(table, key string) []string {
	var text strings.Builder
	for in, line := range t.iterateTableNameLinePairs() {
		if name, _, _ := strings.Cut(line, "="); in == table && strings.TrimSpace(name) == key || text.Len() > 0 {
			if text.WriteString(line); strings.Contains(line, "]") {
				break
			}
		}
	}
	return extractQuotedStrings(text.String())
}

// findPythonDependency reports whether any dependency group has the Python package packageName, and returns its extra,
// if any.
func (t tomlText) findPythonDependency(packageName string) (extraName string, isDependency bool) {
	key := ""
	requiresPackage := func(text string) bool { return listsPythonRequirement(text, packageName) }
	for table, line := range t.iterateTableNameLinePairs() {
		if before, _, found := strings.Cut(line, "="); found && hasOnlySafeChars(strings.TrimSpace(before)) {
			key = strings.TrimSpace(before)
		}
		switch {
		case !strings.Contains(table+key, "dependenc"):
		case !slices.ContainsFunc(append(extractQuotedStrings(line), line), requiresPackage):
		case table != "project.optional-dependencies":
			return "", true
		case !isDependency:
			extraName, isDependency = key, true
		}
	}
	return extraName, isDependency
}

func extractQuotedStrings(text string) (found []string) {
	for i, segment := range strings.Split(strings.ReplaceAll(text, "'", `"`), `"`) {
		if i%2 == 1 {
			found = append(found, segment)
		}
	}
	return found
}

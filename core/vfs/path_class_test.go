package vfs

import "testing"

func TestClassifyPath(t *testing.T) {
	repo := &Repo{Root: "/examples/repo", ExplicitPaths: []string{"/examples/repo/templates/named"}}
	for relativePath, want := range map[string]PathClass{
		"CLAUDE.md":                          0,
		"old/CLAUDE.md":                      0,
		"Templates/a/CLAUDE.md":              Template,
		"templates/node_modules/a.md":        Template | Dependency,
		"examples/a.sh":                      Template | TestCode,
		"testdata/a.md":                      Fixture | TestCode,
		"src/a_test.py":                      TestCode,
		"plugins/template/a.md":              0,
		".claude/skills/a/templates/a.md":    SkillFile,
		".claude/skills/a/__tests__/a.js":    SkillFile | TestCode,
		".claude/rules/skills/a.md":          0,
		"templates/named/CLAUDE.md":          0,
		"templates/named/skills/a/CLAUDE.md": SkillFile,
		"templates/named/fixture/CLAUDE.md":  Fixture,
	} {
		if got := repo.ClassifyPath(repo.Abs(relativePath)); got != want {
			t.Errorf("ClassifyPath(%q) = %06b, want %06b", relativePath, got, want)
		}
	}
}

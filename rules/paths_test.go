package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/syntax/gitignore"
	"ccfg/core/vfs"
)

func formatRule(yaml string) string { return "---\n" + yaml + "\n---\nBody\n" }

func parseTestPaths(yaml string) *Paths {
	return ParsePaths(&source.File{Text: formatRule(yaml)})
}

func TestParsePaths(t *testing.T) {
	for yaml, want := range map[string][]string{
		"paths: a, {b, c}/*.{d,{e,}} ,": {"a", "b/*.d", "b/*.e", "b/*.", "c/*.d", "c/*.e", "c/*."},
		"paths: [[a], 1, null, b/**]":   {"a", "b/**"},
		`paths: "a{}{b,c}"`:             {"a{}{b,c}"},
		`paths: "a},b"`:                 {"a},b"},
		`paths: ["**", a]`:              {"**", "a"},
		`paths: ["**", "/**", "**/**"]`: nil,
		"globs: a":                      nil,
	} {
		var got []string
		if paths := parseTestPaths(yaml); paths != nil {
			for _, pattern := range paths.Patterns {
				got = append(got, pattern.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", yaml, got, want)
		}
	}
}

func TestMatchReturnsPatternAndPosition(t *testing.T) {
	paths := parseTestPaths(`paths: "*.md, src/*.{js,ts}, !*.d.ts"`)
	got := paths.FindMatchingPattern("SRC/a.ts")
	if got == nil || got.Text != "src/*.ts" || got.At.Text() != "src/*.{js,ts}" || got.At.Column() != 15 {
		t.Errorf("got %+v", got)
	}
	for _, name := range []string{"src/a.d.ts", "lib/src/a.ts", "..a.md", ""} {
		if got := paths.FindMatchingPattern(name); got != nil {
			t.Errorf("%q matches %q", got.Text, name)
		}
	}
}

func TestOversizedBracesAreNotExpanded(t *testing.T) {
	deeplyNested := strings.Repeat("{", 50_000) + "a" + strings.Repeat("}", 50_000)
	for _, text := range []string{strings.Repeat("{a,b}", 10_000), deeplyNested} {
		if paths := parseTestPaths(`paths: "` + text + `"`); len(paths.Patterns) != 1 || len(paths.Problems()) != 1 {
			t.Errorf("%.20s: got %d patterns", text, len(paths.Patterns))
		}
	}
}

// generatePaths is a sorted listing of a monorepo.
func generatePaths(count int) []string {
	paths := make([]string, count)
	for i := range paths {
		layer, extension := []string{"api", "web", "Lib"}[i%3], []string{"ts", "test.ts", "md", "css"}[i%4]
		paths[i] = fmt.Sprintf("apps/app%d/src/%s/Part%d/File%d.%s", i%20, layer, i%1000/10, i/4, extension)
	}
	slices.Sort(paths)
	return paths
}

func TestIndexAgreesWithLinearScan(t *testing.T) {
	repo := &vfs.Repo{Root: "/r", Paths: generatePaths(1500)}
	index := newFileIndex(repo)
	segment := rapid.SampledFrom([]string{
		"**", "**", "*", "apps", "app1", "APP1?", "src", "lib", "part7", "part9*", "*.md", "file3[0-9].*", "gone",
	})
	for seed := range 300 {
		line := strings.Join(rapid.SliceOfN(segment, 1, 4).Example(seed), "/") + []string{"", "", "/"}[seed%3]
		dir := index.newBaseDir([]string{"/r", "/r/apps/app1"}[seed%2])
		var want []string
		list := gitignore.Parse(line, gitignore.Claude)
		for _, relativePath := range repo.Paths {
			if name, ok := strings.CutPrefix(relativePath, dir.prefix); ok && list.MatchingPatternIndex(name) >= 0 {
				want = append(want, name)
			}
		}
		if got := slices.Compact(slices.Sorted(dir.findMatches(line))); !slices.Equal(got, want) {
			t.Errorf("%q from %s finds %d files, want %d", line, dir.base, len(got), len(want))
		}
	}
}

func TestMatcherForDirAgreesWithMatch(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"a", "a/", "a/**", "/a/*", "!a/b", "!a/b/", "**/b/*.ts", "*.ts", "!*.ts", "!A", "*", "..a", "[a/*.ts", "[**",
		"a/***", "a/**/**", "!a/**/**/**", "a/**/*", "*/b/**/x.*", "**",
	})
	name := rapid.SampledFrom([]string{"a", "B", "..a", "x.ts"})
	for seed := range 3000 {
		lines, parts := rapid.SliceOfN(line, 1, 4).Example(seed), rapid.SliceOfN(name, 1, 4).Example(seed+1)
		paths := parseTestPaths(`paths: "` + strings.Join(lines, ", ") + `, c/d"`)
		file, dir := strings.Join(parts, "/"), strings.Join(parts[:len(parts)-1], "/")
		var got *Pattern
		if match := paths.MatcherForDir(dir); match != nil {
			got = match(parts[len(parts)-1])
		}
		if want := paths.FindMatchingPattern(file); got != want {
			t.Errorf("%q on %s: got %v, want %v", lines, file, got, want)
		}
		for depth := range parts {
			if above := strings.Join(parts[:depth], "/"); got != nil && !paths.MayMatchBelow(above) {
				t.Errorf("%q matches %s, but MayMatchBelow(%q) is false", lines, file, above)
			}
		}
	}
}

func FuzzPaths(f *testing.F) {
	for _, seed := range []string{`./src\*.@(a|b)`, "[**/*.js, {a,b}/**] # c", "a/**, !a/[id]/*", "- a\n- b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, yaml := range []string{
			"paths: " + value, "paths:\n  - " + document.QuoteYAML(value), "globs: " + value,
		} {
			for _, finding := range runChecks(tree{rulePath: formatRule(yaml), "a/[id]/b.js": ""}) {
				if _ = finding.At.Text(); finding.Message == "" || finding.Help == "" {
					t.Errorf("%q: got %+v", yaml, finding)
				}
			}
		}
	})
}

// BenchmarkUnmatched is the worst case: no pattern matches, so none can stop early.
func BenchmarkUnmatched(b *testing.B) {
	repo := &vfs.Repo{Root: "/r", Paths: generatePaths(200_000)}
	for b.Loop() {
		dir := newFileIndex(repo).newBaseDir("/r")
		for i := range 100 {
			for _, form := range []string{"apps/app1/old%d/**/*.ts", "**/*.old%d", "**/api/**/*.spec%d.*"} {
				if name := dir.findFirstMatch(fmt.Sprintf(form, i)); name != "" {
					b.Fatal(name)
				}
			}
		}
	}
}

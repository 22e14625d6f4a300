package gitignore

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		lines, path string
		git, claude bool
	}{
		{"*.js", "src/a.js", true, true},
		{"/*.js", "src/a.js", false, false},
		{"api", "src/api/a.js", true, true},
		{"api/", "src/api", false, false},
		{"api/", "src/api/", true, true},
		{"api/*.js", "src/api/a.js", false, false},
		{"src/**/a.js", "src/a.js", true, true},
		{"src/**/b/*.js", "src/b/b/c/b/a.js", true, true},
		{"src/**", "src", false, false},
		{"src/**/", "src/a.js", false, true},
		{"src/**/\n!src", "src/b/a.js", true, true},
		{"**/**/a.js", "a.js", true, false},
		{"src/**.js", "src/b/a.js", false, false},
		{"./src", "src/a.js", false, false},
		{"SRC", "src/a.js", false, true},
		{"é", "É", false, true},
		{"[!a].js", "b.js", true, false},
		{"[!a].js", "a.js", false, true},
		{"[[:digit:]].js", "1.js", true, false},
		{"[]a].js", "a.js", true, false},
		{"src/***\n!*.*", "src/a.js", false, true},
		{"[a-].js", "-.js", true, true},
		{`\[id\]`, "[id]/a.js", true, true},
		{"{a,b}*", "a", false, false},
		{"{a,b}?", "{a,b}c", true, true},
		{`v\d`, "v1", false, true},
		{`a\b`, "ab", true, false},
		{"a  ", "a", true, true},
		{`a\ `, "a ", true, true},
		{"#a", "#a", false, false},
		{`\#a`, "#a", true, true},
		{"\ufeffa\r\nb\r\n", "a", true, true},
		{"*.js\n!a.js", "a.js", false, false},
		{"src\n!a.js", "src/a.js", true, true},
		{"*.js\n!", "a.js", true, false},
		{strings.Repeat("[[:", 300_000), "a", false, false},
		{strings.Repeat("**/a/", 30) + "b", strings.Repeat("a/", 60) + "c", false, false},
		{strings.Repeat("*a", 30) + "*b*", "b" + strings.Repeat("a", 200), false, false},
	} {
		for dialect, want := range []bool{Git: test.git, Claude: test.claude} {
			if got := Parse(test.lines, Dialect(dialect)).MatchingPatternIndex(test.path) >= 0; got != want {
				t.Errorf("dialect %d: %q on %q gives %v", dialect, test.lines, test.path, got)
			}
		}
	}
}

func TestPatternErrors(t *testing.T) {
	for line, want := range map[string]PatternError{
		"a": Valid, " ": Blank, "/": Blank, "#a": Comment, "a//b": EmptySegment, `a\`: LoneBackslash,
		`a\t`: ControlEscape, "[a/b]": UnclosedClass, "[9-0]": EmptyClass,
		`[a\]]`: BracketInClass, "[]]": BracketInClass, `[a\\]]`: Valid,
	} {
		if got := Compile(line, Claude).Error; got != want {
			t.Errorf("%q has error %d, want %d", line, got, want)
		}
	}
}

func TestUnclosedClassExtendsIntoLaterWildcard(t *testing.T) {
	wantByLine := map[string]bool{"[src/*": true, "[lib/*": false, "[src": false, "[src*": false, "[**": true}
	for line, want := range wantByLine {
		if got := (List{Compile(line, Claude)}).MatchingPatternIndex("src/a.js") >= 0; got != want {
			t.Errorf("%q gives %v", line, got)
		}
	}
}

func TestAnUnclosedClassEndsAtALaterOne(t *testing.T) {
	list := List{Compile("**/[a/[b", Claude)}
	if list.MatchingPatternIndex("a/x") < 0 || list.MatchingPatternIndex("b/x") >= 0 {
		t.Errorf("a/x gives %d, and b/x %d", list.MatchingPatternIndex("a/x"), list.MatchingPatternIndex("b/x"))
	}
}

func TestLastMatchIgnoresAncestors(t *testing.T) {
	list := Parse("build/\n*.log\n!keep.log", Git)
	got := []int{
		list.LastMatchIndex("a/build", true), list.LastMatchIndex("build/a", false),
		list.LastMatchIndex("keep.log", false),
	}
	if want := []int{0, -1, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMatchingAllocatesNothing(t *testing.T) {
	list := Parse("*.log\n/build\nsrc/**/[a-c]*.test.?s", Git)
	if allocations := testing.AllocsPerRun(10,
		func() { list.MatchingPatternIndex("src/API/b.test.ts") }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAgreesWithGit(t *testing.T) {
	dir := t.TempDir()
	git := func(input string, arguments ...string) string {
		options := []string{"-C", dir, "-c", "core.ignoreCase=false", "-c", "core.excludesFile="}
		command := exec.Command("git", append(options, arguments...)...)
		command.Stdin = strings.NewReader(input)
		output, _ := command.Output() // check-ignore fails when nothing is ignored
		return string(output)
	}
	git("", "init", "-q", "--template=")
	joined := func(maxCount int, segments ...string) *rapid.Generator[string] {
		join := func(names []string) string { return strings.Join(names, "/") }
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(segments), 1, maxCount), join)
	}
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "!", "/", "!/"}).Draw(t, "start") +
			joined(3, "a", "b", "A", "*", "**", "***", "?", "*.c", "a*", "[a-b]", "[!a]", "[[:upper:]]",
				`\a`, "*.*").Draw(t, "segments") +
			rapid.SampledFrom([]string{"", "", "/", " "}).Draw(t, "end")
	})
	paths := rapid.SliceOfN(joined(4, "a", "b", "A", "ab", "a.c"), 20, 20)
	for seed := range 100 {
		text, names := strings.Join(rapid.SliceOfN(line, 1, 4).Example(seed), "\n"), paths.Example(seed)
		if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		ignored := strings.Fields(git(strings.Join(names, "\n"), "check-ignore", "--stdin"))
		for _, name := range names {
			if got := Parse(text, Git).MatchingPatternIndex(name) >= 0; got != slices.Contains(ignored, name) {
				t.Errorf("%q on %q gives %v, unlike git", text, name, got)
			}
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("src/**/[a-c]*.ts\n!b*", "src/a/b.ts")
	f.Add(`[[:alpha:]\]-]\`, "a/")
	f.Fuzz(func(t *testing.T, text, path string) {
		for _, dialect := range []Dialect{Git, Claude} {
			list := Parse(text, dialect)
			if list.MatchingPatternIndex(path+"/") >= 0 && list.MatchingPatternIndex(path+"/x") < 0 {
				t.Errorf("%q matches the directory %q but not a file in it", text, path)
			}
		}
	})
}

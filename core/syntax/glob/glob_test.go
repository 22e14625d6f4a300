package glob

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestExtglobMatch(t *testing.T) {
	for _, c := range []struct{ pattern, matches, mismatches string }{
		{"**/a.md", "/a.md /.x/y/a.md", "/A.md /ba.md"},
		{"**/old/**", "/old/a /x/old/y/a", "/older/a"},
		{"/x/**/a?.md", "/x/ab.md /x/y/z/aé.md", "/y/x/ab.md /x/a/.md"},
		{"**/sp/**.md", "/sp/a.md", "/sp/b/c.md"},
		{"**/{a,b/{c,d}}.md", "/a.md /b/d.md", "/b.md"},
		{"**/n{1..3}.md", "/n2.md", "/n4.md"},
		{"**/+(p|q).md", "/pq.md", "/.md /pr.md"},
		{"**/(g|h).md", "/g.md", "/gh.md"},
		{"**/z/!(keep).md", "/z/drop.md", "/z/keep.md"},
		{"**/[!a]k.md", "/ak.md", "/bk.md"},
		{"**/[id]/é.md", "/[id]/é.md /i/é.md", "/id/é.md"},
		{"**.md", "/x/a.md", "/x/a.txt"},
		{"**/[[:upper:]].md", "/A.md", "/a.md"},
		{"legacy/*.md", "", "/legacy/a.md"},
	} {
		g := CompileExtglob(c.pattern)
		for name := range strings.FieldsSeq(c.matches + " " + c.mismatches) {
			if want := slices.Contains(strings.Fields(c.matches), name); g.Match(name) != want {
				t.Errorf("%s on %s: want %v", c.pattern, name, want)
			}
		}
	}
}

func FuzzExtglob(f *testing.F) {
	f.Add("**/{a,!(b|c)}/[x-z]*.md", "/a/x.md")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		g := CompileExtglob(pattern)
		g.Match(name)
		if !g.Match(pattern) {
			t.Fatal("a pattern does not match its own text")
		}
	})
}

func TestWildcardDialectsMatchLikeRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[ab*]{0,6}`).Draw(t, "pattern")
		text := rapid.StringMatching(`[ab]{0,6}`).Draw(t, "text")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + "$").MatchString(text)
		if MatchWildcard(pattern, text) != want || MatchCommand(strings.Split(pattern, "*"), text) != want {
			t.Fatalf("%q on %q: want %v", pattern, text, want)
		}
	})
}

func TestGlobstarMatchesSingleSlashOnlyInCommands(t *testing.T) {
	const pattern, text = "a/**/b", "a/b"
	if MatchWildcard(pattern, text) || !MatchCommand(strings.Split(pattern, "*"), text) {
		t.Errorf("%q on %q: want a match from MatchCommand only", pattern, text)
	}
}

func TestExpandBraces(t *testing.T) {
	overBudget := strings.Repeat("{a,b}", 10)
	for pattern, want := range map[string]string{
		"*.{ts, tsx}":  "*.ts *.tsx",
		"{a,b{c,d}}/e": "a/e bc/e bd/e",
		"a{}":          "a{}",
		"{a,b":         "{a,b",
		overBudget:     overBudget,
	} {
		got, isWithinBudget := NewBraceBudget().ExpandBraces(pattern)
		if strings.Join(got, " ") != want || isWithinBudget != (pattern != overBudget) {
			t.Errorf("ExpandBraces(%q) = %q, %v; want %q", pattern, got, isWithinBudget, want)
		}
	}
}

package jsregexp

import (
	"errors"
	"strings"
	"testing"
)

func TestRejectsWhatJavaScriptRejects(t *testing.T) {
	for _, pattern := range []string{
		"*.ts", "(?i)a", "(?>a)", "(?#c)", "(?P<n>a)", "(?'n'a)", "a++", "^*", `\b+`, "(?<=a)*",
		"(a", "a)", "[a", `a\`, "[b-a]", "a{2,1}", "a|*",
	} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%q compiles", pattern)
		}
	}
	for _, pattern := range []string{`\-`, `\z`, "a{", "]", "(?=a)*"} {
		_, plain := Compile(pattern)
		if _, strict := CompileUnicode(pattern); plain != nil || strict == nil {
			t.Errorf("%q gives %v, and with the u flag %v", pattern, plain, strict)
		}
	}
}

func TestMatchesAsJavaScriptDoes(t *testing.T) {
	for _, test := range []struct{ pattern, yes, no string }{
		{"Edit", "NotebookEdit", "edit"},
		{"^(?!Read$)", "Write", "Read"},
		{"(?<=Note)book", "Notebook", "book"},
		{"(?i:bash)", "Bash", "sh"},
		{`\Aa\z`, "Aaz", "a"},
		{`\p{L}`, "p{L}", "a"},
		{"[[:alpha:]]", ":]", "b"},
		{"^a$", "a", "a\n"},
		{`(?<n>a)\k<n>`, "aa", "ab"},
		{`\d`, "1", "٣"},
	} {
		compiled, err := Compile(test.pattern)
		if err != nil {
			t.Fatalf("%q: %v", test.pattern, err)
		}
		yes, _ := compiled.Match(test.yes)
		if no, _ := compiled.Match(test.no); !yes || no {
			t.Errorf("%q gives %v for %q and %v for %q", test.pattern, yes, test.yes, no, test.no)
		}
	}
}

func TestLimits(t *testing.T) {
	if _, err := Compile(strings.Repeat("a", MaxSize+1)); !errors.Is(err, ErrTooLong) {
		t.Errorf("a long pattern gives %v", err)
	}
	compiled, _ := Compile("^(.*)*(.*)*!")
	if _, err := compiled.Match(strings.Repeat("a", 80)); !errors.Is(err, ErrTimeout) {
		t.Errorf("a slow pattern gives %v", err)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`^(?<a>[\w-]+?)\k<a>{1,2}|\p{L}\u00e9\cA(?i:b)$`)
	f.Fuzz(func(t *testing.T, pattern string) {
		for _, compile := range []func(string) (*Regexp, error){Compile, CompileUnicode} {
			if compiled, err := compile(pattern); (compiled == nil) == (err == nil) {
				t.Errorf("%q gives %v and %v", pattern, compiled, err)
			} else if err == nil {
				_, _ = compiled.Match("mcp__a__b")
			}
		}
	})
}

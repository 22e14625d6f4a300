package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mustParse(t interface{ Fatal(...any) }, text string) *Script {
	script, err := Parse(text)
	if err != nil {
		t.Fatal(text, err)
	}
	return script
}

func TestCommandsAndTheirContext(t *testing.T) {
	type part struct {
		text    string
		context Context
	}
	for text, want := range map[string][]part{
		"a 1 && b || c; d": {{"a 1", Tested}, {"b", Tested}, {"c", AfterOr}, {"d", 0}},
		"a | b 2>&1 | c &": {
			{"a", PipesOut | Background}, {"b 2>&1", PipesIn | PipesOut | Background}, {"c", PipesIn | Background}},
		"(a); { b; }; ! time c":       {{"a", Subshell}, {"b", Group}, {"c", Timed}},
		`a "${x:-$(b)}"`:              {{`a "${x:-$(b)}"`, 0}, {"b", Substitution}},
		"for x in $(a); do b; done":   {{"a", Substitution}, {"b", Loop}},
		"if [[ -f x ]]; then b; fi":   {{"[[ -f x ]]", Branch | Tested}, {"b", Branch}},
		"f() { exit 2; }\nX=1\n>out":  {{"exit 2", Function | Group}, {"X=1", 0}, {">out", 0}},
		"cat <<EOF\n$(a)\nEOF\nb 'é'": {{"cat <<EOF", 0}, {"a", Substitution}, {"b 'é'", 0}},
	} {
		var got []part
		for _, command := range mustParse(t, text).Commands {
			got = append(got, part{text[command.Start:command.End], command.Context})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for _, tt := range []struct {
		text, value string
		kinds       []Kind
	}{
		{`a\ b`, "a b", []Kind{Text}},
		{`"a\b\""'$c'`, `a\b"$c`, []Kind{Text, Text}},
		{`"$DIR"/x`, "$DIR/x", []Kind{Variable, Text}},
		{`~/*.go`, "~/*.go", []Kind{Tilde, Glob}},
		{`\*{}`, "*{}", []Kind{Text}},
		{`{a,b}`, "{a,b}", []Kind{Glob}},
		{"`a`$((1))", "`a`$((1))", []Kind{Output, Other}},
	} {
		word := mustParse(t, "x "+tt.text).Commands[0].Words[1]
		var kinds []Kind
		for _, part := range word.Parts {
			kinds = append(kinds, part.Kind)
		}
		if word.Value != tt.value || !slices.Equal(kinds, tt.kinds) || word.Literal != (slices.Max(kinds) == Text) {
			t.Errorf("%s: got %+v", tt.text, word)
		}
	}
}

func TestVariablesKeepTheirQuoting(t *testing.T) {
	var got []string
	for _, word := range mustParse(t, `A=$a run "${b:-$c}" '$no' >$d`).Commands[0].AllWords() {
		for _, v := range word.AppendVariables(nil) {
			got = append(got, fmt.Sprint(v.Name, v.Operator, " ", v.Quoting == Double, v.Start))
		}
	}
	if want := []string{"b:- true 10", "c false 15", "a false 2", "d false 27"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedirects(t *testing.T) {
	command := mustParse(t, "{ a <in >>out 2>&1; } &>all").Commands[0]
	var got []string
	for _, r := range slices.Concat(command.Redirects, command.Outer) {
		got = append(got, fmt.Sprint(r.Target.Value, " ", r.ReadsFile(), r.WritesFile()))
	}
	want := []string{"in true false", "out false true", "1 false false", "all false true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBashOnly(t *testing.T) {
	var got []string
	for _, construct := range mustParse(t, `[[ a ]]; [ b ]; c <<<x &>y; d ${e/f/g} ${h:-i} <(j)`).BashOnly {
		got = append(got, construct.Name)
	}
	if want := []string{"[[", "<<<", "&>", "${e/f/g}", "<("}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrors(t *testing.T) {
	for text, limit := range map[string]bool{
		`echo "a`:                       false,
		strings.Repeat("a", MaxSize+1):  true,
		strings.Repeat("$(", MaxSize/2): true,
	} {
		_, err := Parse(text)
		if bad, ok := errors.AsType[*Error](err); !ok || bad.ExceedsLimit != limit {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}

func TestQuotedTextRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[ -~é]*`).Draw(t, "value")
		word := mustParse(t, "x '"+strings.ReplaceAll(value, "'", `'\''`)+"'").Commands[0].Words[1]
		if !word.Literal || word.Value != value {
			t.Fatalf("got %+v", word)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("A=(1 $b) c \"${d:-`e`}\" <<F | ~/g &\nx\nF\nexport h=i j; for k in l; do ((m)); done")
	f.Fuzz(func(_ *testing.T, text string) {
		script, err := Parse(text)
		if err != nil {
			return
		}
		for _, command := range script.Commands {
			_ = text[command.Start:command.End]
			for _, word := range command.AllWords() {
				_ = text[word.Start:word.End]
				for _, part := range word.Parts {
					_ = text[part.Start:part.End]
				}
			}
		}
	})
}

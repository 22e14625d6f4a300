package permissions

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

func newEmptyLaunch(t testing.TB) *claude.Launch {
	return claude.NewLaunch(vfs.NewTree(vfs.Disk{}), claude.Host{}, vfs.FromOS(t.TempDir()))
}

// parsePolicy parses lines of the form "deny Bash(rm *)".
func parsePolicy(launch *claude.Launch, lines ...string) *Policy {
	var rules []*Rule
	for _, line := range lines {
		effect, text, _ := strings.Cut(line, " ")
		rules = append(rules, Parse(text, source.Span{}, Origin{Effect: Effect(effect)}))
	}
	return NewPolicy(launch, rules)
}

// certainty is whether a line runs without a prompt.
type certainty string

const (
	unknown certainty = "unknown"
	yes     certainty = "yes"
	no      certainty = "no"
)

func classifyLine(policy *Policy, line string) certainty {
	switch decision := policy.Decide(NewCall("Bash", line)); {
	case len(decision.Uncertainties) > 0:
		return unknown
	case decision.Effect == Allow:
		return yes
	}
	return no
}

// The recorded cases cover the decisions. This test covers which of them ccfg reports as certain.
func TestMayRunWithoutPrompt(t *testing.T) {
	policy := parsePolicy(newEmptyLaunch(t), "allow Bash(make *)", "deny Bash(make clean)", "deny Read(.env)")
	for line, want := range map[string]certainty{
		"make test | tail -5":           yes,
		"git log --oneline -10":         yes,
		"make clean":                    no,
		"make test && npm test":         no,
		"make $(pwd)":                   no,
		"cat .env":                      no,
		"DEBUG=1 make":                  no,
		"git log --newer-option":        unknown,
		"UNHEARD_OF=1 make":             unknown,
		"make $TARGET":                  unknown,
		"cat .en*":                      unknown,
		"cat .env &":                    unknown,
		"cd web && make":                unknown,
		"for t in a b; do make a; done": unknown,
		`make "unclosed`:                unknown,
		strings.Repeat("make;", 1<<18):  unknown,
		strings.Repeat("make;", 3000):   unknown,
	} {
		if got := policy.MayRunWithoutPrompt(line); got != (want != no) {
			t.Errorf("%.40q: MayRunWithoutPrompt is %v for certainty %v", line, got, want)
		}
		if got := classifyLine(policy, line); got != want {
			t.Errorf("%.40q: got %v, want %v", line, got, want)
		}
	}
}

func TestSkillGrants(t *testing.T) {
	launch := newEmptyLaunch(t)
	wantByList := map[string]certainty{"Read, Bash(make *)": yes, "* Bash(make *)": no, "Bash(make:*, npm:*)": no}
	for list, want := range wantByList {
		granted := ParseList(list, source.Span{}, Origin{Effect: Allow, Key: "allowed-tools"})
		if got := classifyLine(parsePolicy(launch).WithRules(granted), "make docs"); got != want {
			t.Errorf("%s: got %v, want %v", list, got, want)
		}
	}
}

func TestParseList(t *testing.T) {
	type entry struct {
		text  string
		start int
	}
	file := source.NewFile("/SKILL.md", []byte("Read,  Bash(a, b) Bash (x)\n"))
	var got []entry
	for _, rule := range ParseList(file.Text, file.FullSpan(), Origin{}) {
		got = append(got, entry{rule.Text, rule.At.Start})
	}
	if want := []entry{{"Read", 0}, {"Bash(a, b)", 7}, {"Bash", 18}, {"(x)", 23}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFindReadDenyRule(t *testing.T) {
	launch := newEmptyLaunch(t)
	policy := parsePolicy(launch, "deny Read(.env*)", "deny Read(!.env.example)", "deny Read(./secrets/**)",
		"deny Edit(a.txt)")
	for name, want := range map[string]string{
		"api/.ENV": "Read(.env*)", "api/secrets/k": "Read(./secrets/**)",
		".env.example": "", "a.txt": "", "../.env": "",
	} {
		got := ""
		if rule := policy.FindReadDenyRule(vfs.Abs(launch.Dir, name)); rule != nil {
			got = rule.Text
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestADeniedCommandDeniesAnyLineThatRunsIt(t *testing.T) {
	launch := newEmptyLaunch(t)
	rapid.Check(t, func(t *rapid.T) {
		policy := parsePolicy(launch, "allow Bash", "deny Bash(deploy prod:*)")
		policy.Mode = rapid.SampledFrom([]Mode{"", AcceptEdits, Plan, DontAsk, Auto, Bypass}).Draw(t, "mode")
		commands := []string{"deploy prod", `deploy  "prod" -v`, "A=1 sudo nice /bin/deploy prod"}
		forms := rapid.SampledFrom([]string{"ls && @", "@ | cat", "( @ )", "echo $( @ )", "@\nls"})
		line := rapid.SampledFrom(commands).Draw(t, "command")
		for _, form := range rapid.SliceOfN(forms, 0, 5).Draw(t, "forms") {
			line = strings.Replace(form, "@", line, 1)
		}
		if d := policy.Decide(NewCall("Bash", line)); d.Effect != Deny || len(d.Uncertainties) > 0 {
			t.Fatalf("%q: got %+v", line, d.Outcome)
		}
	})
}

func FuzzRuleAndCall(f *testing.F) {
	f.Add("Bash(git * --stat:*)", "A=1 timeout 5 git diff --stat >x | xargs -n1 rm <<E\nx\nE")
	f.Add("Read(~/{a,b}/**)", "~/a/c")
	f.Add("WebFetch(domain:*.a.b/c)", "https://x.a.b:1/")
	f.Add("mcp__a.b__.*, Skill(x*) [Edit (y)]", "x")
	launch := newEmptyLaunch(f)
	f.Fuzz(func(_ *testing.T, text, subject string) {
		at := source.NewFile("/settings.json", []byte(text)).FullSpan()
		for _, effect := range []Effect{Allow, Deny} {
			rules := ParseList(text, at, Origin{Effect: effect, Key: "key"})
			rules = append(rules, Parse(text, at, Origin{Effect: effect}))
			for _, tool := range []string{"Bash", "Read", "Write", "WebFetch", "Skill"} {
				NewPolicy(launch, rules).Decide(NewCall(tool, subject))
				rules[0].MatchesAsHookCondition(launch, NewCall(tool, subject))
			}
			inventory := &Inventory{Launch: launch, Rules: rules}
			for _, c := range Checks() {
				c.CollectFindings(inventory)
			}
		}
	})
}

func BenchmarkLongLine(b *testing.B) {
	rules := slices.Repeat([]string{"deny Bash(git * --force *)", "deny Read(**/*.pem)"}, 50)
	policy := parsePolicy(newEmptyLaunch(b), rules...)
	call := NewCall("Bash", strings.Repeat("nice sudo cat a/b.txt && ", 1900)+"ls")
	for b.Loop() {
		policy.Decide(call)
	}
}

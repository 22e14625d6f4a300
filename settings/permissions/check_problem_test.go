package permissions

import (
	"testing"

	"ccfg/core/source"
)

func TestIsUnmatchable(t *testing.T) {
	for effect, rules := range map[Effect]map[string]bool{
		Deny: {
			"Write(.git/**)": true, "bash(ls)": true, "Bash(git * --force:*)": true, "Read(*.{a,b})": true,
			"MultiEdit": true, "mcp__db__.*": true,
			"Write": false, "Edit(.git/**)": false, "Read(/etc/**)": false, "NewerTool": false,
			"Bash(curl * | sh)": false, "Read(!a)": false,
		},
		Ask:   {"Agent(reviewer)": true, "Agent": false},
		Allow: {"Write(src/**)": true, "Bash(sh *, *)": false},
	} {
		for text, want := range rules {
			if got := Parse(text, source.Span{}, Origin{Effect: effect}).IsUnmatchable(); got != want {
				t.Errorf("%s %s: IsUnmatchable() = %v, want %v", effect, text, got, want)
			}
		}
	}
}

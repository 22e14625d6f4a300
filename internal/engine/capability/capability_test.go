package capability

import (
	"fmt"
	"testing"

	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
	"ccfg/internal/testing/testrepo"
)

func TestListReportsCommandsAndGrants(t *testing.T) {
	root := testrepo.Files{
		".claude/settings.json": `{
			"permissions": {"allow": ["Bash"], "deny": ["Read(.env)"]},
			"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "make lint"}]}]},
			"apiKeyHelper": "vault read key",
			"sandbox": {"enabled": true}
		}`,
	}.Write(t)
	repo, launch := testrepo.OpenRepo(t, vfs.Disk{}, root)
	var got []string
	for _, c := range List(repo, project.Resolve(launch)) {
		got = append(got, fmt.Sprintf("%d %s name=%s command=%s trigger=%s highRisk=%t",
			c.At.Line(), c.Direction, c.Name, c.Command, c.Trigger, c.IsHighRisk))
	}
	testrepo.AssertLines(t, got,
		"2 narrows name=Read(.env) command= trigger= highRisk=false",
		"2 widens name=Bash command= trigger= highRisk=true",
		"3 widens name= command=make lint trigger=PreToolUse Edit highRisk=false",
		"4 widens name=apiKeyHelper command=vault read key trigger= highRisk=false",
		"5 narrows name=sandbox.enabled command= trigger= highRisk=false",
	)
}

package skills

import (
	"fmt"
	"slices"
	"testing"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/testing/testrepo"
	"ccfg/settings"
)

type fileTree = testrepo.Files

const (
	skillPath   = ".claude/skills/s/SKILL.md"
	agentPath   = ".claude/agents/a.md"
	commandPath = ".claude/commands/c.md"
)

var validSkill = formatSkill("", "")

func resolveDir(dir string, gitIgnoredDirs ...string) *Catalog {
	launch := claude.NewRepositoryOnlyLaunch(vfs.NewTree(vfs.Disk{}), dir)
	isGitIgnored := func(file string) bool { return slices.Contains(gitIgnoredDirs, vfs.Rel(dir, file)) }
	return Resolve(launch, settings.Load(launch), isGitIgnored)
}

// lintDir runs the package's checks on dir. Each of positions has the form "file:line:column severity check",
// followed by " fixable" if there is a fix. messages adds the message, help and fix label to each.
func lintDir(t testing.TB, fileSystem vfs.FS, dir string, explicitPaths ...string) (positions, messages []string) {
	repo, launch := testrepo.OpenRepo(t, fileSystem, dir)
	repo.ExplicitPaths = sliceutil.Map(explicitPaths, repo.Abs)
	findings := testrepo.RunChecks(Checks(), Scan(repo, launch, settings.Load(launch)))
	for _, f := range testrepo.SortByPosition(findings) {
		file := vfs.Rel(dir, f.At.Path())
		position := fmt.Sprintf("%s:%d:%d %s %s", file, f.At.Line(), f.At.Column(), f.Severity, f.Check)
		message := position + ": " + f.Message + "\n  help: " + f.Help
		if f.Fix != nil {
			position, message = position+" fixable", message+"\n  fix: "+f.Fix.Label
		}
		if !slices.Contains(messages, message) {
			positions, messages = append(positions, position), append(messages, message)
		}
	}
	return positions, messages
}

func formatSkill(keys, body string) string {
	return "---\ndescription: Deploy\n" + keys + "---\n" + body + "\n"
}

func formatAgent(keys string) string {
	return "---\nname: a\ndescription: Review\n" + keys + "---\nBody.\n"
}

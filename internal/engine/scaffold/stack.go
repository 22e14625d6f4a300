package scaffold

import (
	"path"
	"slices"
	"strings"
)

// commandKind is what a command does. CLAUDE.md lists the kinds in this order.
type commandKind int

const (
	install commandKind = iota
	build
	test
	lintCode
	typeCheck
	checkAll
	format
)

func (p commandKind) String() string {
	return [...]string{"Install", "Build", "Test", "Lint", "Type-check", "Check", "Format"}[p]
}

// conventionalNames are the script and target names of each kind, in order of preference.
var conventionalNames = [][]string{
	build:     {"build"},
	test:      {"test", "tests", "test:unit"},
	lintCode:  {"lint"},
	typeCheck: {"typecheck", "type-check", "check-types"},
	checkAll:  {"check"},
	format:    {"format", "fmt"},
}

type command struct {
	kind commandKind
	line string
}

// listConventionalCommands returns a command for each conventional name that exists. formatCommandLine formats its
// command line.
func listConventionalCommands(taskExists func(name string) bool,
	formatCommandLine func(name string) string) (commands []command) {
	for kind, names := range conventionalNames {
		if i := slices.IndexFunc(names, taskExists); i >= 0 {
			commands = append(commands, command{commandKind(kind), formatCommandLine(names[i])})
		}
	}
	return commands
}

// stack is the commands and rules derived from one manifest.
type stack struct {
	// tool is the ecosystem, and dir the manifest's directory relative to the root, or "".
	tool, dir string
	commands  []command
	rules     []ruleTemplate
}

// ruleTemplate is a rule to generate for the files that match globs, which are relative to the stack's directory.
type ruleTemplate struct {
	name       string
	globs      []string
	guidelines []guideline
}

// guideline is a sentence in which command replaces %s.
type guideline struct{ sentence, command string }

const singleTestSentence = "While you work on one test, run it alone with %s."

// findCommand returns the stack's command line of that kind, or "".
func (s stack) findCommand(kind commandKind) string {
	if i := slices.IndexFunc(s.commands, func(c command) bool { return c.kind == kind }); i >= 0 {
		return s.commands[i].line
	}
	return ""
}

func listLintGuidelines(s stack) []guideline {
	const sentence = "Before you finish a change to these files, run %s."
	return []guideline{{sentence, s.findCommand(lintCode)}, {sentence, s.findCommand(typeCheck)}}
}

func listTestGuidelines(s stack) []guideline {
	return []guideline{{"After you add or change a test, run %s.", s.findCommand(test)}}
}

// buildWorkspaceMemberGlobs returns globs for the files of workspace members. Many members are grouped by top-level
// directory.
func buildWorkspaceMemberGlobs(members []string) (globs []string) {
	const maxMemberCount = 6
	for _, member := range members {
		member = path.Clean(member)
		if len(members) > maxMemberCount {
			member, _, _ = strings.Cut(member, "/")
		}
		if member[0] != '.' && member[0] != '*' && hasOnlySafeChars(strings.ReplaceAll(member, "*", "x")) {
			globs = append(globs, "/"+strings.TrimSuffix(member, "/**")+"/**")
		}
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}

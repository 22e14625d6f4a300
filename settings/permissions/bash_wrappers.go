package permissions

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
)

// matchStage is a step of Claude Code's evaluation. A wrapper that one stage strips is stripped by earlier ones too.
type matchStage int

const (
	denyStage matchStage = iota
	pathStage
	allowStage
	readOnlyStage
)

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	name      string
	lastStage matchStage
	// valueOptions take the next word as their value. operandCount words separate the options from the command.
	valueOptions string
	operandCount int
}

var wrappers = []wrapper{
	{"timeout", readOnlyStage, "-s -k --signal --kill-after", 1},
	{"command", readOnlyStage, "", 0},
	{"builtin", readOnlyStage, "", 0},
	{"noglob", readOnlyStage, "", 0},
	{"time", allowStage, "", 0},
	{"nice", allowStage, "-n --adjustment", 0},
	{"nohup", allowStage, "", 0},
	{"stdbuf", allowStage, "", 0},
	{"env", pathStage, "-u -C --unset --chdir", 0},
	{"sudo", denyStage, "-u -g -h -p -C -D -R -T -U --user --group", 0},
	{"doas", denyStage, "-u -C", 0},
	{"exec", denyStage, "-a", 0},
	{"xargs", denyStage, "-a -d -E -I -L -n -P -s", 0},
	{"watch", denyStage, "-n --interval", 0},
	{"setsid", denyStage, "", 0},
	{"ionice", denyStage, "-c -n", 0},
	{"flock", denyStage, "-w -E --timeout", 1},
}

// stripWrapper returns the wrapped command, or nil if words do not start with a wrapper that stage strips.
func stripWrapper(words []shell.Word, stage matchStage) []shell.Word {
	if len(words) < 2 {
		return nil
	}
	name := words[0].Value
	if stage == denyStage {
		name = path.Base(name)
	}
	i := slices.IndexFunc(wrappers, func(w wrapper) bool { return w.name == name && w.lastStage >= stage })
	if i < 0 || name == "command" && strings.EqualFold(words[1].Value, "-v") {
		return nil
	}
	commandIndex := 1
	for commandIndex < len(words) && strings.HasPrefix(words[commandIndex].Value, "-") {
		if containsWord(wrappers[i].valueOptions, words[commandIndex].Value) {
			commandIndex++
		}
		commandIndex++
	}
	commandIndex += wrappers[i].operandCount
	for stage < allowStage && commandIndex < len(words) && strings.Contains(words[commandIndex].Value, "=") {
		commandIndex++
	}
	if commandIndex >= len(words) {
		return nil
	}
	return words[commandIndex:]
}

// canRunArgumentsAsCommand reports whether program could run an argument that xargs appends.
func canRunArgumentsAsCommand(program string) bool {
	return program == "find" || slices.ContainsFunc(wrappers, func(w wrapper) bool { return w.name == program })
}

func stripAllWrappers(words []shell.Word, stage matchStage) []shell.Word {
	for inner := words; inner != nil; inner = stripWrapper(words, stage) {
		words = inner
	}
	return words
}

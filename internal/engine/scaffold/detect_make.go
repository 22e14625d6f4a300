package scaffold

import (
	"slices"
	"strings"
)

// makefiles are in make's search order.
var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

func detectMakeStack(f projectDir) (s stack, _ error) {
	var targets []string
	defining := false
	text := f.readText(makefiles[slices.IndexFunc(makefiles, f.hasFile)])
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		defining = strings.HasPrefix(line, "define ") || defining && !strings.HasPrefix(line, "endef")
		line, _, _ = strings.Cut(line, "#")
		names, rest, isRule := strings.Cut(line, ":")
		rest, _, _ = strings.Cut(rest, ";")
		// "all" is the build target only if it does not also install or publish.
		sideEffects := []string{"install", "deploy", "publish", "push", "release"}
		if strings.TrimSpace(names) == "all" &&
			slices.ContainsFunc(sideEffects, func(verb string) bool { return strings.Contains(rest, verb) }) {
			continue
		}
		if isRule && !defining && line[0] != '\t' && !strings.ContainsAny(names, "=(") && !strings.Contains(rest, "=") {
			targets = append(targets, strings.Fields(names)...)
		}
	}
	s.commands = listConventionalCommands(func(name string) bool { return slices.Contains(targets, name) },
		func(name string) string { return "make " + name })
	if s.findCommand(build) == "" && slices.Contains(targets, "all") {
		s.commands = append(s.commands, command{build, "make all"})
	}
	return s, nil
}

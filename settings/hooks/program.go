package hooks

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccfg/core/source"
	"ccfg/core/syntax/shell"
)

// program is the source text of a hook's command line or of a script.
type program struct {
	text string
	// file is nil for text that is inline in the hook.
	file *source.File
	// script is nil unless text is valid shell code.
	script *shell.Script

	assignedOnce sync.Once
	assigned     map[string]bool
	blockingOnce sync.Once
	blocking     blockingBehavior
}

// loadScript reads the file at scriptPath. It returns nil if the file is missing, binary or larger than shell.MaxSize.
func (s *Inventory) loadScript(scriptPath string) *program {
	return s.scriptCache.Get(scriptPath, func() *program {
		if info, err := s.Repo.Stat(scriptPath); err != nil || info.Size > shell.MaxSize {
			return nil
		}
		file, err := s.Repo.Read(scriptPath)
		if err != nil || strings.Contains(file.Text, "\x00") {
			return nil
		}
		shebang, hasShebang := strings.CutPrefix(file.LineSpan(1).Text(), "#!")
		hasShellShebang := hasShebang && slices.ContainsFunc(strings.Fields(shebang), isShell)
		if hasShellShebang || !hasShebang && path.Ext(scriptPath) == ".sh" {
			return parseShellProgram(file.Text, file)
		}
		return &program{text: file.Text, file: file}
	})
}

func parseShellProgram(text string, file *source.File) *program {
	script, _ := shell.Parse(text) // after a syntax error, text is analyzed as non-shell code
	return &program{text: text, file: file, script: script}
}

func (prog *program) listShellCommands() []*shell.Command {
	if prog.script == nil {
		return nil
	}
	return prog.script.Commands
}

func (prog *program) contains(substring string) bool { return strings.Contains(prog.text, substring) }

func (prog *program) runsAnyOf(commandNames ...string) bool {
	return slices.ContainsFunc(prog.listShellCommands(), func(command *shell.Command) bool {
		return slices.Contains(commandNames, command.Name())
	})
}

var envLookupPattern = compileRegexpLazily(
	`(?:environ(?:\.get\(|\[)|getenv\(|process\.env[.\[]|ENV\[)['"]?((?:CLAUDE|TOOL)_\w+)`)

// listReadVariables returns the variables that the program reads.
func (prog *program) listReadVariables() (variables []shell.Part) {
	if prog.script == nil {
		for _, found := range prog.findSubmatchOffsetsPerLine(envLookupPattern, "CLAUDE_", "TOOL_") {
			if name := prog.text[found[2]:found[3]]; name != "CLAUDE_SESSION_ID" {
				at := shell.Range{Start: found[2], End: found[3]}
				variables = append(variables, shell.Part{Range: at, Name: name})
			}
		}
		return variables
	}
	words := slices.Clone(prog.script.Words)
	for _, command := range prog.script.Commands {
		words = append(words, command.AllWords()...)
	}
	for _, word := range words {
		variables = word.AppendVariables(variables)
	}
	return variables
}

// mayAssign reports whether shell code may set the variable name: with =, in a loop, or with a command such as read.
func (prog *program) mayAssign(name string) bool {
	if prog.script == nil {
		return false
	}
	prog.assignedOnce.Do(func() {
		prog.assigned = map[string]bool{}
		for _, variable := range prog.script.LoopVariables {
			prog.assigned[variable] = true
		}
		for _, command := range prog.script.Commands {
			for _, assign := range command.Assigns {
				prog.assigned[assign.Name] = true
			}
			for _, word := range command.Words {
				variable, _, _ := strings.Cut(word.Value, "=")
				prog.assigned[variable] = true
			}
		}
	})
	return prog.assigned[name]
}

// runsDynamicCode reports whether shell code runs other code, which may set any variable or exit with any status.
func (prog *program) runsDynamicCode() bool { return prog.runsAnyOf("source", ".", "eval") }

// hasFileTest reports whether shell code tests for a file, and so may handle a wrong path.
func (prog *program) hasFileTest() bool { return prog.runsAnyOf(fileTestCommands...) }

func (prog *program) mayReadStdin() bool {
	return strings.Contains(strings.ToLower(strings.ReplaceAll(prog.text, "STDIN_JSON", "")), "stdin") ||
		prog.contains("readFileSync(0") || slices.ContainsFunc(prog.listShellCommands(), readsInheritedStdin)
}

func readsInheritedStdin(command *shell.Command) bool {
	words := stripWrapperCommands(command.Words)
	isInput := func(redirect shell.Redirect) bool { return strings.HasPrefix(redirect.Op, "<") }
	if len(words) == 0 || command.Context.Has(shell.PipesIn) || slices.ContainsFunc(command.Redirects, isInput) {
		return false
	}
	name := words[0].Value
	return name == "jq" || name == "read" || name == "cat" && (len(words) == 1 || words[1].Value == "-")
}

// findSubmatchOffsetsPerLine returns the submatch offsets of each match of getRegexp within a line.
// For speed, it tests only the lines that contain one of prefilterKeywords.
func (prog *program) findSubmatchOffsetsPerLine(getRegexp func() *regexp.Regexp,
	prefilterKeywords ...string) (matches [][]int) {
	start := 0
	for line := range strings.Lines(prog.text) {
		if slices.ContainsFunc(prefilterKeywords, func(word string) bool { return strings.Contains(line, word) }) {
			for _, found := range getRegexp().FindAllStringSubmatchIndex(line, -1) {
				for i, offset := range found {
					if offset >= 0 {
						found[i] += start
					}
				}
				matches = append(matches, found)
			}
		}
		start += len(line)
	}
	return matches
}

package mcpconfig

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
)

var (
	shells = []string{"sh", "bash", "zsh", "dash", "ash", "fish", "${shell", "cmd", "nix-shell"}
	// shellWrappers expand variables in all their arguments, or pass them to a shell.
	shellWrappers = []string{"ssh", "wsl", "pwsh", "powershell", "cross-env", "cross-env-shell", "envmcp"}
	// scriptFlags make an interpreter evaluate the next argument.
	scriptFlags = []string{
		"-c", "-lc", "-ic", "-ec", "-xc", "-lic", "-ilc", "-euc", "-e", "--eval", "eval", "--run", "--command",
		"/c", "/C",
	}
)

// expandableValue is a string of a server entry in which Claude Code expands variables.
type expandableValue struct {
	// key is the top-level key of the entry that contains value.
	key   string
	value *document.Value
	// isScript is true if a shell or an interpreter evaluates value, and may expand it further.
	isScript bool
	// isExpandedByProgram is true if the program that receives value expands ${NAME} itself.
	isExpandedByProgram bool
}

func (e *serverEntry) listExpandableValues() []expandableValue {
	var all []expandableValue
	mapKey := "headers"
	if e.transport == stdio {
		mapKey, all = "env", e.listCommandValues()
	} else {
		all = []expandableValue{{key: "url", value: e.value.Get("url")}}
	}
	for member := range e.value.Get(mapKey).EffectiveMembers() {
		all = append(all, expandableValue{key: mapKey, value: member.Value})
	}
	return slices.DeleteFunc(all, func(s expandableValue) bool { return !s.value.Is(document.String) })
}

// listCommandValues returns "command" and each of "args". Every argument after a script also counts as a script.
func (e *serverEntry) listCommandValues() []expandableValue {
	command := e.value.Get("command")
	all := []expandableValue{{key: "command", value: command}}
	previous, interpreter := command.Str(), ""
	isScript, usesBridge := false, false
	for _, arg := range e.value.Get("args").List() {
		program := normalizeProgramName(previous)
		followsScriptFlag := interpreter != "" && slices.Contains(scriptFlags, previous)
		isScript = isScript || followsScriptFlag || slices.Contains(shellWrappers, program)
		usesBridge = usesBridge || strings.Contains(previous, "mcp-remote") // it expands its own headers
		if isInterpreter(program) {
			interpreter = program
		} else if !slices.Contains(shells, interpreter) && !strings.HasPrefix(previous, "-") {
			interpreter = "" // the remaining flags belong to the program that the interpreter runs
		}
		all = append(all, expandableValue{"args", arg, isScript, isScript || usesBridge})
		previous = arg.Str()
	}
	return all
}

func normalizeProgramName(command string) string {
	name := path.Base(strings.ReplaceAll(strings.TrimSuffix(command, "}"), `\`, "/"))
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}

func isInterpreter(program string) bool {
	runtimes := []string{"node", "bun", "deno", "python", "python3", "ruby", "perl", "npx"}
	return slices.Contains(runtimes, program) || slices.Contains(shells, program)
}

// isExpandedWithProjectEnv reports whether ref, in v, is expanded with the "env" of project and local settings.
func (v expandableValue) isExpandedWithProjectEnv(ref variableRef) bool {
	return v.key == "headers" && !ref.hasDefault
}

// rawSpan returns the undecoded string without its quotes, so that findings have exact offsets. No placeholder
// contains an escape sequence.
func (v expandableValue) rawSpan() source.Span {
	if text := v.value.Span.Text(); len(text) > 1 && (text[0] == '"' || text[0] == '\'') {
		return v.value.Span.Sub(1, len(text)-1)
	}
	return v.value.Span
}

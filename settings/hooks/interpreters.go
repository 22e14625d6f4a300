package hooks

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
)

var (
	shells = []string{"sh", "bash", "dash", "zsh", "ksh"}
	// interpreters take a script as their first argument, optionally after one of interpreterSubcommands.
	interpreters = []string{
		"python", "python3", "node", "bun", "bunx", "deno", "ruby", "perl", "php", "tsx", "ts-node", "uv", "npx",
		"source", ".",
	}
	interpreterSubcommands = []string{"run", "python", "python3", "tsx", "ts-node"}
	// valuelessFlags take no value and do not change which argument is the script.
	valuelessFlags = []string{
		"-e", "-u", "-x", "-eu", "-B", "-A", "-q", "-y", "--", "--quiet", "--script", "--no-project", "--no-warnings",
		"--allow-all", "--yes",
	}
	scriptExtensions = []string{
		".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php",
	}

	powerShells     = []string{"pwsh", "pwsh.exe", "powershell", "powershell.exe"}
	powerShellFlags = []string{
		"-noprofile", "-nologo", "-noninteractive", "-executionpolicy", "bypass", "remotesigned", "unrestricted",
	}
)

func isShell(program string) bool { return slices.Contains(shells, path.Base(program)) }

func isInterpreter(program string) bool {
	return isShell(program) || slices.Contains(interpreters, program)
}

// stripWrapperCommands removes leading words, such as exec and env, that only start the rest of the command.
func stripWrapperCommands(words []shell.Word) []shell.Word {
	for len(words) > 1 {
		switch name := strings.TrimPrefix(words[0].Value, "/usr/bin/"); {
		case name == "exec", name == "nohup", name == "env", strings.Contains(name, "="):
			words = words[1:]
		case name == "timeout" && len(words) > 2:
			words = words[2:]
		default:
			return words
		}
	}
	return words
}

// findInvokedScript returns the script that words start, or nil if there is none or an option is unknown.
func findInvokedScript(words []shell.Word) *scriptRef {
	switch program := path.Base(words[0].Value); {
	case program == "go":
		return findGoPackage(words[1:])
	case slices.Contains(powerShells, program):
		return findPowerShellScript(words[1:])
	case strings.HasPrefix(program, "python3."):
		return findInterpretedScript("python3", words[1:])
	case isInterpreter(program):
		return findInterpretedScript(program, words[1:])
	case strings.Contains(words[0].Value, "/"):
		return &scriptRef{word: words[0]}
	}
	return nil
}

// findGoPackage returns the file or directory after "go run". It returns nil for a possible import path.
func findGoPackage(arguments []shell.Word) *scriptRef {
	if len(arguments) < 2 || arguments[0].Value != "run" {
		return nil
	}
	name := arguments[1].Value
	isLocal := strings.IndexAny(name, ".$") == 0 || !strings.Contains(name, "/") && path.Ext(name) == ".go"
	if !isLocal || strings.Contains(name, "...") {
		return nil
	}
	return &scriptRef{word: arguments[1], interpreter: "go", isOpaque: true}
}

// findPowerShellScript returns the path after -File if it contains a slash and only powerShellFlags precede it.
func findPowerShellScript(arguments []shell.Word) *scriptRef {
	for i, word := range arguments {
		option := strings.ToLower(word.Value)
		if option == "-file" && i+1 < len(arguments) && strings.Contains(arguments[i+1].Value, "/") {
			return &scriptRef{word: arguments[i+1], interpreter: "pwsh", isOpaque: true}
		}
		if !slices.Contains(powerShellFlags, option) {
			break
		}
	}
	return nil
}

func findInterpretedScript(program string, arguments []shell.Word) *scriptRef {
	acceptsAnyExtension := isShell(program) || strings.HasPrefix(program, "python")
	for _, word := range arguments {
		switch {
		case word.Value == "-e" && !isShell(program): // inline code follows
			return nil
		case slices.Contains(valuelessFlags, word.Value), slices.Contains(interpreterSubcommands, word.Value):
		case strings.HasPrefix(word.Value, "-"), strings.HasPrefix(word.Value, "@"):
			return nil
		case slices.Contains(scriptExtensions, path.Ext(word.Value)),
			acceptsAnyExtension && strings.Contains(word.Value, "/"):
			return &scriptRef{word: word, interpreter: program}
		default:
			return nil
		}
	}
	return nil
}

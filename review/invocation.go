package review

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
)

const npmPackage = "@anthropic-ai/claude-code"

// wrapperCommands run the command in their arguments.
var wrapperCommands = []string{"bunx", "env", "exec", "nice", "nohup", "npx", "pnpm", "sudo", "timeout", "yarn"}

// nonSessionArguments are the first arguments with which claude starts no session.
var nonSessionArguments = []string{
	"--help", "--version", "-h", "-v", "accept-program", "agents", "attach", "auth", "auto-mode", "config", "daemon",
	"doctor", "gateway", "import", "install", "kill", "logs", "mcp", "plugin", "plugins", "project", "purge",
	"remote-control", "respawn", "rm", "self-hosted-runner", "setup-token", "stop", "ultrareview", "update", "upgrade",
}

// listFlags consume every word up to the next flag.
var listFlags = []string{
	"--add-dir", "--allowed-tools", "--allowedTools", "--disallowed-tools", "--disallowedTools",
	"--mcp-config", "--tools",
}

// valueFlags are common flags that consume one word.
var valueFlags = []string{
	"--append-system-prompt", "--append-system-prompt-file", "--json-schema", "--max-budget-usd", "--max-turns",
	"--model", "--output-format", "--permission-mode", "--setting-sources", "--settings", "--system-prompt",
	"--system-prompt-file",
}

// claudeInvocation is a command that starts a session of Claude Code.
type claudeInvocation struct {
	*shell.Command
	pipeline *pipeline
	step     *step
	program  shell.Word
	args     []shell.Word
	schema   schemaArgument
}

// parseClaudeInvocation returns nil if command does not start a session of Claude Code.
func (p *pipeline) parseClaudeInvocation(s *step, command *shell.Command) *claudeInvocation {
	words := omitAllowScriptsValue(command.Words)
	i := slices.IndexFunc(words, func(word shell.Word) bool {
		_, isPackage := parseClaudePackageVersion(word.Value)
		return path.Base(word.Value) == "claude" || isPackage
	})
	isWrapper := slices.Contains(wrapperCommands, command.Name())
	if i < 0 || i > 0 && (!isWrapper || isInstallCommand(command) || words[i-1].Value == "-u") {
		return nil
	}
	c := &claudeInvocation{Command: command, pipeline: p, step: s, program: words[i], args: words[i+1:]}
	if len(c.args) > 0 && slices.Contains(nonSessionArguments, c.args[0].Value) {
		return nil
	}
	return c
}

// parseClaudePackageVersion returns the version suffix of word, if word names Claude Code's npm package.
func parseClaudePackageVersion(word string) (version string, isPackage bool) {
	rest, isPackage := strings.CutPrefix(word, npmPackage)
	return strings.TrimPrefix(rest, "@"), isPackage && (rest == "" || rest[0] == '@')
}

// omitAllowScriptsValue removes `--allow-scripts NAME`, in which NAME is not a package to install or run.
func omitAllowScriptsValue(words []shell.Word) []shell.Word {
	i := slices.IndexFunc(words, func(word shell.Word) bool { return word.Value == "--allow-scripts" })
	if i < 0 || i+1 == len(words) {
		return words
	}
	return slices.Concat(words[:i], words[i+2:])
}

func isInstallCommand(command *shell.Command) bool {
	return containsAnyWord(command.Words, "install", "i", "add")
}

func (c *claudeInvocation) hasAnyFlag(flags ...string) bool { return containsAnyWord(c.args, flags...) }

// lookupFlagValue returns the last value of flag, which follows a space or an equals sign.
func (c *claudeInvocation) lookupFlagValue(flag string) (shell.Word, bool) {
	for i, word := range slices.Backward(c.args) {
		if word.Value == flag && i+1 < len(c.args) {
			return c.args[i+1], true
		}
		if prefix := flag + "="; strings.HasPrefix(c.step.mapRangeToSourceSpan(word.Range).Text(), prefix) {
			return trimWordPrefix(word, len(prefix)), true
		}
	}
	return shell.Word{}, false
}

func (c *claudeInvocation) outputFormat() string {
	format, _ := c.lookupFlagValue("--output-format")
	return format.Value
}

// mayHaveFlagsFromShellExpansion reports whether a shell expansion may add flags at run time.
func (c *claudeInvocation) mayHaveFlagsFromShellExpansion() bool {
	for i, word := range c.args {
		if len(word.Parts) != 1 || word.Literal {
			continue
		}
		afterOption := i > 0 && slices.Contains(valueFlags, c.args[i-1].Value)
		if part := word.Parts[0]; part.Quoting == shell.Unquoted && !afterOption ||
			part.Kind == shell.Variable && strings.Contains(part.Text, "@") {
			return true
		}
	}
	return false
}

// findPromptConsumedByFlag returns the last extra value of a list flag, if no other input can be the prompt.
func (c *claudeInvocation) findPromptConsumedByFlag() (flag string, prompt shell.Word) {
	isInputRedirect := func(redirect shell.Redirect) bool { return strings.HasPrefix(redirect.Op, "<") }
	hasInputRedirect := slices.ContainsFunc(slices.Concat(c.Redirects, c.Outer), isInputRedirect)
	if hasInputRedirect || c.Context.Has(shell.PipesIn|shell.Function) || c.mayHaveFlagsFromShellExpansion() {
		return "", prompt
	}
	current, valueCount := "", 0
	for _, word := range c.args {
		switch valueCount++; {
		case strings.HasPrefix(word.Value, "-"):
			current, valueCount = word.Value, 0
		case slices.Contains(listFlags, current) && valueCount > 1:
			flag, prompt = current, word
		case valueCount > 1 || !slices.Contains(listFlags, current) && !slices.Contains(valueFlags, current):
			return "", word
		}
	}
	return flag, prompt
}

// isAfterDirectoryChange reports whether the step runs cd or pushd before the invocation.
func (c *claudeInvocation) isAfterDirectoryChange() bool {
	return slices.ContainsFunc(c.step.Commands, func(other *shell.Command) bool {
		return other.End <= c.Start && (other.Name() == "cd" || other.Name() == "pushd") &&
			!other.Context.Has(shell.Substitution)
	})
}

// On Windows, a junction is a link, and a file that a cloud drive manages is a regular file.
//go:debug winsymlink=0

package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccfg/core/sanitize"
)

// The exit statuses.
const (
	exitSuccess  = 0
	exitFindings = 1
	exitFailure  = 2
)

// errFindings causes exit status 1 without a message. The command has already printed its result.
var errFindings = errors.New("findings")

// commandsWithoutDirectory lists the commands that work even if the launch directory does not exist.
var commandsWithoutDirectory = []string{"version", "checks", "help", "bash", "zsh", "fish", "powershell"}

func run(a *app, args []string) int {
	root := newRootCommand(a)
	addSubcommandsForArgs(root, a, args)
	root.SetArgs(args)
	_, err := root.ExecuteC()
	if a.out != nil {
		if flushErr := a.out.Flush(); flushErr != nil {
			err = flushErr
		}
	}
	switch {
	case err == nil:
		return exitSuccess
	case errors.Is(err, errFindings):
		return exitFindings
	}
	prefix := "ccfg: "
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		a.printStatus("%s%s", prefix, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
		prefix = ""
	}
	return exitFailure
}

// addUsageToArgErrors appends the command's usage line to the error of validate.
func addUsageToArgErrors(validate cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if err := validate(command, args); err != nil {
			return fmt.Errorf("%w\nusage: %s", err, command.UseLine())
		}
		return nil
	}
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "ccfg",
		Short: "Explain, lint and scaffold Claude Code configuration",
		Long: `ccfg resolves a repository's Claude Code configuration the way Claude Code does,
and reports what is ignored and why.

Exit status: 0 success, 1 findings or a failed gate, 2 usage or runtime error.`,
		Example: `  ccfg explain src/api/handler.js   show what is loaded for a file
  ccfg lint                         find what Claude Code ignores, misreads or leaks
  ccfg can 'Bash(git push)'         show whether a call is allowed, and by which rule
  ccfg init                         create a working configuration`,
		Version:       readBuildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := a.initialize(); !slices.Contains(commandsWithoutDirectory, command.Name()) {
				return err
			}
			return nil
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return errors.New(sanitize.EscapeControlRunes(err.Error()) + "; see `" + command.CommandPath() + " --help`")
	})
	root.PersistentFlags().StringVarP(&a.directoryFlag, "directory", "C", ".",
		"run as if Claude Code and ccfg were started in `DIR`")
	_ = root.MarkPersistentFlagDirname("directory")
	return root
}

// addSubcommandsForArgs adds only the command that args[0] names, if any: building all commands takes 5% of a small
// lint run.
func addSubcommandsForArgs(root *cobra.Command, a *app, args []string) {
	commands := map[string]func(*app) *cobra.Command{
		"can": newCanCommand, "checks": newChecksCommand, "diff": newDiffCommand, "explain": newExplainCommand,
		"init": newInitCommand, "lint": newLintCommand, "lsp": newLSPCommand, "map": newRuleMapCommand,
		"new": newScaffoldCommand, "pre-commit": newPreCommitCommand, "review": newReviewCommand,
		"version": newVersionCommand,
	}
	if len(args) > 0 && commands[args[0]] != nil {
		root.CompletionOptions.DisableDefaultCmd = true
		root.AddCommand(commands[args[0]](a))
		return
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		root.AddCommand(commands[name](a))
	}
}

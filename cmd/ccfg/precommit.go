package main

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"ccfg/core/sanitize"
	"ccfg/internal/engine/precommit"
	"ccfg/internal/output/terminal"
)

func newPreCommitCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "pre-commit",
		Short: "Manage the git hook that lints each commit",
		Long: `Manage the git hook that lints each commit.

The hook runs "ccfg lint --staged". An existing hook keeps working, and core.hooksPath is respected.
If pre-commit, husky or lefthook manages the hooks, ccfg is added to that tool's configuration.
The exit status is 0 only if git will run the hook; otherwise ccfg prints the remaining steps and exits 2.`,
		Example: `  ccfg pre-commit install
  ccfg pre-commit uninstall`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	add := func(name, short string, run func(*app, *precommit.Hooks) error) {
		runE := func(*cobra.Command, []string) error {
			hooks, err := precommit.FindHooks(a.tree, a.gitClient(), a.localLaunch.GitRoot)
			if err != nil {
				return err
			}
			return run(a, hooks)
		}
		command.AddCommand(&cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: runE})
	}
	add("install", "Run ccfg before each commit", installPreCommitHook)
	add("uninstall", "Remove what install added", uninstallPreCommitHook)
	return command
}

func installPreCommitHook(a *app, hooks *precommit.Hooks) error {
	program, _ := os.Executable() // if this fails, the hook finds ccfg only on PATH
	result, err := hooks.Install(program)
	if err != nil {
		return err
	}
	file, previous := a.out.FormatPath(result.File), a.out.FormatPath(result.PreviousHook)
	switch {
	case result.ManualLines != "":
		a.out.PrintText(result.ManualLines, terminal.Plain)
		result.Blockers = slices.Insert(result.Blockers, 0,
			"add the lines above to "+file+" manually: "+result.ManualReason)
	case len(result.Blockers) > 0:
	case result.WasInstalled:
		a.out.PrintLine("%s already runs ccfg", file)
	default:
		a.out.PrintLine("%s now runs `ccfg lint --staged`", file)
	}
	if result.RunsPreviousHook {
		a.out.PrintLine("the previous hook is kept as %s and runs after ccfg", previous)
	} else if result.PreviousHook != "" {
		a.out.PrintLine("the previous hook is kept as %s; it is not executable, so it does not run", previous)
	}
	for _, blocker := range result.Blockers {
		a.printStatus("%s", blocker)
	}
	if len(result.Blockers) > 0 {
		return errors.New("git does not run ccfg from " + sanitize.RedactAndEscapeLine(file) + " on every commit yet")
	}
	for _, note := range result.Notes {
		a.out.PrintLine("%s", note)
	}
	return nil
}

func uninstallPreCommitHook(a *app, hooks *precommit.Hooks) error {
	changed, needManualEdit, err := hooks.Uninstall()
	for _, name := range changed {
		a.out.PrintLine("removed ccfg from %s", a.out.FormatPath(name))
	}
	for _, name := range needManualEdit {
		a.out.PrintLine("%s mentions ccfg in lines that ccfg did not add; remove them manually", a.out.FormatPath(name))
	}
	if err == nil && len(changed)+len(needManualEdit) == 0 {
		a.out.PrintLine("no hook in this repository runs ccfg")
	}
	return err
}

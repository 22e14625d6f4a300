package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"ccfg/core/claude"
	"ccfg/internal/output/terminal"
)

// version is set by the linker in a release.
var version string

func readBuildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func newVersionCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "version",
		Short: "Print ccfg's version, and the Claude Code release that it was verified against",
		Args:  cobra.NoArgs,
	}
	format := addFormatFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		if *format == "json" {
			return a.out.PrintJSON(map[string]any{
				"version": terminal.FormatVersion, "ccfg": command.Root().Version, "claude_code": claude.Release,
			})
		}
		a.out.PrintLine("ccfg %s, verified against Claude Code %s", command.Root().Version, claude.Release)
		return nil
	}
	return command
}

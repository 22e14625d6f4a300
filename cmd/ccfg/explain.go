package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/explain"
	"ccfg/internal/engine/project"
	"ccfg/internal/output/explainview"
)

func newExplainCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [FILE...]",
		Short: "Show what Claude Code loads for a file, and what it skips",
		Long: `Show what Claude Code loads at launch, what each FILE adds, and what is not loaded and why.
FILE may be a directory and need not exist. Without FILE, show only the launch.`,
		Example: `  ccfg explain src/api/handler.js
  ccfg explain -C packages/web --no-user
  ccfg explain --show skills,mcp
  ccfg explain src/api/handler.js --print`,
	}
	format, noUser := addFormatFlag(command), addNoUserFlag(command)
	sections := check.FormatList(explainview.Sections, "or")
	show := command.Flags().StringSlice("show", nil, "list these `SECTIONS` in full: "+sections)
	printText := command.Flags().Bool("print", false, "print the instructions as sent to Claude, secrets redacted")
	all := command.Flags().Bool("all", false, "list every section in full")
	registerCompletions(command, "show", explainview.Sections...)
	command.RunE = func(_ *cobra.Command, args []string) error {
		for _, section := range *show {
			if !slices.Contains(explainview.Sections, section) {
				return fmt.Errorf("invalid argument %q for --show: expected %s", section, sections)
			}
		}
		if slices.ContainsFunc(args, func(name string) bool { return len(name) > vfs.MaxPathLength }) {
			return fmt.Errorf("FILE is longer than %s", check.FormatCount(vfs.MaxPathLength, "byte"))
		}
		if *all {
			*show = explainview.Sections
		}
		names := sliceutil.Map(args, a.resolvePathArgument)
		for i, arg := range args {
			if arg != "" && os.IsPathSeparator(arg[len(arg)-1]) {
				names[i] += "/"
			}
		}
		explanation := explain.New(project.Resolve(a.selectLocalOrCleanLaunch(*noUser)), names)
		switch {
		case *format == "json":
			return explainview.WriteJSON(a.out, explanation, *printText)
		case *printText:
			explainview.WriteInstructions(a.out, explanation)
		default:
			explainview.WriteText(a.out, explanation, *show)
		}
		return nil
	}
	return command
}

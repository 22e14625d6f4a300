package main

import (
	"github.com/spf13/cobra"

	"ccfg/internal/engine/lint"
	"ccfg/internal/output/report"
	"ccfg/internal/output/terminal"
)

func newChecksCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "checks [ID]",
		Short:   "List the lint checks, or describe one",
		Example: "  ccfg checks\n  ccfg checks broken-import",
		Args:    addUsageToArgErrors(cobra.MaximumNArgs(1)),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return lint.CheckIDs(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	format := addFormatFlag(command, "markdown")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		topics := lint.ListCheckTopics()
		if len(args) == 1 {
			if topics, err = lint.FindTopicForCheck(args[0]); err != nil {
				return err
			}
		}
		switch {
		case *format == "json":
			return report.WriteChecksJSON(a.out, topics)
		case len(args) == 1:
			a.out.PrintLine("%s\n", terminal.Bold.Apply(args[0]))
			a.out.PrintText(report.FormatCheckPage(topics[0].Checks[0]), terminal.Plain)
		case *format == "markdown":
			a.out.PrintText(report.FormatChecksReference(topics), terminal.Plain)
		default:
			report.WriteCheckList(a.out, topics)
		}
		return nil
	}
	return command
}

package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccfg/internal/engine/can"
	"ccfg/internal/engine/project"
	"ccfg/internal/output/canview"
	"ccfg/settings"
	"ccfg/settings/permissions"
)

func newCanCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "can CALL",
		Short: "Show whether a tool call is allowed, by which rule, and which hooks run",
		Long: `Show whether Claude Code allows a tool call, asks for approval or denies it. CALL is a tool name, with a
command, path, URL or name in parentheses. Nothing is executed. A decision that depends on run-time state
is marked "(uncertain)" and lists what it depends on.`,
		Example: `  ccfg can 'Bash(git push origin main)'
  ccfg can mcp__db__query --mode dontAsk
  ccfg can Agent --input '{"model": "opus"}'
  ccfg can --expect deny 'Read(.env)'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("expected one quoted CALL, for example: ccfg can 'Bash(git push)'")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	format, noUser := addFormatFlag(command), addNoUserFlag(command)
	input := command.Flags().String("input", "", "tool input as a `JSON` object, instead of parentheses")
	mode := addChoiceFlag(command, "mode", "", "permission mode (overrides the settings)", settings.Modes...)
	expect := addChoiceFlag(command, "expect", "", "exit 1 if the decision differs or is uncertain",
		"allow", "ask", "deny")
	command.RunE = func(_ *cobra.Command, args []string) error {
		launch := a.selectLocalOrCleanLaunch(*noUser)
		call, err := can.ParseCall(launch, args[0])
		if command.Flags().Changed("input") {
			call, err = can.ParseCallFromJSON(launch, args[0], *input)
		}
		if err != nil {
			return err
		}
		answer := can.Decide(project.ResolveForToolCall(launch, call.Tool == "Skill"), call, *mode)
		if *format == "json" {
			err = a.out.PrintJSON(canview.NewJSONAnswer(answer))
		} else {
			canview.WriteText(a.out, answer)
		}
		if err != nil || *expect == "" || answer.IsCertainDecision(permissions.Effect(*expect)) {
			return err
		}
		a.printStatus("ccfg: expected %s, got %s", *expect, can.FormatOutcome(answer.Outcome))
		return errFindings
	}
	return command
}

package main

import (
	"path"

	"github.com/spf13/cobra"

	"ccfg/internal/engine/scaffold"
	"ccfg/internal/output/terminal"
)

// planFunc plans the file changes of a command from its arguments.
type planFunc func(args []string) (*scaffold.Result, error)

// setScaffoldRunFunc makes command apply and report the result of plan. It adds --dry-run and --format.
func setScaffoldRunFunc(a *app, command *cobra.Command, plan planFunc) *cobra.Command {
	format := addFormatFlag(command)
	dryRun := command.Flags().Bool("dry-run", false, "print the changes as a diff, without applying them")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if !*dryRun {
			root := a.localLaunch.Root()
			if user, _ := command.Flags().GetBool("user"); user { // init has no such flag
				root = path.Dir(a.localLaunch.ConfigDir())
			}
			unlock, err := a.lockForWriting(root)
			if err != nil {
				return err
			}
			defer unlock()
		}
		result, err := plan(args)
		if err != nil {
			return err
		}
		diff := ""
		if *dryRun {
			diff = result.Diff()
		} else if err := result.Apply(); err != nil {
			return err
		}
		if *format == "json" {
			return a.out.PrintJSON(newScaffoldJSON(a.out, result, *dryRun, diff))
		}
		a.out.PrintDiff(diff)
		printScaffoldSteps(a.out, result, *dryRun)
		return nil
	}
	return command
}

func printScaffoldSteps(out *terminal.Printer, result *scaffold.Result, dryRun bool) {
	var rows []terminal.Row
	for _, step := range result.Steps {
		style, dryRunLabel := terminal.Faint, "would keep"
		switch step.Action {
		case scaffold.Created:
			style, dryRunLabel = terminal.Green, "would create"
		case scaffold.Changed:
			style, dryRunLabel = terminal.Yellow, "would change"
		case scaffold.Skipped:
			dryRunLabel = "would skip"
		}
		action := style.Apply(string(step.Action))
		if dryRun {
			action.Text = dryRunLabel
		}
		rows = append(rows, terminal.Row{action, {Text: out.FormatPath(step.Path)}, terminal.Faint.Apply(step.Note)})
	}
	out.PrintTable(rows)
	for _, note := range result.Notes {
		out.PrintLine("%s", note)
	}
}

func newScaffoldJSON(out *terminal.Printer, result *scaffold.Result, dryRun bool, diff string) any {
	type file struct {
		Path   string          `json:"path"`
		Action scaffold.Action `json:"action"`
		Note   string          `json:"note,omitempty"`
	}
	var files []file
	for _, step := range result.Steps {
		files = append(files, file{out.FormatPath(step.Path), step.Action, step.Note})
	}
	return struct {
		Version int      `json:"version"`
		DryRun  bool     `json:"dry_run"`
		Files   []file   `json:"files"`
		Notes   []string `json:"notes"`
		Matches *int     `json:"matches,omitempty"`
		Diff    string   `json:"diff,omitempty"`
	}{terminal.FormatVersion, dryRun, files, append([]string{}, result.Notes...), result.Matches, diff}
}

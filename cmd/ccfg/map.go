package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/rulemap"
	"ccfg/internal/output/mappage"
	"ccfg/internal/output/mapview"
	"ccfg/internal/output/terminal"
	"ccfg/memory"
	"ccfg/settings"
)

func newRuleMapCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "map [RULE]",
		Short: "Show which instructions apply to which files, and their size",
		Long: `Show what is loaded at launch, and which rules and nested instructions each file loads.
With RULE, a path or a name, list the files to which it applies.`,
		Example: "  ccfg map\n  ccfg map .claude/rules/api.md\n  ccfg map --format html > map.html",
		Args:    addUsageToArgErrors(cobra.MaximumNArgs(1)),
	}
	format, noUser := addFormatFlag(command, "html"), addNoUserFlag(command)
	all := command.Flags().Bool("all", false, "show every row")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 1 && *format == "html" {
			return fmt.Errorf("--format html does not accept RULE; omit %q and select it on the page", args[0])
		}
		launch := a.selectLocalOrCleanLaunch(*noUser)
		repo, err := a.gitClient().ListFiles(launch.Files, launch.Root())
		if err != nil {
			return err
		}
		m := rulemap.New(repo, launch.Dir, memory.Resolve(launch, settings.Load(launch)))
		switch {
		case len(args) == 1:
			return a.printFilesCoveredByRule(m, args[0], *format)
		case *format == "json":
			return mapview.WriteJSON(a.out, m)
		case *format == "html":
			return mappage.WriteHTML(a.out, m, a.out.Paths)
		}
		mapview.WriteText(a.out, m, *all)
		return nil
	}
	return command
}

func (a *app) printFilesCoveredByRule(m *rulemap.Map, rule, format string) error {
	coverage, err := m.FindInstructionCoverage(a.resolvePathArgument(rule), rule)
	if err != nil {
		return err
	}
	rulePath, names := a.out.FormatPath(coverage.Path), sliceutil.Map(coverage.Files, a.out.FormatPath)
	if format == "json" {
		return a.out.PrintJSON(map[string]any{
			"version": terminal.FormatVersion, "rule": rulePath, "at_launch": coverage.AtLaunch, "files": names,
		})
	}
	for _, name := range names {
		a.out.PrintLine("%s", name)
	}
	verb := "applies to"
	if coverage.AtLaunch {
		verb = "is loaded at launch, so it applies to all"
	}
	a.printStatus("%s %s %s.", rulePath, verb, check.FormatCount(len(names), "file"))
	return nil
}

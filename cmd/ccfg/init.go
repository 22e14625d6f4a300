package main

import (
	"cmp"
	"errors"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccfg/internal/engine/scaffold"
	"ccfg/templates"
)

func newInitCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "init",
		Short: "Create the missing files of a working configuration",
		Long: `Create a CLAUDE.md with the repository's commands, path-scoped rules, a /review command, a read-only
changelog skill, least-privilege settings and .gitignore entries.
Existing files are never overwritten; a second run adds only what is missing.`,
		Example: `  ccfg init --dry-run
  ccfg init --preset research
  ccfg init --preset ci-review --install-from ./tools/ccfg`,
		Args: cobra.NoArgs,
	}
	var options scaffold.InitOptions
	command.Flags().StringSliceVar(&options.Presets, "preset", nil,
		"add the preset `NAME`: research, ci-review, or a custom preset")
	command.Flags().StringVar(&options.InstallFrom, "install-from", "",
		"`SOURCE` from which the ci-review workflow installs ccfg: "+templates.InstallForms)
	registerCompletions(command, "preset", "research", templates.CIReviewPreset)
	return setScaffoldRunFunc(a, command, func([]string) (*scaffold.Result, error) {
		if options.InstallFrom != "" && !slices.Contains(options.Presets, templates.CIReviewPreset) {
			return nil, errors.New("--install-from requires --preset " + templates.CIReviewPreset)
		}
		build, _ := debug.ReadBuildInfo()
		options.InstallFrom = cmp.Or(options.InstallFrom, findGoInstallTarget(build))
		return scaffold.PlanInit(a.localLaunch, options)
	})
}

// findGoInstallTarget returns the "package@version" from which `go install` can rebuild this program, or "".
func findGoInstallTarget(build *debug.BuildInfo) string {
	if build == nil {
		return ""
	}
	host, _, _ := strings.Cut(build.Path, "/")
	version := build.Main.Version
	if strings.Contains(host, ".") && strings.HasPrefix(version, "v") && !strings.HasSuffix(version, "+dirty") {
		return build.Path + "@" + version
	}
	return ""
}

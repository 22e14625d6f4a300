package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccfg/core/vfs"
	"ccfg/internal/lsp"
)

func newLSPCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server: findings, fixes, hover and completion",
		Long: `Run a Language Server Protocol server on stdin and stdout. See docs/editors.md for editor setup.
It reports the findings of ccfg lint as you type, for the repositories that are open in the editor.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			// The optimizations of a.disk are unsafe in a long-running process.
			options := lsp.Options{Disk: vfs.Disk{}, Git: a.gitClient(), Version: readBuildVersion(), Log: a.stderr}
			err := lsp.Serve(a.stdin, a.stdout, options)
			if errors.Is(err, lsp.ErrNoShutdown) {
				return errFindings // the protocol requires exit status 1
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "accepted for compatibility; stdio is the only transport")
	command.Flags().Int("clientProcessId", 0, "accepted for compatibility; the server exits when stdin closes")
	return command
}

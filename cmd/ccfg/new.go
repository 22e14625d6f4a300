package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ccfg/internal/engine/scaffold"
)

func newScaffoldCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "new KIND NAME",
		Short: "Create a command, skill, rule, subagent, hook or MCP server",
		Long: `Create a command, skill, rule, subagent (KIND agent), hook or MCP server (KIND mcp).
The result is linted before it is written. Existing files are never overwritten.`,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true}, // report an unknown KIND, not its flags
		Example: `  ccfg new skill release-notes -d 'Draft the notes for a release' --fork
  ccfg new rule api --paths 'src/api/**' -d 'Validate input at the edge.'
  ccfg new hook block-destructive
  ccfg new mcp docs --env DOCS_TOKEN -- ./tools/docs-server`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown KIND %q; expected command, skill, rule, agent, hook or mcp", args[0])
			}
			return command.Help()
		},
	}
	command.AddCommand(
		newScaffoldDefinitionCommand(a, scaffold.Command, "Create a slash command",
			`fix-issue -d 'Fix a GitHub issue' --argument-hint '[number]' --manual`),
		newScaffoldDefinitionCommand(a, scaffold.Skill, "Create a skill",
			`audit -d 'Audit the dependencies' --fork --agent Explore`),
		newScaffoldDefinitionCommand(a, scaffold.Rule, "Create a rule, and count the files that it matches",
			`api --paths 'src/api/**' -d 'Validate input at the edge.'`),
		newScaffoldDefinitionCommand(a, scaffold.Agent, "Create a subagent, read-only unless --tools is set",
			`tester -d 'Runs the tests' --tools Read,Bash`),
		newScaffoldHookCommand(a),
		newScaffoldMCPServerCommand(a),
	)
	return command
}

// addNameArgument makes command store its first argument and its --user flag in target.
func addNameArgument(command *cobra.Command, target *scaffold.Target, allowsExtraArgs bool) {
	command.Flags().BoolVar(&target.User, "user", false, "create it in the user configuration, for every project")
	command.Args = func(command *cobra.Command, args []string) error {
		if len(args) == 0 || command.ArgsLenAtDash() == 0 && allowsExtraArgs || len(args) > 1 && !allowsExtraArgs {
			return errors.New("expected one NAME; see `" + command.CommandPath() + " --help`")
		}
		target.Name = args[0]
		return nil
	}
}

func newScaffoldDefinitionCommand(a *app, kind, shortHelp, example string) *cobra.Command {
	command := &cobra.Command{Use: kind + " NAME", Short: shortHelp, Example: "  ccfg new " + kind + " " + example}
	definition, flags := scaffold.Definition{Kind: kind}, command.Flags()
	addNameArgument(command, &definition.Target, false)
	flags.StringVarP(&definition.Description, "description", "d", "", "`TEXT` of the description and the body")
	if kind == scaffold.Skill || kind == scaffold.Rule {
		flags.StringArrayVar(&definition.Paths, "paths", nil, "load it only for files that match `GLOBS`")
	}
	if kind == scaffold.Skill || kind == scaffold.Command {
		flags.BoolVar(&definition.Fork, "fork", false, "run it in a subagent, outside the main conversation")
		flags.StringVar(&definition.Agent, "agent", "", "run it in the subagent `NAME`, with only its tools")
		flags.BoolVar(&definition.Manual, "manual", false, "let only the user invoke it, not Claude")
		flags.StringVar(&definition.ArgumentHint, "argument-hint", "", "`TEXT` shown after its name in the menu")
		flags.StringArrayVar(&definition.AllowedTools, "allowed-tools", nil, "`RULES` to allow while it runs")
	}
	if kind == scaffold.Agent {
		flags.StringArrayVar(&definition.Tools, "tools", nil, "`TOOLS` that it may use (default Read, Grep, Glob)")
	}
	if kind != scaffold.Rule {
		flags.StringArrayVar(&definition.DisallowedTools, "disallowed-tools", nil, "`TOOLS` that it may not use")
		flags.StringVar(&definition.Model, "model", "", "`MODEL` to run it with")
	}
	return setScaffoldRunFunc(a, command, func([]string) (*scaffold.Result, error) {
		return scaffold.PlanDefinition(a.localLaunch, definition)
	})
}

func newScaffoldHookCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "hook NAME",
		Short: "Create a hook script that fails closed, and register it",
		Long: `Create a hook script that fails closed, and register it.
Select a template with --template, or by using its name as NAME:

  block-destructive   blocks recursive deletes, force pushes, hard resets and similar commands
  protect-paths       blocks Write and Edit on --paths
  lint-config         runs ccfg after Claude edits configuration, and returns the findings to Claude
  custom              parses the tool call; add your own checks`,
		Example: `  ccfg new hook block-destructive
  ccfg new hook keep-migrations --template protect-paths --paths 'db/migrations,*.lock'`,
	}
	var hook scaffold.Hook
	addNameArgument(command, &hook.Target, false)
	flags := command.Flags()
	flags.StringVar(&hook.Template, "template", "", "`NAME` of the template")
	flags.StringArrayVar(&hook.Paths, "paths", nil, "`GLOBS` to protect")
	flags.StringVar(&hook.Event, "event", "", "hook `EVENT` (default from the template)")
	flags.StringVar(&hook.Matcher, "matcher", "", "`TOOLS` to match (default from the template)")
	return setScaffoldRunFunc(a, command, func([]string) (*scaffold.Result, error) {
		return scaffold.PlanHook(a.localLaunch, a.gitClient(), hook)
	})
}

func newScaffoldMCPServerCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp NAME [-- COMMAND [ARG...]]",
		Short: "Add an MCP server, with ${VAR} instead of each secret",
		Example: `  ccfg new mcp docs --env DOCS_TOKEN -- ./tools/docs-server --stdio
  ccfg new mcp tracker --url http://localhost:8080/mcp --header 'Authorization: Bearer ${TRACKER_TOKEN}'`,
	}
	var server scaffold.Server
	addNameArgument(command, &server.Target, true)
	command.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		if len(command.Flags().Args()) > 1 { // the flag follows the server's command, so it belongs to that
			return errors.New("put -- before the server's command, as in `ccfg new mcp NAME -- npx -y PACKAGE`")
		}
		return command.Parent().FlagErrorFunc()(command, err)
	})
	flags := command.Flags()
	flags.StringSliceVar(&server.Env, "env", nil, "pass the environment variable `VAR` to the command")
	flags.StringVar(&server.URL, "url", "", "`URL` of a remote server")
	flags.StringArrayVar(&server.Headers, "header", nil, "`HEADER` to send; use ${VAR} for secrets")
	transport := addChoiceFlag(command, "transport", "http", "transport for --url", "http", "sse", "ws")
	return setScaffoldRunFunc(a, command, func(args []string) (*scaffold.Result, error) {
		server.Command, server.Transport = args[1:], *transport
		return scaffold.PlanServer(a.localLaunch, server)
	})
}

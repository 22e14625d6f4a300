package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccfg/core/check"
)

// choiceValue is a flag value that must be one of allowed.
type choiceValue struct {
	value   string
	allowed []string
}

func (c *choiceValue) String() string { return c.value }
func (c *choiceValue) Type() string   { return "string" }

func (c *choiceValue) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("expected " + check.FormatList(c.allowed, "or"))
	}
	c.value = value
	return nil
}

// addChoiceFlag adds a flag that accepts only the allowed values.
func addChoiceFlag(command *cobra.Command, name, defaultValue, usage string, allowed ...string) *string {
	flag := &choiceValue{defaultValue, allowed}
	command.Flags().Var(flag, name, usage+": "+strings.Join(allowed, ", "))
	registerCompletions(command, name, allowed...)
	return &flag.value
}

func registerCompletions(command *cobra.Command, flagName string, values ...string) {
	_ = command.RegisterFlagCompletionFunc(flagName, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// addFormatFlag adds --format, which accepts text, json and extraFormats.
func addFormatFlag(command *cobra.Command, extraFormats ...string) *string {
	formats := append([]string{"text", "json"}, extraFormats...)
	return addChoiceFlag(command, "format", "text", "output format", formats...)
}

func addNoUserFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("no-user", false, "assume a clean checkout: no user, managed or untracked local files")
}

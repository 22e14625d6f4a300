package canview

import (
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/can"
	"ccfg/internal/output/terminal"
	"ccfg/settings/permissions"
)

type jsonOutcome struct {
	Decision permissions.Effect `json:"decision"`
	Certain  bool               `json:"certain"`
	Rule     *jsonRule          `json:"rule,omitempty"`
	Reason   string             `json:"reason,omitempty"`
	Depends  []string           `json:"depends"`
}

type jsonRule struct {
	Text string `json:"text"`
	*terminal.Location
}

type jsonSubcommand struct {
	Command string `json:"command"`
	jsonOutcome
}

type jsonHook struct {
	Event   string `json:"event"`
	Type    string `json:"type"`
	Command string `json:"command"`
	*terminal.Location
}

type jsonSkipped struct {
	Path   string `json:"path"`
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason"`
}

type jsonAnswer struct {
	Version int    `json:"version"`
	Tool    string `json:"tool"`
	Mode    string `json:"mode"`
	jsonOutcome
	Subcommands []jsonSubcommand `json:"parts"`
	Hooks       []jsonHook       `json:"hooks"`
	Skipped     []jsonSkipped    `json:"skipped"`
}

func newJSONOutcome(outcome permissions.Outcome) jsonOutcome {
	result := jsonOutcome{
		Decision: outcome.Effect, Reason: secret.Redact(outcome.Reason),
		Certain: len(outcome.Uncertainties) == 0, Depends: sliceutil.Map(outcome.Uncertainties, secret.Redact),
	}
	if outcome.Rule != nil {
		result.Rule = &jsonRule{secret.Redact(outcome.Rule.Text), terminal.NewLocation(outcome.Rule.At)}
	}
	return result
}

// NewJSONAnswer returns answer as a value to encode as JSON, with its secrets redacted.
func NewJSONAnswer(answer can.Answer) any {
	result := jsonAnswer{
		terminal.FormatVersion, answer.Call.Tool, answer.Mode, newJSONOutcome(answer.Outcome),
		[]jsonSubcommand{}, []jsonHook{}, []jsonSkipped{},
	}
	var redactor secret.Redactor
	commandLine := wrapCommandLineAsSourceFile(answer)
	for _, part := range answer.Parts {
		command := redactor.Redact(part.Text, commandLine)
		result.Subcommands = append(result.Subcommands, jsonSubcommand{command, newJSONOutcome(part.Outcome)})
	}
	for _, hook := range answer.Hooks {
		command := redactor.Redact(hook.Command, hook.At.File)
		result.Hooks = append(result.Hooks, jsonHook{hook.Event, hook.Type, command, terminal.NewLocation(hook.At)})
	}
	for _, s := range answer.Skipped {
		result.Skipped = append(result.Skipped, jsonSkipped{s.Path, s.Name, redactor.Redact(s.Reason, s.Cause.File)})
	}
	return result
}

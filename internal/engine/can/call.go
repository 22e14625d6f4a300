// Package can decides whether a tool call is allowed, by which rule, and which hooks run for it.
//
// ParseCall parses the call. Decide adds hooks and uncertainties to the decision of permissions.Policy.
package can

import (
	"errors"
	"fmt"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/settings/permissions"
)

// ParseCall parses a call in the syntax of a permission rule: Bash(git push), Read(.env), or only a tool name.
// The text in parentheses is one literal command, path, URL or name, not a pattern.
func ParseCall(launch *claude.Launch, toolCallText string) (permissions.Call, error) {
	name, rest, hasSubject := strings.Cut(strings.TrimSpace(toolCallText), "(")
	tool, err := resolveToolName(launch, name)
	if err != nil || !hasSubject {
		return permissions.Call{Tool: tool}, err
	}
	subject, isClosed := strings.CutSuffix(rest, ")")
	switch {
	case !isClosed:
		return permissions.Call{}, errors.New(quoteText(toolCallText) + ` does not end with ")"`)
	case permissions.PrimaryArgumentField(tool) == "":
		return permissions.Call{}, errors.New(tool + " has no argument in parentheses; pass its input with --input")
	case tool == "WebFetch" && !strings.Contains(subject, "://"):
		subject = "https://" + strings.TrimPrefix(subject, "domain:")
	case tool == "Skill":
		subject, _, _ = strings.Cut(subject, " ")
	}
	return permissions.NewCall(tool, subject), nil
}

// ParseCallFromJSON parses a call from a tool name and the JSON object that is the tool's input.
func ParseCallFromJSON(launch *claude.Launch, toolName, inputJSON string) (permissions.Call, error) {
	tool, err := resolveToolName(launch, toolName)
	if err != nil {
		return permissions.Call{}, err
	}
	value, syntaxErr := document.ParseJSON(source.NewFile("", []byte(inputJSON)).FullSpan())
	if syntaxErr != nil {
		return permissions.Call{}, fmt.Errorf("--input is not valid JSON: %w", syntaxErr)
	}
	if !value.Is(document.Object) {
		return permissions.Call{}, fmt.Errorf("--input must be an object, not %s", value.Type())
	}
	return permissions.Call{Tool: tool, Input: value}, nil
}

// resolveToolName returns the canonical form of name. An unknown name is accepted unless it is malformed or misspelled.
func resolveToolName(launch *claude.Launch, name string) (string, error) {
	if !launch.IsKnownTool(name) {
		if suggestion, found := launch.SuggestTool(name); found {
			return "", fmt.Errorf("unknown tool %s; did you mean %s?", quoteText(name), quoteText(suggestion))
		}
	}
	help := "write a call such as 'Bash(git push)' or 'Read(.env)'"
	if strings.Contains(strings.TrimSpace(name), " ") {
		help = "for a shell command, write " + quoteText("Bash("+name+")")
	} else if name != "" && claude.NormalizeServerName(name) == name {
		return claude.CanonicalToolName(name), nil
	}
	return "", errors.New("invalid tool name " + quoteText(name) + "; " + help)
}

// AbbreviateText redacts a command or rule and truncates it for a one-line message.
func AbbreviateText(text string) string { return sanitize.Shorten(secret.Redact(text), 200) }

func quoteText(text string) string { return check.Quote(AbbreviateText(text)) }

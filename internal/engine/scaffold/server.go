package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

const serversKey = "mcpServers"

// Server is an MCP server to add: a Command with its arguments, or a URL.
type Server struct {
	Target
	Command        []string
	URL, Transport string
	// Each of Env is VAR or KEY=${VAR}, and each of Headers is "Name: text with ${VAR}".
	Env, Headers []string
}

// PlanServer plans a server's entry in .mcp.json, or in the user's ~/.claude.json.
func PlanServer(launch *claude.Launch, server Server) (*Result, error) {
	p, err := newPlanner(launch, server.User)
	if err != nil {
		return nil, err
	}
	if server.Name == "" || claude.NormalizeServerName(server.Name) != server.Name {
		return nil, fmt.Errorf(`the name %s would be altered in tool names; use letters, digits, "-" and "_"`,
			check.Quote(server.Name))
	}
	entry, err := server.formatMCPConfigEntry()
	if err != nil {
		return nil, err
	}
	name := cmp.Or(p.launch.UserStatePath(), path.Join(p.root, ".mcp.json"))
	if err := p.validateMCPConfigFile(name, server.Name); err != nil {
		return nil, err
	}
	err = p.editFile(name, "the server "+check.Quote(server.Name), func(file *source.File) (string, error) {
		return document.AddJSONMember(file, entry, serversKey, server.Name)
	})
	if err == nil && server.User && !p.tree.Exists(name) { // Claude Code keeps account details there too
		err = p.MakePrivate(name)
	}
	if err != nil {
		return nil, err
	}
	if variables := listRequiredEnvVariables(entry); len(variables) > 0 {
		p.addNote("Export " + check.FormatList(variables, "and") + " before you start Claude Code.")
	}
	return &p.Result, p.lintPlannedChanges()
}

// validateMCPConfigFile rejects a server name that is in use. It also rejects a file with servers under the wrong key,
// because adding the right key would hide that error from lint.
func (p *planner) validateMCPConfigFile(name, server string) error {
	file, err := p.tree.Read(name)
	if err != nil {
		return nil // editFile reports the error
	}
	root, _ := document.ParseJSON(file.FullSpan())
	if root.Get(serversKey, server) != nil {
		return p.newNameConflictError(server, name)
	}
	for member := range root.EffectiveMembers() {
		if root.Get(serversKey) == nil && member.Value.Is(document.Object) && !p.isForUser() {
			return p.newInvalidFileError(name,
				"it has "+check.Quote(member.Key)+" and no "+check.Quote(serversKey)+"; see `ccfg lint`")
		}
	}
	return nil
}

// formatMCPConfigEntry returns the server as JSON.
func (s Server) formatMCPConfigEntry() (entry string, err error) {
	switch {
	case (s.URL == "") == (len(s.Command) == 0):
		return "", errors.New("pass either --url URL, or the server's command after --")
	case s.URL == "" && (len(s.Headers) > 0 || s.Transport != "http"):
		return "", errors.New("--header and --transport require --url")
	case s.URL != "" && len(s.Env) > 0:
		return "", errors.New("--env does not apply to a server with --url; " +
			"use --header 'Authorization: Bearer ${VAR}'")
	case s.URL != "":
		entry, err = formatFlagsAsJSONMember("headers", s.Headers, parseHeaderFlag)
		entry = `{"type":` + document.QuoteJSON(s.Transport) + `,"url":` + document.QuoteJSON(s.URL) + entry + "}"
	default:
		args := strings.Join(sliceutil.Map(s.Command[1:], document.QuoteJSON), ",")
		entry, err = formatFlagsAsJSONMember("env", s.Env, parseEnvFlag)
		entry = `{"command":` + document.QuoteJSON(s.Command[0]) + `,"args":[` + args + "]" + entry + "}"
	}
	return entry, cmp.Or(err, checkNoSecrets(entry))
}

// formatFlagsAsJSONMember returns a comma and the JSON member key with the parsed flags, or "" if flags is empty.
func formatFlagsAsJSONMember(key string, flags []string, parse func(string) (string, string, error)) (string, error) {
	var members []string
	for _, flag := range flags {
		name, value, err := parse(flag)
		if err != nil {
			return "", err
		}
		members = append(members, document.QuoteJSON(name)+":"+document.QuoteJSON(value))
	}
	if members == nil {
		return "", nil
	}
	return `,"` + key + `":{` + strings.Join(sliceutil.Distinct(members), ",") + "}", nil
}

// parseEnvFlag and parseHeaderFlag never quote a rejected flag, because it may be a secret.
func parseEnvFlag(flag string) (name, value string, err error) {
	name, value, renamed := strings.Cut(flag, "=")
	if !renamed {
		value = "${" + name + "}"
	}
	variables := listRequiredEnvVariables(value)
	isReference := len(variables) == 1 && value == "${"+variables[0]+"}"
	if !isReference || !isVariableName(name) || secret.FindInValue("token", name) != nil {
		err = errors.New("--env takes the name of a variable, never its value: --env VAR, or --env 'KEY=${VAR}'")
	}
	return name, value, err
}

func parseHeaderFlag(flag string) (name, value string, err error) {
	name, value, _ = strings.Cut(flag, ":")
	if !hasOnlySafeChars(name) || len(listRequiredEnvVariables(value)) == 0 {
		err = errors.New("--header takes a variable, never its value; " +
			"in single quotes: --header 'Authorization: Bearer ${VAR}'")
	}
	return name, strings.TrimSpace(value), err
}

func isVariableName(name string) bool {
	return hasOnlySafeChars(name) && !strings.ContainsAny(name, "-./") && !strings.ContainsAny(name[:1], "0123456789")
}

// listRequiredEnvVariables lists each ${VAR} that has no default.
func listRequiredEnvVariables(text string) (names []string) {
	for _, segment := range strings.Split(text, "${")[1:] {
		if name, _, closed := strings.Cut(segment, "}"); closed && isVariableName(name) {
			names = append(names, name)
		}
	}
	return sliceutil.Distinct(names)
}

// checkNoSecrets is stricter than lint: it also rejects a weak password.
func checkNoSecrets(entry string) error {
	if !secret.MayContainSecret(entry) {
		return nil
	}
	kind := "a possible secret"
	if matches := secret.FindInValue("", entry); matches != nil {
		kind = matches[0].Kind
	}
	return fmt.Errorf("that would write %s to a file; export it, and use '${VAR}' instead, in single quotes", kind)
}

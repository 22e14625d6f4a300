package mcpconfig

import (
	"slices"
	"strings"
	"sync"

	"ccfg/core/document"
	"ccfg/core/schema"
)

// The names that Claude Code looks for.
const (
	fileName    = ".mcp.json"
	managedName = "managed-mcp.json"
	wrapperKey  = "mcpServers"
	denyKey     = "deniedMcpServers"
	allowKey    = "allowedMcpServers"
	rejectKey   = "disabledMcpjsonServers"
	// toggleKey is what /mcp writes to ~/.claude.json. It is not a settings key.
	toggleKey = "disabledMcpServers"

	stdio = "stdio"
)

var transportTypes = []string{stdio, "http", "streamable-http", "sse", "ws"}

// translateOtherClientType returns Claude Code's name for another client's transport type, or "".
func translateOtherClientType(transport string) string {
	switch strings.ToLower(transport) {
	case "local", "command":
		return stdio
	case "https", "remote", "url", "streamable", "http-stream", "httpstream":
		return "http"
	case "websocket", "wss":
		return "ws"
	}
	return ""
}

// translateOtherClientKey returns Claude Code's name for another client's key, or "".
func translateOtherClientKey(key string) string {
	switch key {
	case "transport", "transportType":
		return "type"
	case "serverUrl", "httpUrl", "baseUrl", "endpoint", "uri":
		return "url"
	case "cmd":
		return "command"
	case "arguments":
		return "args"
	case "environment":
		return "env"
	case "http_headers":
		return "headers"
	}
	return ""
}

// entrySchemas maps each transport to the schema of a server entry.
var entrySchemas = sync.OnceValue(func() map[string]*schema.Schema {
	nonEmpty := &schema.Schema{
		Kind: document.String, Description: "a non-empty string",
		Accepts: func(v *document.Value) bool { return v.Text != "" },
	}
	https := &schema.Schema{
		Kind: document.String, Description: "an https URL",
		Accepts: func(v *document.Value) bool { return strings.HasPrefix(v.Text, "https://") },
	}
	tool := schema.ObjectOf(schema.Field{Name: "name", Schema: schema.String, Traits: schema.Required})
	oauth := schema.ObjectOf(
		schema.Field{Name: "clientId", Schema: schema.String},
		schema.Field{Name: "callbackPort", Schema: schema.PositiveInteger},
		schema.Field{Name: "scopes", Schema: nonEmpty},
		schema.Field{Name: "authServerMetadataUrl", Schema: https})
	common := []schema.Field{
		{Name: "type", Summary: "The transport; the default is stdio"},
		schema.NewField("timeout", schema.PositiveInteger, "Timeout of a tool call, in milliseconds"),
		schema.NewField("alwaysLoad", schema.Bool, "Load its tools into the context at launch, without a search"),
	}
	local := []schema.Field{
		{Name: "command", Schema: nonEmpty, Traits: schema.Required, Summary: "The program to run, without a shell"},
		schema.NewField("args", schema.Strings, "Arguments for the program"),
		schema.NewField("env", schema.StringMap, "Environment variables for the program"),
	}
	remote := []schema.Field{
		{Name: "url", Schema: schema.String, Traits: schema.Required, Summary: "A remote server's URL; requires type"},
		schema.NewField("headers", schema.StringMap, "Headers of each request to a remote server"),
		schema.NewField("headersHelper", schema.String, "A shell command that prints more headers, as JSON"),
	}
	web := schema.ObjectOf(slices.Concat(common, remote, []schema.Field{
		schema.NewField("oauth", oauth, "How to sign in to an http or sse server"),
		{Name: "tools", Schema: schema.ListOf(tool)},
		{Name: "toolPermissions", Schema: schema.Object},
	})...)
	return map[string]*schema.Schema{
		stdio:  schema.ObjectOf(slices.Concat(common, local)...),
		"ws":   schema.ObjectOf(slices.Concat(common, remote)...),
		"http": web,
		"sse":  web,
	}
})

// CompletionSchema returns the schema that editors use to complete a file of servers.
func CompletionSchema() *schema.Schema {
	server := schema.Union(entrySchemas()[stdio], entrySchemas()["http"])
	servers := schema.MapOf(server.WithField("type", schema.OneOf(transportTypes...)))
	return schema.ObjectOf(schema.NewField(wrapperKey, servers, "The MCP servers, by name"))
}

var reservedNames = []string{
	"workspace", "computer-use", "claude-in-chrome", "Claude Preview", "Claude Browser", "__proto__",
}

// isWithheldCredentialVar reports whether Claude Code expands variable to "", to keep a credential from a server.
// The list for remote servers contains the observed names; Claude Code's own is longer.
func isWithheldCredentialVar(variable, transport string) bool {
	switch strings.ToUpper(variable) {
	case "CLAUDE_CODE_OAUTH_TOKEN", "MCP_CLIENT_SECRET":
		return true
	case "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_CUSTOM_HEADERS",
		"HTTPS_PROXY", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
		"GOOGLE_APPLICATION_CREDENTIALS", "AZURE_CLIENT_SECRET",
		"NPM_TOKEN", "NODE_AUTH_TOKEN", "CARGO_REGISTRY_TOKEN", "PYPI_TOKEN", "TWINE_PASSWORD", "UV_PUBLISH_TOKEN",
		"GEM_HOST_API_KEY", "VAULT_TOKEN", "CONSUL_HTTP_TOKEN", "NOMAD_TOKEN", "SONAR_TOKEN",
		"OTEL_EXPORTER_OTLP_HEADERS", "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN":
		return transport != stdio
	}
	return false
}

// isPluginVariable reports whether Claude Code sets variable, which it does only for the servers of plugins.
func isPluginVariable(variable string) bool {
	return variable == "CLAUDE_PLUGIN_ROOT" || variable == "CLAUDE_PLUGIN_DATA" || variable == "CLAUDE_PROJECT_DIR"
}

package hooks

import (
	"net/url"
	"slices"

	"ccfg/core/document"
	"ccfg/core/schema"
)

// groupSchema is the schema of one item in the list of an event.
var groupSchema = &schema.Schema{Kind: document.Object, Fields: []schema.Field{
	schema.NewField("matcher", schema.String, "Names separated by |, or a regular expression; empty matches all"),
	newRequiredField("hooks", schema.List, "Handlers to run when the matcher matches"),
}}

// handlerTypes lists the valid values of a handler's "type".
var handlerTypes = []string{"command", "http", "mcp_tool", "prompt", "agent"}

var commonHandlerFields = []schema.Field{
	newRequiredField("type", schema.OneOf(handlerTypes...), "The handler type"),
	schema.NewField("if", schema.String, "One permission rule that the call must match"),
	schema.NewField("timeout", schema.PositiveNumber, "Seconds after which the hook is cancelled"),
	schema.NewField("statusMessage", schema.String, "Text shown next to the spinner while the hook runs"),
	schema.NewField("once", schema.Bool, "Run once per session; applies only in skills"),
}

// newHandlerSchema returns the schema of a handler of handlerType. Its first field specifies what to run.
func newHandlerSchema(handlerType string) *schema.Schema {
	var fields []schema.Field
	switch handlerType {
	case "command":
		fields = []schema.Field{
			newRequiredField("command", schema.String, "A shell command, or a program if args is set"),
			schema.NewField("args", schema.Strings, "Arguments for the program, which then runs without a shell"),
			schema.NewField("async", schema.Bool, "Run in the background; cannot block"),
			schema.NewField("asyncRewake", schema.Bool, "Run in the background, and wake Claude on exit status 2"),
			schema.NewField("rewakeMessage", nil, "Message to Claude on wake-up (undocumented)"),
			schema.NewField("rewakeSummary", nil, "Message to the user on wake-up (undocumented)"),
			schema.NewField("shell", schema.OneOf("bash", "powershell"), "The shell to use; bash means /bin/sh"),
		}
	case "http":
		fields = []schema.Field{
			newRequiredField("url", urlSchema, "The URL to post the event to"),
			schema.NewField("headers", schema.StringMap, "Headers of the request"),
			schema.NewField("allowedEnvVars", schema.Strings, "Variables that the headers may use"),
		}
	case "mcp_tool":
		fields = []schema.Field{
			newRequiredField("tool", schema.String, "The tool to call"),
			newRequiredField("server", schema.String, "The MCP server that provides the tool"),
			schema.NewField("input", schema.Object, "The tool's arguments"),
		}
	case "prompt", "agent":
		fields = []schema.Field{
			newRequiredField("prompt", schema.String, "The prompt for the model"),
			schema.NewField("model", schema.String, "The model to use"),
		}
	}
	return schema.ObjectOf(slices.Concat(fields, commonHandlerFields)...)
}

func newRequiredField(name string, valueSchema *schema.Schema, summary string) schema.Field {
	return schema.Field{Name: name, Schema: valueSchema, Traits: schema.Required, Summary: summary}
}

var urlSchema = &schema.Schema{Kind: document.String, Accepts: isURL, Description: "an absolute URL"}

// isURL requires only a scheme, because JavaScript accepts many URLs that net/url rejects.
func isURL(value *document.Value) bool {
	parsed, err := url.Parse(value.Text)
	return err != nil || parsed.Scheme != ""
}

package manifest

import (
	"strings"

	"ccfg/core/document"
	"ccfg/core/schema"
)

var (
	personSchema = &schema.Schema{Kind: document.Object, Description: `an object with a "name"`, Accepts: hasName}
	urlSchema    = &schema.Schema{Kind: document.String, Description: "a URL", Accepts: isURL}
	wordSchema   = &schema.Schema{Kind: document.String, Description: "a string without spaces", Accepts: hasNoSpaces}

	// Each string in a value of these schemas is a path relative to the plugin root.
	pathsSchema    = &schema.Schema{Kind: document.String, Description: "a path", Or: schema.Strings}
	commandsSchema = &schema.Schema{Kind: document.Object, Or: pathsSchema}
	configSchema   = &schema.Schema{Kind: document.String, Description: "a path", Or: schema.Object}
	configsSchema  = &schema.Schema{Kind: document.List, Item: configSchema, Or: configSchema}
)

// pluginKeys are the keys of plugin.json and of a marketplace entry.
var pluginKeys = &schema.Schema{Kind: document.Object, Fields: []schema.Field{
	{Name: "name", Schema: schema.String},
	{Name: "version", Schema: schema.String},
	{Name: "displayName", Schema: schema.String, Traits: schema.Lenient},
	{Name: "description", Schema: schema.String, Traits: schema.Lenient},
	{Name: "author", Schema: personSchema, Traits: schema.Lenient},
	{Name: "homepage", Schema: urlSchema, Traits: schema.Lenient},
	{Name: "repository", Schema: schema.String, Traits: schema.Lenient},
	{Name: "license", Schema: schema.String, Traits: schema.Lenient},
	{Name: "keywords", Schema: schema.Strings, Traits: schema.Lenient},
	{Name: "defaultEnabled", Schema: schema.Bool},
	{Name: "dependencies", Schema: schema.List},
	{Name: "userConfig", Schema: schema.Object},
	{Name: "skills", Schema: pathsSchema},
	{Name: "agents", Schema: pathsSchema},
	{Name: "outputStyles", Schema: pathsSchema},
	{Name: "commands", Schema: commandsSchema},
	{Name: "hooks", Schema: configsSchema},
	{Name: "mcpServers", Schema: configsSchema},
	{Name: "lspServers", Schema: configsSchema},
	{Name: "$schema"}, {Name: "metadata"}, {Name: "experimental"}, {Name: "channels"}, {Name: "workflows"},
	{Name: "themes"}, {Name: "monitors"}, {Name: "settings"},
	{Name: "source"}, {Name: "category"}, {Name: "tags"}, {Name: "strict"}, {Name: "relevance"},
}}

// requiredExtensions has the file extension of each key that does not accept directories.
var requiredExtensions = map[string]string{"agents": ".md", "hooks": ".json"}

// marketplaceKeys are the required keys of marketplace.json.
var marketplaceKeys = []schema.Field{
	{Name: "name", Schema: wordSchema},
	{Name: "owner", Schema: personSchema},
	{Name: "plugins", Schema: schema.List},
}

func hasName(value *document.Value) bool { return value.Get("name").Str() != "" }
func isURL(value *document.Value) bool   { return strings.Contains(value.Str(), ":") }
func hasNoSpaces(value *document.Value) bool {
	return value.Text != "" && !strings.Contains(value.Text, " ")
}

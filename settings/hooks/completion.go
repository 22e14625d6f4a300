package hooks

import (
	"ccfg/core/check"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
)

// CompletionSchema returns the schema of a "hooks" value. tools and agents are offered as matchers.
func CompletionSchema(tools, agents []string) *schema.Schema {
	handler := mergeHandlerSchemas().WithField("if", schema.StringWithCompletions("a permission rule", tools))
	group := groupSchema.WithField("hooks", schema.ListOf(handler))
	events := schema.ObjectOf()
	for _, event := range Events {
		subjects := event.Values
		switch event.Subject {
		case Tool:
			subjects = tools
		case Agent:
			subjects = agents
		}
		groups := schema.ListOf(group.WithField("matcher", schema.StringWithCompletions("a string", subjects)))
		events.Fields = append(events.Fields, schema.NewField(event.Name, groups, event.Summary))
	}
	return events
}

// mergeHandlerSchemas returns the fields of all handler types. A type-specific field names its types in its Summary.
func mergeHandlerSchemas() *schema.Schema {
	all := schema.Union(sliceutil.Map(handlerTypes, newHandlerSchema)...)
	for i, field := range all.Fields {
		types := sliceutil.Filter(handlerTypes, func(name string) bool {
			return newHandlerSchema(name).Field(field.Name) != nil
		})
		if len(types) < len(handlerTypes) {
			all.Fields[i].Summary += "; for the type " + check.FormatList(types, "or")
		}
	}
	return all
}

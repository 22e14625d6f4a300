package review

import (
	"ccfg/core/check"
	"ccfg/review/jsonschema"
)

func newSchemaExample(text string) check.Example { return check.NewExample(SchemaPath, text+"\n") }

// newObjectSchemaExample returns an object schema with propertiesJSON, the members of a JSON object.
func newObjectSchemaExample(propertiesJSON string) check.Example {
	return newSchemaExample(`{"type": "object", "properties": {` + propertiesJSON + `}}`)
}

// forEachSchema calls checkSchema for every schema that is a JSON object.
func forEachSchema(checkSchema func(*jsonschema.Schema, check.Report)) func(*Inventory, check.Report) {
	return func(s *Inventory, report check.Report) {
		for _, embedded := range s.schemas {
			if embedded.Root != nil {
				checkSchema(embedded.Schema, embedded.embedding.wrapReportWithFileSpans(report))
			}
		}
	}
}

func reportRejectedSchemas(s *Inventory, report check.Report) {
	for _, embedded := range s.schemas {
		for _, rejection := range embedded.Rejections {
			embedded.embedding.wrapReportWithFileSpans(report)(rejection)
		}
	}
}

func newJSONSchemaChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID:       "refused-schema",
		Severity: check.Error,
		Summary:  "Claude Code rejects this JSON Schema at startup",
		Doc: "`--json-schema` takes strict JSON in draft-07, plus `nullable` and `$defs`. Claude Code exits 1, with " +
			"nothing on standard output, for another draft in `$schema` (or the draft-07 URL with `https`), an " +
			"unknown keyword such as `example` or `x-note`, a value of the wrong type, an external or unresolvable " +
			"`$ref`, and a `pattern` that JavaScript rejects under its `u` flag. An empty schema is ignored.\n\n" +
			"ccfg reads `.claude/review-schema.json`, and every schema that a workflow or script passes to " +
			"`--json-schema`.",
		Fix: "Removes a byte order mark, removes `$schema` when the rest is valid draft-07, and turns `example` " +
			"into `examples`.",
		Bad:  newSchemaExample(`{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object"}`),
		Good: newSchemaExample(`{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"}`),
		Run:  reportRejectedSchemas,
	}, {
		ID:       "unmatchable-schema",
		Severity: check.Error,
		Summary:  "No answer can match a schema, or a part of it",
		Doc: "Claude Code accepts the schema, rejects five answers in a row, and exits 1. The answer is a tool's " +
			"input, so it is always an object: wrap a list in one. A required name must be allowed by `properties`, " +
			"and an `enum` must contain a value of its `type`. Inside a list of findings, such an error makes only " +
			"the empty list valid, so every review passes.",
		Bad:  newSchemaExample(`{"type": "array", "items": {"type": "string"}}`),
		Good: newObjectSchemaExample(`"risks": {"type": "array", "items": {"type": "string"}}`),
		Run:  forEachSchema((*jsonschema.Schema).ReportContradictions),
	}, {
		ID:       "undeclared-required-field",
		Severity: check.Info,
		Summary:  "A schema requires a field that it does not describe",
		Doc:      "The model must supply the field without a description, and may use any value. Often it is a typo.",
		Bad: newSchemaExample(
			`{"type": "object", "required": ["Summary"], "properties": {"summary": {"type": "string"}}}`),
		Good: newSchemaExample(
			`{"type": "object", "required": ["summary"], "properties": {"summary": {"type": "string"}}}`),
		Run: forEachSchema((*jsonschema.Schema).ReportUndeclaredRequiredFields),
	}, {
		ID:       "open-severity",
		Severity: check.Info,
		Summary:  "Findings have no fixed severities to gate on",
		Doc: "Without an `enum`, Claude Code accepts `Blocker`, `critical` and `high` alike, and a gate that " +
			"tests for `blocker` passes them.",
		Bad:  newObjectSchemaExample(`"severity": {"type": "string"}`),
		Good: newObjectSchemaExample(`"severity": {"enum": ["blocker", "warning", "nit"]}`),
		Run:  forEachSchema((*jsonschema.Schema).ReportSeverityWithoutEnum),
	}, {
		ID:       "other-without-detail",
		Severity: check.Info,
		Summary:  "An enum has \"other\" but no field for the details",
		Doc: "Any case that the enum omits is returned as `other`, with no details. Add a nullable sibling " +
			"field whose name contains `detail`.",
		Bad: newObjectSchemaExample(`"kind": {"enum": ["invoice", "other"]}`),
		Good: newSchemaExample(`{"type": "object", "properties": {
  "kind": {"enum": ["invoice", "other"]},
  "kind_detail": {"type": ["string", "null"]}
}}`),
		Run: forEachSchema((*jsonschema.Schema).ReportOtherEnumWithoutDetail),
	}, {
		ID:       "nothing-nullable",
		Severity: check.Info,
		Summary:  "A schema has no way to represent an unknown value",
		Doc: "Claude Code rejects an answer that lacks a required field, so the model must supply one even where its " +
			"source has none. This is reported for a schema of four fields or more, none optional or nullable.",
		Bad:  newInvoiceSchemaExample(`"string"`),
		Good: newInvoiceSchemaExample(`["string", "null"]`),
		Run:  forEachSchema((*jsonschema.Schema).ReportNoNullableFields),
	}}
}

func newInvoiceSchemaExample(dueType string) check.Example {
	return newSchemaExample(`{"type": "object", "required": ["seller", "buyer", "total", "due"], "properties": {
  "seller": {"type": "string"},
  "buyer": {"type": "string"},
  "total": {"type": "number"},
  "due": {"type": ` + dueType + `}
}}`)
}

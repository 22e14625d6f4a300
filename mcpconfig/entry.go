package mcpconfig

import (
	"cmp"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/suggest"
)

// problemList contains the reasons why Claude Code ignores a file or an entry.
type problemList []*check.Problem

func (l *problemList) add(at source.Span, message, help string, fix *check.Fix) {
	*l = append(*l, &check.Problem{At: at, Message: message, Help: help, Fix: fix})
}

// serverEntry is the definition of one server, valid or not.
type serverEntry struct {
	file  *serverFile
	name  string
	at    source.Span
	value *document.Value
	// transport is the intended transport, even if "type" is missing or invalid.
	transport string
	problems  problemList
}

func parseServerEntry(f *serverFile, member document.Member) *serverEntry {
	e := &serverEntry{file: f, name: member.Key, at: member.KeySpan, value: member.Value, transport: stdio}
	if f.plugin == nil && slices.Contains(reservedNames, e.name) {
		e.problems.add(e.at, "the name is reserved", "rename the server", nil)
	}
	if !e.value.Is(document.Object) {
		e.problems.add(schema.FirstLineSpan(e.value), "the entry is "+schema.DescribeValue(e.value)+", not an object",
			`write {"command": ...} or {"type": "http", "url": ...}`, nil)
		return e
	}
	e.resolveTransport()
	e.validateSchema()
	e.validatePluginOptions()
	return e
}

// fullName returns the name that Claude Code uses for the server.
func (e *serverEntry) fullName() string {
	if e.file.plugin != nil {
		return "plugin:" + e.file.plugin.Name + ":" + e.name
	}
	return e.name
}

// String returns the subject for a message about e.
func (e *serverEntry) String() string { return "the server " + check.Quote(e.name) }

func (e *serverEntry) schema() *schema.Schema { return entrySchemas()[e.transport] }

// findMisnamedKey returns the member that the author wrote instead of expectedKey: a typo, or another client's name for
// it.
func (e *serverEntry) findMisnamedKey(expectedKey string) (document.Member, bool) {
	if e.value.Get(expectedKey) == nil {
		for member := range e.value.EffectiveMembers() {
			_, isTypo := suggest.FindClosest(member.Key, []string{expectedKey})
			if isTypo || translateOtherClientKey(member.Key) == expectedKey {
				return member, true
			}
		}
	}
	return document.Member{}, false
}

func (e *serverEntry) resolveTransport() {
	typeValue := e.value.Get("type")
	intended := suggestTransportType(typeValue.Str())
	_, hasURLSubstitute := e.findMisnamedKey("url")
	isRemote := e.value.Get("command") == nil && (hasURLSubstitute || e.value.Get("url") != nil)
	switch other, hasOther := e.findMisnamedKey("type"); {
	case typeValue.Str() == stdio && isRemote:
		intended = ""
		e.problems.add(typeValue.Span, `"type" is "stdio" but there is a URL and no "command"`,
			`write "type": "http"`, nil)
	case typeValue != nil && !slices.Contains(transportTypes, typeValue.Str()):
		e.reportUnknownType(typeValue, intended)
	case typeValue != nil || !isRemote:
	case hasOther && slices.Contains(transportTypes[1:], other.Value.Str()):
		intended = other.Value.Text
		e.problems.add(other.KeySpan, check.Quote(other.Key)+` is not an alias of "type"`,
			`write "type": `+other.Value.Span.Text(), newRenameKeyFix(other, "type"))
	default:
		e.problems.add(e.at, `there is a URL but no "type"`, `add "type": "http", or "sse" for an older server`, nil)
	}
	if intended == "streamable-http" || intended == "" && isRemote {
		intended = "http"
	}
	e.transport = cmp.Or(intended, stdio)
}

func suggestTransportType(rawType string) string {
	if slices.Contains(transportTypes, rawType) {
		return rawType
	}
	closest, _ := suggest.FindClosest(rawType, transportTypes)
	return cmp.Or(translateOtherClientType(rawType), closest)
}

func (e *serverEntry) reportUnknownType(typeValue *document.Value, intended string) {
	message := `"type" is ` + schema.DescribeValue(typeValue) + ", which is not a transport"
	if intended == "" {
		e.problems.add(schema.FirstLineSpan(typeValue), message, `write "stdio", "http", "sse" or "ws"`, nil)
		return
	}
	var fix *check.Fix
	if _, isVariant := suggest.FindSpellingVariant(typeValue.Text, transportTypes); isVariant {
		fix = schema.NewSpellingFix(typeValue.Span, typeValue.Text, intended)
	}
	e.problems.add(typeValue.Span, message, "write "+check.Quote(intended), fix)
}

func (e *serverEntry) validateSchema() {
	value, typeValue := e.copyWithMisnamedKeysCorrected(), e.value.Get("type")
	validationErrors := e.schema().Validate(value)
	for i, invalid := range validationErrors {
		switch field := invalid.Field; {
		case field == nil && typeValue != nil && suggestTransportType(typeValue.Str()) == "":
			continue // the required keys of an unknown type are unknown
		case field == nil:
			invalid.At, invalid.Message = e.at, `the entry has no "url"`
			if e.transport == stdio {
				invalid.Message = `the entry has no "command"`
			}
		case field == value.Get("tools") && i > 0 && validationErrors[i-1].Field == field:
			continue
		default:
			refineServerFieldProblem(&invalid.Problem, value, field)
		}
		e.problems = append(e.problems, &invalid.Problem)
	}
}

// copyWithMisnamedKeysCorrected reports each substitute for a required key, and returns e.value with that key added.
func (e *serverEntry) copyWithMisnamedKeysCorrected() *document.Value {
	value := *e.value
	for _, key := range [...]string{"command", "url"} {
		if other, found := e.findMisnamedKey(key); found && e.schema().Field(key) != nil {
			message := check.Quote(other.Key) + " is not an alias of " + check.Quote(key)
			e.problems.add(other.KeySpan, message, "rename it to "+check.Quote(key), nil)
			value.Members = append(slices.Clip(value.Members), document.Member{Key: key, Value: other.Value})
		}
	}
	return &value
}

// refineServerFieldProblem gives problem, which is in field of server, a specific message or fix if it is a common
// error.
func refineServerFieldProblem(problem *check.Problem, server, field *document.Value) {
	isField := func(keys ...string) bool { return field == server.Get(keys...) }
	switch {
	case isField("tools"):
		const help = "remove it, and restrict tools with permission rules"
		*problem = *check.NewProblem(schema.FirstLineSpan(field), `"tools" is in the format of another client`, help)
	case isField("oauth", "scopes") && len(field.Items) > 0:
		if scopes, ok := extractStrings(field); ok {
			joined := document.QuoteJSON(strings.Join(scopes, " "))
			problem.Help, problem.Fix = "write "+joined, check.NewReplaceFix("join the scopes", field.Span, joined)
		}
	case isField("command") && field.Is(document.List):
		problem.Help = `keep the program in "command", and put the rest in "args"`
	case isField("args") && field.Is(document.String):
		problem.Help = "write " + formatJSONList(strings.Fields(field.Text))
	case isField("args"), isField("env"), isField("headers"):
		addQuoteScalarFix(problem, field)
	}
}

// addQuoteScalarFix quotes a number or boolean inside container, a list or object of strings.
func addQuoteScalarFix(problem *check.Problem, container *document.Value) {
	text := problem.At.Text()
	isNull := text == "" || text == "~" || text == "null"
	if problem.At.Start <= container.Span.Start || isNull || strings.ContainsAny(text[:1], `[{"`) {
		return
	}
	problem.Help = "write " + check.Quote(text)
	problem.Fix = check.NewReplaceFix("add quotes", problem.At, check.Quote(text))
	if len(text) > len("65535") { // it may be a PIN or a key, so it is not shown
		problem.Message, problem.Help = strings.ReplaceAll(problem.Message, text, "a number"), "put it in quotes"
	}
}

// extractStrings returns the string items of list. ok is true if list is a list of only strings.
func extractStrings(list *document.Value) (all []string, ok bool) {
	for _, item := range list.List() {
		if item.Is(document.String) {
			all = append(all, item.Text)
		}
	}
	return all, list.Is(document.List) && len(all) == len(list.Items)
}

func formatJSONList(words []string) string {
	return "[" + strings.Join(sliceutil.Map(words, document.QuoteJSON), ", ") + "]"
}

// getCommandLineOrURL returns the command and its arguments, or only the URL.
func (e *serverEntry) getCommandLineOrURL() []string {
	if e.transport != stdio {
		return []string{e.value.Get("url").Str()}
	}
	args, _ := extractStrings(e.value.Get("args"))
	return append([]string{e.value.Get("command").Str()}, args...)
}

package mcpconfig

import (
	"strings"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/settings"
)

// variableRef is one ${NAME} or ${NAME:-default}, the only forms that Claude Code expands.
type variableRef struct {
	start, end         int
	name, defaultValue string
	hasDefault         bool
}

// findVariableReferences returns the references of text in order. Each ends at its first "}".
func findVariableReferences(text string) (refs []variableRef) {
	text = text[:strings.LastIndexByte(text, '}')+1]
	for i := 0; i < len(text); i++ {
		if ref, ok := parseVariableReferenceAt(text, i); ok {
			refs = append(refs, ref)
			i = ref.end - 1
		}
	}
	return refs
}

func parseVariableReferenceAt(text string, offset int) (variableRef, bool) {
	rest, opened := strings.CutPrefix(text[offset:], "${")
	if !opened {
		return variableRef{}, false
	}
	ref := variableRef{start: offset, name: readLeadingVariableName(rest)}
	rest, ref.hasDefault = strings.CutPrefix(rest[len(ref.name):], ":-")
	if ref.name == "" || !ref.hasDefault && !strings.HasPrefix(rest, "}") {
		return variableRef{}, false
	}
	defaultValue, rest, closed := strings.Cut(rest, "}")
	ref.defaultValue, ref.end = defaultValue, len(text)-len(rest)
	return ref, closed
}

// readLeadingVariableName returns the variable name at the start of text, or "".
func readLeadingVariableName(text string) string {
	for i := range len(text) {
		if !isVariableNameByte(text[i]) || i == 0 && isDigit(text[i]) {
			return text[:i]
		}
	}
	return text
}

func isVariableNameByte(c byte) bool { return c == '_' || isLower(c) || isUpper(c) || isDigit(c) }
func isLower(c byte) bool            { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool            { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool            { return '0' <= c && c <= '9' }

// environment provides the values of variables for one launch.
type environment struct {
	// userLayers has only user and managed settings. See isExpandedWithProjectEnv for where allLayers applies.
	userLayers, allLayers *settings.Layers
}

func newEnvironment(layers *settings.Layers) environment {
	return environment{layers.FilterByScope(claude.User, claude.Managed), layers}
}

func (env environment) expandVariables(text string) string {
	var expanded strings.Builder
	end := 0
	for _, ref := range findVariableReferences(text) {
		value, _, set := env.userLayers.LookupEnv(ref.name)
		if !set && !ref.hasDefault {
			continue
		}
		if !set {
			value = ref.defaultValue
		}
		expanded.WriteString(text[end:ref.start] + value)
		end = ref.end
	}
	return expanded.String() + text[end:]
}

// buildExpandedCommandKey expands words and joins them into a key that is equal only for equal words.
func (env environment) buildExpandedCommandKey(words []string) string {
	return strings.Join(sliceutil.Map(words, env.expandVariables), "\x00")
}

// isVariableSet reports whether ref, in field, expands to the value of its variable.
func (env environment) isVariableSet(field expandableValue, ref variableRef) bool {
	layers := env.userLayers
	if field.isExpandedWithProjectEnv(ref) {
		layers = env.allLayers
	}
	_, _, set := layers.LookupEnv(ref.name)
	return set
}

// listVariables lists the variables that e uses, each name once.
func (env environment) listVariables(e *serverEntry) (all []Variable) {
	indexByName := map[string]int{}
	for _, field := range e.listExpandableValues() {
		for _, ref := range findVariableReferences(field.value.Text) {
			if e.file.plugin != nil && isPluginVariable(ref.name) && !ref.hasDefault {
				continue
			}
			set := env.isVariableSet(field, ref) && !isWithheldCredentialVar(ref.name, e.transport)
			if i, seen := indexByName[ref.name]; seen {
				all[i].Set, all[i].HasDefault = all[i].Set && set, all[i].HasDefault && ref.hasDefault
				continue
			}
			indexByName[ref.name] = len(all)
			all = append(all, Variable{ref.name, set, ref.hasDefault})
		}
	}
	return all
}

// formatVariableReference returns "${name}", or "" if name is not a valid variable name.
func formatVariableReference(name string) string {
	if name == "" || readLeadingVariableName(name) != name {
		return ""
	}
	return "${" + name + "}"
}

// toVariableName converts name to an environment variable name: X-Api-Key to X_API_KEY, and apiKey to API_KEY.
func toVariableName(name string) string {
	var words []byte
	for i := range len(name) {
		c := name[i]
		if i > 0 && isUpper(c) && isLower(name[i-1]) {
			words = append(words, ' ')
		}
		if c == '_' || !isVariableNameByte(c) {
			c = ' '
		}
		words = append(words, c)
	}
	return strings.TrimLeft(strings.ToUpper(strings.Join(strings.Fields(string(words)), "_")), "0123456789_")
}

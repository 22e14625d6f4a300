package skills

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/source"
)

// A saved workflow is a script that is invoked like a command. ccfg parses only its meta object.

func (s *definitionScanner) scanWorkflowsDir(dir string) {
	names, _ := s.listDir(dir)
	for _, name := range names {
		if stem, ok := strings.CutSuffix(name, ".js"); ok {
			s.addDefinitionFile(stem, path.Join(dir, name))
		}
	}
}

func parseWorkflow(def *definition) definitionSet {
	meta := parseWorkflowMeta(def.file.Text)
	if meta["name"] == "" || meta["description"] == "" {
		const summary = "does not start with a literal meta object with a name and a description"
		return definitionSet{skips: []skipRecord{def.newIntentionalSkip(def.name, summary, source.Span{})}}
	}
	s := &Skill{
		Kind: KindWorkflow, Name: meta["name"], Description: meta["description"],
		Source: def.file, Scope: def.scope, ModelInvocable: true, definition: def,
	}
	if when := meta["whenToUse"]; when != "" {
		s.Description += " - " + when
	}
	if def.plugin != nil {
		s.Name = def.plugin.Name + ":" + s.Name
	}
	s.UserInvocable = hasNoWhitespace(s.Name)
	return definitionSet{skills: []*Skill{s}}
}

// parseWorkflowMeta returns the top-level strings of the `export const meta = {...}` with which a script starts.
func parseWorkflowMeta(script string) map[string]string {
	tokens := tokenizeFirstJSObject(strings.TrimPrefix(script, source.BOM))
	head := []string{"export", "const", "meta", "=", "{"}
	if len(tokens) < len(head) || !slices.Equal(tokens[:len(head)], head) {
		return nil
	}
	meta := map[string]string{}
	for i := len(head) + 1; i+2 < len(tokens); i++ {
		value, next := tokens[i+1], tokens[i+2]
		if tokens[i] == ":" && isQuote(value[0]) && (next == "," || next == "}") {
			meta[strings.Trim(tokens[i-1], "\"'")] = value[1 : len(value)-1]
		}
	}
	return meta
}

// tokenizeFirstJSObject returns the JavaScript tokens up to the end of the first object, without nested values.
func tokenizeFirstJSObject(script string) (tokens []string) {
	for depth := 0; script != ""; {
		token := script[:getNextJSTokenLength(script)]
		script = script[len(token):]
		if token == "}" || token == "]" {
			if depth--; depth <= 0 {
				return append(tokens, token)
			}
		}
		isComment := strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
		if depth <= 1 && strings.TrimSpace(token) != "" && !isComment {
			tokens = append(tokens, token)
		}
		if token == "{" || token == "[" {
			depth++
		}
	}
	return tokens
}

func getNextJSTokenLength(script string) int {
	measureThrough := func(end string) int {
		_, rest, _ := strings.Cut(script[2:], end)
		return len(script) - len(rest)
	}
	switch {
	case strings.HasPrefix(script, "//"):
		return measureThrough("\n")
	case strings.HasPrefix(script, "/*"):
		return measureThrough("*/")
	case isQuote(script[0]):
		end := 1
		for ; end < len(script) && script[end] != script[0]; end++ {
			if script[end] == '\\' {
				end++
			}
		}
		return min(end+1, len(script))
	}
	return max(1, len(script)-len(strings.TrimLeftFunc(script, isWordRune)))
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

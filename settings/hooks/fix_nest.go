package hooks

import (
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
)

// newWrapInHooksListFix wraps the members of a flat hook in a "hooks" list. It returns nil if a member would be invalid
// there.
func newWrapInHooksListFix(value *document.Value) *check.Fix {
	members := value.Members
	if last := len(members) - 1; last < 0 {
		return nil
	} else if members[0].Key == "matcher" {
		members = members[1:]
	} else if members[last].Key == "matcher" {
		members = members[:last]
	}
	handlerType, missingType := value.Get("type").Str(), ""
	if value.Get("type") == nil {
		handlerType, missingType = "command", "command"
	}
	handler := newHandlerSchema(handlerType)
	for _, member := range members {
		if field := handler.Field(member.Key); field == nil || field.Schema.Validate(member.Value) != nil {
			return nil
		}
	}
	matcher := value.Get("matcher")
	if value.Get(handler.Fields[0].Name) == nil || matcher != nil && !matcher.Is(document.String) {
		return nil
	}
	nestMembers := wrapBlockMembersInHooksList
	if strings.HasPrefix(value.Span.Text(), "{") {
		nestMembers = wrapFlowMembersInHooksList
	}
	return &check.Fix{Label: `nest the hook in a "hooks" list`, Edits: nestMembers(members, missingType)}
}

// wrapFlowMembersInHooksList makes members, which are in braces, the only item of "hooks". A non-empty handlerType is
// added.
func wrapFlowMembersInHooksList(members []document.Member, handlerType string) []check.Edit {
	opening := `"hooks": [{`
	if handlerType != "" {
		opening += `"type": "` + handlerType + `", `
	}
	first, last := members[0].KeySpan, members[len(members)-1].Value.Span
	return []check.Edit{{At: first.EmptyAtStart(), Text: opening}, {At: last.EmptyAtEnd(), Text: "}]"}}
}

// wrapBlockMembersInHooksList is wrapFlowMembersInHooksList for a YAML block mapping.
func wrapBlockMembersInHooksList(members []document.Member, handlerType string) []check.Edit {
	first, lastKey := members[0].KeySpan, members[len(members)-1].KeySpan.Line()
	file, indent := first.File, strings.Repeat(" ", first.Column()-1)
	opening := "hooks:" + file.LineEnding() + indent + "  - "
	if handlerType != "" {
		opening += "type: " + handlerType + file.LineEnding() + indent + "    "
	}
	edits := []check.Edit{{At: first.EmptyAtStart(), Text: opening}}
	for n := first.Line() + 1; n <= file.LineNumberAt(len(file.Text)); n++ {
		switch line := file.LineSpan(n); {
		case line.Text() == "":
		case n <= lastKey || strings.HasPrefix(line.Text(), indent+" ") || strings.HasPrefix(line.Text(), indent+"- "):
			edits = append(edits, check.Edit{At: line.EmptyAtStart(), Text: "    "})
		case strings.TrimSpace(line.Text()) != "" && !strings.HasPrefix(strings.TrimSpace(line.Text()), "#"):
			return edits
		}
	}
	return edits
}

package hooks

import (
	"fmt"
	"slices"
	"sync/atomic"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
)

const groupExample = `{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}`

// Parse parses the value of a "hooks" key. value may be nil.
func Parse(value *document.Value, origin Origin) *Set {
	s := &Set{Origin: origin, value: value, slowMatchTime: new(atomic.Int64)}
	if value != nil && !value.Is(document.Object) && !value.Is(document.Null) {
		s.DeclaredCount = len(value.Items)
		isFatal := origin.Owner != "settings" || slices.ContainsFunc(value.Items, mayBeBlockingHook)
		help := `list the hooks by event: {"PreToolUse": [` + groupExample + `]}`
		s.addProblem(isFatal, describeWrongType(`"hooks"`, value, "an object", help))
	}
	for member := range value.EffectiveMembers() {
		s.parseEvent(member)
	}
	return s
}

func mayBeBlockingHook(item *document.Value) bool {
	return item.Is(document.Object) || len(item.Items) > 0
}

// IsValid reports whether no entry is malformed.
func (s *Set) IsValid() bool { return len(s.FatalProblems)+len(s.skippedProblems) == 0 }

func (s *Set) addProblem(isFatal bool, problem *check.Problem) {
	if isFatal {
		s.FatalProblems = append(s.FatalProblems, problem)
	} else {
		s.skippedProblems = append(s.skippedProblems, problem)
	}
}

func (s *Set) parseEvent(member document.Member) {
	event := LookupEvent(member.Key)
	switch problem := checkHooksChildForMisplacedHooks(member); {
	case problem != nil:
		s.addProblem(true, problem)
	case event == nil:
		s.unknownKeys = append(s.unknownKeys, member)
	case member.Value.Is(document.List):
		for _, item := range member.Value.Items {
			s.parseGroup(event, item)
		}
	case !member.Value.Is(document.Null):
		s.DeclaredCount++
		help := "write [" + groupExample + "]"
		s.addProblem(event.CanBlock, describeWrongType(check.Quote(event.Name), member.Value, "a list", help))
	}
}

func (s *Set) parseGroup(event *Event, value *document.Value) {
	if value.Get("hooks") == nil {
		s.DeclaredCount++
		s.addProblem(event.CanBlock, describeInvalidGroup(event, value))
		return
	}
	isValid := s.validateEntry(event, groupSchema, value)
	g := &matcherGroup{set: s, event: event, value: value, matcher: newMatcher(value.Get("matcher").Str(), s)}
	for _, handler := range value.Get("hooks").List() {
		s.DeclaredCount++
		if hook := g.parseHandler(handler); hook != nil {
			g.hooks = append(g.hooks, hook)
		}
	}
	if isValid {
		s.groups, s.Hooks = append(s.groups, g), append(s.Hooks, g.hooks...)
	}
}

func (g *matcherGroup) parseHandler(value *document.Value) *Hook {
	if value.Get("type") == nil {
		g.set.addProblem(g.event.CanBlock, describeUntypedHandler(g.event, value))
		return nil
	}
	handlerType := value.Get("type").Str()
	handler := newHandlerSchema(handlerType)
	if !g.set.validateEntry(g.event, handler, value) {
		return nil
	}
	action := value.Get(handler.Fields[0].Name)
	return &Hook{
		Event: g.event.Name, Matcher: g.matcher.text, If: value.Get("if").Str(), Type: handlerType,
		Command: action.Text, Scope: g.set.Scope, At: action.Span, Value: value, set: g.set, group: g,
	}
}

// validateEntry reports whether value conforms to entrySchema, and records a problem for each violation.
func (s *Set) validateEntry(event *Event, entrySchema *schema.Schema, value *document.Value) bool {
	subject := "this " + event.Name + " hook"
	errs := entrySchema.ValidateWithRootName(value, subject)
	for _, err := range errs {
		if err.Field != nil {
			err.Message = "in " + subject + ", " + err.Message
		}
		s.addProblem(event.CanBlock, &err.Problem)
	}
	return len(errs) == 0
}

func describeWrongType(subject string, value *document.Value, expected, help string) *check.Problem {
	message := fmt.Sprintf("%s is %s, not %s", subject, schema.DescribeValue(value), expected)
	return check.NewProblem(schema.FirstLineSpan(value), message, help)
}

func describeUntypedHandler(event *Event, value *document.Value) *check.Problem {
	subject, help := "this "+event.Name+" hook", `write {"type": "command", "command": "..."}`
	if !value.Is(document.Object) {
		return describeWrongType(subject, value, "an object", help)
	}
	problem := check.NewProblem(schema.FirstLineSpan(value), subject+` has no "type"`, help)
	if value.Get("command").Is(document.String) {
		problem.Help, problem.Fix = `add "type": "command"`, schema.NewPrependMemberFix(value, "type", "command")
	}
	return problem
}

// describeInvalidGroup returns the problem of a handler or other value that is in the position of a group.
func describeInvalidGroup(event *Event, value *document.Value) *check.Problem {
	subject, help := "this "+event.Name+" entry", "write "+groupExample
	if !value.Is(document.Object) {
		return describeWrongType(subject, value, "an object", help)
	}
	return check.NewProblem(schema.FirstLineSpan(value), subject+` has no "hooks" list`,
		help).WithFix(newWrapInHooksListFix(value))
}

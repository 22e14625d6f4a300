// Package document parses JSON and YAML into one tree with byte positions,
// so that the code for a hook or a server is the same for both formats.
//
// Start with Value, then ParseJSON and ParseYAML. The other json_ and yaml_ files describe syntax
// errors, edit JSON in place, and work around the limitations of yaml.v3.
package document

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

// MaxDepth is how deeply lists and objects may nest.
const MaxDepth = 100

// Kind is the type of a Value.
type Kind int

// The kinds. Absent is the kind of a nil Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	List
	Object
)

// String describes the kind for a message: "a list".
func (k Kind) String() string {
	return [...]string{"missing", "null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// Value is one node of a document. A nil Value is an absent one, and every method accepts it.
type Value struct {
	Kind Kind
	// Span covers the source text of the value, including quotes or brackets.
	Span source.Span
	// Text is a string's content, or "true", "false", "null" or a number in JSON syntax.
	Text  string
	Items []*Value
	// Members is in source order and includes duplicate keys. Get and EffectiveMembers use the last duplicate.
	Members []Member
}

// Member is one key of an object.
type Member struct {
	Key     string
	KeySpan source.Span
	Value   *Value
}

// SyntaxError is the position and cause of a parse failure.
type SyntaxError struct {
	At source.Span
	// Message names the cause, such as "a trailing comma", and quotes nothing that could be secret.
	Message string
	// Remove lists the spans to delete, if deleting them makes the text valid.
	Remove []source.Span
	// ExceedsLimit means that the text may be valid, but exceeds one of ccfg's limits.
	ExceedsLimit bool
}

func newLimitExceededError(at source.Span, description string) *SyntaxError {
	return &SyntaxError{At: at, Message: description + ", the most that ccfg reads", ExceedsLimit: true}
}

func newDepthError(at source.Span) *SyntaxError {
	return newLimitExceededError(at, "nesting over "+strconv.Itoa(MaxDepth)+" levels")
}

func (e *SyntaxError) Error() string { return e.Message }

// Type returns the kind of v, which is Absent for nil.
func (v *Value) Type() Kind {
	if v == nil {
		return Absent
	}
	return v.Kind
}

// Is reports whether v has the given kind.
func (v *Value) Is(kind Kind) bool { return v.Type() == kind }

// Member returns the last member named key, which is the one that JavaScript keeps.
func (v *Value) Member(key string) (Member, bool) {
	if v != nil {
		for i := len(v.Members) - 1; i >= 0; i-- {
			if v.Members[i].Key == key {
				return v.Members[i], true
			}
		}
	}
	return Member{}, false
}

// Get returns the value at the path keys, or nil.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		member, _ := v.Member(key)
		v = member.Value
	}
	return v
}

// EffectiveMembers yields the members, and of duplicate keys only the last.
func (v *Value) EffectiveMembers() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		if v == nil {
			return
		}
		last := v.mapKeysToLastIndex()
		for i, member := range v.Members {
			if last[member.Key] == i && !yield(member) {
				return
			}
		}
	}
}

// OverriddenAndEffectivePairs yields each member that a later duplicate key overrides, and the effective member.
func (v *Value) OverriddenAndEffectivePairs() iter.Seq2[Member, Member] {
	return func(yield func(Member, Member) bool) {
		if v == nil {
			return
		}
		last := v.mapKeysToLastIndex()
		for i, member := range v.Members {
			if lastIndex := last[member.Key]; lastIndex != i && !yield(member, v.Members[lastIndex]) {
				return
			}
		}
	}
}

func (v *Value) mapKeysToLastIndex() map[string]int {
	last := make(map[string]int, len(v.Members))
	for i, member := range v.Members {
		last[member.Key] = i
	}
	return last
}

// List returns the items of a list, and none for anything else.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// ItemsOrSelf returns the items of a list, or else the value alone.
func (v *Value) ItemsOrSelf() []*Value {
	if v == nil || v.Is(List) {
		return v.List()
	}
	return []*Value{v}
}

// Str returns the content of a string, and "" for anything else.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// IsTrue reports whether v is the boolean true.
func (v *Value) IsTrue() bool { return v.Is(Bool) && v.Text == "true" }

// IsFalse reports whether v is the boolean false.
func (v *Value) IsFalse() bool { return v.Is(Bool) && v.Text == "false" }

// Float returns the value of a number.
func (v *Value) Float() (float64, bool) {
	if !v.Is(Number) {
		return 0, false
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	return number, err == nil
}

// CanonicalJSON formats v as JSON with sorted keys and normalized whitespace. It returns "" for nil.
func (v *Value) CanonicalJSON() string {
	switch v.Type() {
	case Absent:
		return ""
	case String:
		return QuoteJSON(v.Text)
	case Number:
		number, _ := v.Float()
		return strconv.FormatFloat(number, 'f', -1, 64)
	case List:
		return "[" + strings.Join(sliceutil.Map(v.Items, (*Value).CanonicalJSON), ", ") + "]"
	case Object:
		var parts []string
		for member := range v.EffectiveMembers() {
			parts = append(parts, QuoteJSON(member.Key)+": "+member.Value.CanonicalJSON())
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return v.Text
}

// Walk yields v and every value within it, parents first.
func (v *Value) Walk() iter.Seq[*Value] {
	return func(yield func(*Value) bool) { v.walk(yield) }
}

// RemapSpans calls remap on every span in v, so that a value parsed from a copy can refer to the original file.
func (v *Value) RemapSpans(remap func(*source.Span)) {
	for node := range v.Walk() {
		remap(&node.Span)
		for i := range node.Members {
			remap(&node.Members[i].KeySpan)
		}
	}
}

func (v *Value) walk(yield func(*Value) bool) bool {
	if v == nil {
		return true
	}
	if !yield(v) {
		return false
	}
	for _, item := range v.Items {
		if !item.walk(yield) {
			return false
		}
	}
	for _, member := range v.Members {
		if !member.Value.walk(yield) {
			return false
		}
	}
	return true
}

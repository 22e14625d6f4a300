package document

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"ccfg/core/source"
)

// Limits on a YAML text, far above those of hand-written files.
const (
	// MaxYAMLSize is its length in bytes.
	MaxYAMLSize = 1 << 20
	// MaxAliasExpansion is the number of values that its aliases may expand to.
	MaxAliasExpansion = 10_000
)

// ParseYAML parses one YAML 1.2 document, after any BOM. A text without a value gives Null.
//
// A value's Span starts at its tag or anchor, if it has one. That of a block scalar runs from the | or >
// to its last character, and that of an alias is the alias itself.
func ParseYAML(text source.Span) (*Value, *SyntaxError) {
	text = trimBOM(text)
	if text.End-text.Start > MaxYAMLSize {
		return nil, newLimitExceededError(text.EmptyAtStart(), "over 1 MiB of YAML")
	}
	if flat, err := parseFlatYAML(text); flat != nil || err != nil {
		return flat, err
	}
	return parseFullYAML(text)
}

func parseFullYAML(text source.Span) (*Value, *SyntaxError) {
	masked := escapeMisparsedTabs(escapeParserUnsafeRunes(text.Text()))
	root, err := decodeYAMLNode(masked)
	if err != nil {
		if lenient := escapeLeadingYAMLIndicators(masked); lenient != masked {
			masked = lenient
			root, err = decodeYAMLNode(masked)
		}
	}
	if err != nil {
		return nil, locateYAMLError(text, masked, err)
	}
	if root == nil {
		return &Value{Kind: Null, Span: text.EmptyAtStart(), Text: "null"}, nil
	}
	b := yamlBuilder{text: text, cursor: cursor{text: text.Text()}, anchored: map[*yaml.Node]*Value{}}
	b.isMasked = masked != text.Text()
	value := b.buildValue(root, 0)
	if b.err != nil {
		return nil, b.err
	}
	return value, nil
}

var errSecondDocument = errors.New("second document")

// decodeYAMLNode returns nil for an empty text.
func decodeYAMLNode(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	switch err := decoder.Decode(&second); {
	case errors.Is(err, io.EOF), err == nil && second.Content[0].ShortTag() == "!!null":
		return first.Content[0], nil
	case err != nil:
		return nil, err
	}
	return nil, errSecondDocument
}

// yamlBuilder converts yaml.v3's nodes to Values. It must visit the nodes in source order.
type yamlBuilder struct {
	text source.Span
	cursor
	isMasked      bool
	anchored      map[*yaml.Node]*Value
	expandedCount int
	err           *SyntaxError
}

func (b *yamlBuilder) buildValue(node *yaml.Node, depth int) *Value {
	start := b.seekToByteOffset(node.Line, node.Column)
	value := &Value{Span: b.text.Sub(start, start)}
	switch {
	case b.err != nil:
	case node.Kind == yaml.AliasNode:
		value.Span.End = min(value.Span.Start+len("*")+len(node.Value), b.text.End)
		b.expandAlias(value, b.anchored[node.Alias], value.Span, depth)
	case node.Kind == yaml.ScalarNode:
		b.buildScalar(value, node)
	case depth == MaxDepth:
		b.err = newDepthError(value.Span)
	default:
		b.buildCollection(value, node, depth)
	}
	if node.Anchor != "" {
		b.anchored[node] = value
	}
	return value
}

func (b *yamlBuilder) buildScalar(value *Value, node *yaml.Node) {
	value.Kind, value.Text = String, node.Value
	if b.isMasked {
		value.Text = restoreEscapedRunes(node.Value, node.Style&yaml.DoubleQuotedStyle != 0)
	}
	value.Span.End += measureScalarLength(b.getTextFrom(value.Span.Start), value.Text, node)
	if node.Style == 0 || node.Style == yaml.TaggedStyle && isTypeTag(node.Tag) {
		value.Kind, value.Text = resolveScalarKindAndText(value.Text)
	}
}

func isTypeTag(tag string) bool {
	return tag == "!!null" || tag == "!!bool" || tag == "!!int" || tag == "!!float"
}

func (b *yamlBuilder) buildCollection(value *Value, node *yaml.Node, depth int) {
	value.Kind = List
	children := make([]*Value, len(node.Content))
	opening := value.Span.Start + measureTagAndAnchorLength(b.getTextFrom(value.Span.Start))
	value.Span.End = min(opening+1, b.text.End)
	for i, child := range node.Content {
		children[i] = b.buildValue(child, depth+1)
		value.Span.End = max(value.Span.End, children[i].Span.End)
	}
	// The pair in [a: b] is a flow mapping without braces.
	if node.Style&yaml.FlowStyle != 0 && (len(children) == 0 || children[0].Span.Start > opening) {
		value.Span.End += measureThroughClosingBracket(b.getTextFrom(value.Span.End))
	}
	if node.Kind == yaml.SequenceNode {
		value.Items = children
		return
	}
	value.Kind = Object
	for i := 0; i < len(children); i += 2 {
		value.Members = append(value.Members, Member{children[i].Text, children[i].Span, children[i+1]})
	}
	value.Members = resolveMergeKeys(value.Members)
}

// resolveMergeKeys replaces each "<<" key by the members that it merges. Explicit members take precedence.
func resolveMergeKeys(members []Member) []Member {
	var inherited []Member
	own := members[:0]
	for _, member := range members {
		switch isMerge := member.KeySpan.Text() == "<<"; {
		case isMerge && member.Value.Is(Object):
			inherited = append(inherited, member.Value.Members...)
		case isMerge && member.Value.Is(List):
			for _, item := range member.Value.Items {
				inherited = append(inherited, item.Members...)
			}
		default:
			own = append(own, member)
		}
	}
	if inherited == nil {
		return own
	}
	seenKeys := (&Value{Members: own}).mapKeysToLastIndex()
	for _, member := range inherited {
		if _, found := seenKeys[member.Key]; !found {
			seenKeys[member.Key], own = 0, append(own, member)
		}
	}
	return own
}

// expandAlias makes value a deep copy of original, the target of alias, so that the result is a tree of bounded size.
func (b *yamlBuilder) expandAlias(value, original *Value, alias source.Span, depth int) *Value {
	switch b.expandedCount++; {
	case b.err != nil:
	case original == nil, depth > MaxDepth: // nil: the alias is inside its own anchor
		b.err = newDepthError(alias)
	case b.expandedCount > MaxAliasExpansion:
		b.err = newLimitExceededError(alias, fmt.Sprintf("aliases for over %d values", MaxAliasExpansion))
	default:
		value.Kind, value.Text = original.Kind, original.Text
		for _, item := range original.Items {
			value.Items = append(value.Items, b.expandAlias(&Value{Span: item.Span}, item, alias, depth+1))
		}
		for _, member := range original.Members {
			member.Value = b.expandAlias(&Value{Span: member.Value.Span}, member.Value, alias, depth+1)
			value.Members = append(value.Members, member)
		}
	}
	return value
}

// getTextFrom returns the rest of the YAML text from offset, which is relative to the file.
func (b *yamlBuilder) getTextFrom(offset int) string { return b.text.File.Text[offset:b.text.End] }

package markdown

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"ccfg/core/source"
)

// Link is the target of a link, an image or a link definition.
type Link struct {
	// Target is the path that it names, decoded, without a query or fragment. It is "" unless the path is relative.
	Target string
	// At is the source text of the target.
	At source.Span
}

// FindRelativeLinks returns the links to relative paths, outside code, in order.
func FindRelativeLinks(body source.Span) []Link {
	links := slices.DeleteFunc(Parse(body, "](", "]:").Links, func(link Link) bool { return link.Target == "" })
	slices.SortFunc(links, func(a, b Link) int { return a.At.Start - b.At.Start })
	return links
}

// addInlineLink records destination only if isInline: that of a reference link is recorded at its definition.
func (p *markdownParser) addInlineLink(destination text.SingleLineValue, isInline bool, offset int) {
	if isInline && !destination.IsOwned() && !destination.IsEmpty() {
		p.addLink(offset+destination.Index().Start, offset+destination.Index().Stop)
	}
}

func (p *markdownParser) addLink(start, end int) {
	if p.checkBelowPartLimit(len(p.Links), start) {
		at := p.body.Sub(start, end)
		p.Links = append(p.Links, Link{toRelativePath(string(text.NewDecoder().Decode([]byte(at.Text())))), at})
	}
}

var definitionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[((?:\\.|[^][\\\n])+)\]: *(?:\n *)?(?:<(.*?)>|([^<\s]\S*))` +
		`(?:(?: +| *\n *)(?:".*"|'.*'|\([^()\n]*\)))? *(?:\n|$)`)
})

// parseLinkDefinition returns the line count of `[label]: target "title"`, or 0. Each element may start a new line.
func (p *markdownParser) parseLinkDefinition(lines []line) int {
	if first := lines[0].content(p.text); first[0] != '[' || !strings.Contains(first, "]:") {
		return 0
	}
	lines = lines[:findEndLine(lines[:min(len(lines), 3)], line.isBlank)]
	rawText, start := p.copyParagraphWithoutMarkers(lines), int(lines[0].start)
	match := definitionPattern().FindSubmatchIndex(rawText)
	if match == nil {
		return 0
	}
	if p.labels == nil {
		p.labels = map[string]bool{}
	}
	if p.checkBelowPartLimit(len(p.labels), start) {
		p.labels[util.ToLinkReference(rawText[match[2]:match[3]])] = true
		p.addLink(start+max(match[4], match[6]), start+max(match[5], match[7]))
	}
	return findEndLine(lines, func(l line) bool { return int(l.start) >= start+match[1] })
}

// definitionContext gives goldmark the link labels that the whole text defines.
type definitionContext struct {
	parser.Context
	labels map[string]bool
}

func (d definitionContext) LinkDefinition(label string) (parser.LinkDefinition, bool) {
	return parser.NewLinkDefinition(nil, nil, nil), d.labels[label]
}

func toRelativePath(destination string) string {
	if end := strings.IndexAny(destination, "?#"); end >= 0 {
		destination = destination[:end]
	}
	if first, _, _ := strings.Cut(destination, "/"); first == "" || strings.Contains(first, ":") {
		return ""
	}
	if decoded, err := url.PathUnescape(destination); err == nil {
		return decoded
	}
	return destination
}

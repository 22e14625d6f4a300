package github

import (
	"strings"

	"ccfg/core/check"
	"ccfg/review/result"
)

// maxBodySize leaves room for a heading within GitHub's 65,536 characters. It counts bytes, an upper bound.
const maxBodySize = 65_000

// Review is the request body that creates a review.
type Review struct {
	CommitID string    `json:"commit_id"`
	Event    string    `json:"event"`
	Body     string    `json:"body"`
	Comments []Comment `json:"comments"`
}

func (r Review) listDeduplicationMarkers() []marker {
	markers := parseDeduplicationMarkers(r.Body)
	for _, comment := range r.Comments {
		markers = append(markers, parseDeduplicationMarkers(comment.Body)...)
	}
	return markers
}

// Comment is an inline review comment.
type Comment struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Side string `json:"side"`
	Body string `json:"body"`
}

// locatedFinding is a finding with its marker, and whether its line is in the diff.
type locatedFinding struct {
	result.Finding
	marker   marker
	isInline bool
}

// locateFindingsInDiff looks up each finding in changes, and removes duplicates.
func locateFindingsInDiff(findings []result.Finding, changes pullRequestDiff) []locatedFinding {
	var located []locatedFinding
	seen := map[[2]string]bool{}
	for _, finding := range findings {
		finding.File = changes.resolveFileName(finding.File)
		code, inline := changes[finding.File][finding.Line]
		r := locatedFinding{finding, newDeduplicationMarker(finding, code), inline}
		if key := [2]string{r.Location(), r.marker.messageHash}; !seen[key] {
			seen[key], located = true, append(located, r)
		}
	}
	return located
}

func (r locatedFinding) renderMarkdown() string {
	heading := "**" + r.Severity.String() + "**"
	if strings.TrimSpace(r.Category) != "" {
		heading += " " + formatCodeSpan(r.Category)
	}
	if !r.isInline && r.File != "" {
		heading += " in " + formatCodeSpan(r.Location())
	}
	parts := []string{heading, escapeMarkdown(r.Message)}
	if strings.TrimSpace(r.Suggestion) != "" {
		parts = append(parts, formatCodeBlock(r.Suggestion))
	}
	return strings.Join(append(parts, r.marker.String()), "\n\n")
}

// composeReviews returns one review for all findings, or several if their text exceeds maxBodySize.
func composeReviews(findings []locatedFinding, commit string) []Review {
	newReview := func(body string) Review { return Review{commit, "COMMENT", body, []Comment{}} }
	reviews := []Review{newReview("Claude's review has " + check.FormatCount(len(findings), "new finding") + ".")}
	for _, r := range findings {
		text := r.renderMarkdown()
		if r.isInline {
			reviews[0].Comments = append(reviews[0].Comments, Comment{r.File, r.Line, "RIGHT", text})
			continue
		}
		if len(reviews[len(reviews)-1].Body)+len(text) > maxBodySize {
			reviews = append(reviews, newReview("Claude's review, continued."))
		}
		reviews[len(reviews)-1].Body += "\n\n" + text
	}
	return reviews
}

// Package github posts the findings of a review to a pull request, once each.
//
// Client.PlanReviews makes a Plan, and Client.Post sends it. marker.go recognizes findings that are already posted.
package github

import (
	"fmt"
	"slices"
	"strings"

	"ccfg/review/result"
)

// actionsBot is the author of everything written with a workflow's token.
const actionsBot = "github-actions[bot]"

// Plan is what posting will add to a pull request.
type Plan struct {
	// Reviews is empty if no finding is new.
	Reviews []Review `json:"reviews"`
	// Inline and InBody count the new findings, and Known those that are already posted.
	Inline int `json:"inline"`
	InBody int `json:"in_body"`
	Known  int `json:"already_posted"`

	target      Target
	newFindings []locatedFinding
}

// PlanReviews reads the pull request, and writes nothing.
func (c *Client) PlanReviews(target Target, findings []result.Finding) (*Plan, error) {
	plan := &Plan{target: target, Reviews: []Review{}}
	if len(findings) == 0 {
		return plan, nil
	}
	var pull struct{ Head struct{ SHA string } }
	if _, err := c.fetchJSON(c.API+target.apiPath(), &pull); err != nil {
		return nil, err
	}
	// The API returns only the latest diff, whose line numbers do not apply to another commit.
	if !strings.HasPrefix(pull.Head.SHA, target.Commit) {
		return nil, fmt.Errorf("the review is of %s, but the head of the pull request is %s; review that commit",
			target.Commit, pull.Head.SHA)
	}
	plan.target.Commit = pull.Head.SHA
	files, err := listAllPages[changedFile](c, target.apiPath()+"/files")
	if err != nil {
		return nil, err
	}
	posted, err := c.fetchOwnDeduplicationMarkers(target)
	if err != nil {
		return nil, err
	}
	located := locateFindingsInDiff(findings, newPullRequestDiff(files))
	plan.newFindings = filterUnpostedFindings(located, posted)
	plan.Known = len(located) - len(plan.newFindings)
	plan.recomposeReviews()
	return plan, nil
}

func (p *Plan) recomposeReviews() {
	if len(p.newFindings) > 0 {
		p.Reviews = composeReviews(p.newFindings, p.target.Commit)
		p.Inline = len(p.Reviews[0].Comments)
		p.InBody = len(p.newFindings) - p.Inline
	}
}

// PostReviews sends plan. One comment with an invalid position fails the whole review, and the response does not
// identify it. Post then moves every finding into the body, and updates plan.
func (c *Client) PostReviews(plan *Plan) error {
	for i, review := range plan.Reviews {
		isApplied := func() (bool, error) { return c.isReviewPosted(plan.target, review) }
		err := c.postReview(plan.target.apiPath()+"/reviews", review, isApplied)
		switch {
		case i == 0 && plan.Inline > 0 && hasStatus(err, 422):
			for i := range plan.newFindings {
				plan.newFindings[i].isInline = false
			}
			plan.recomposeReviews()
			return c.PostReviews(plan)
		case hasStatus(err, 403):
			const help = "the token needs `pull-requests: write`, which a fork's pull_request run never has"
			return fmt.Errorf("%w\n%s", err, help)
		case err != nil:
			return err
		}
	}
	return nil
}

// isReviewPosted reports whether the pull request already has every marker of review.
func (c *Client) isReviewPosted(target Target, review Review) (bool, error) {
	posted, err := c.fetchOwnDeduplicationMarkers(target)
	if err != nil {
		return false, err
	}
	missing := map[marker]int{}
	for _, m := range review.listDeduplicationMarkers() {
		missing[m]++
	}
	for _, m := range posted {
		if missing[m]--; missing[m] <= 0 {
			delete(missing, m)
		}
	}
	return len(missing) == 0, nil
}

type postedText struct {
	Body string
	User struct{ Login string }
}

// fetchOwnDeduplicationMarkers returns the markers of earlier runs. Anyone can write a marker, so only the author's are
// trusted.
func (c *Client) fetchOwnDeduplicationMarkers(target Target) ([]marker, error) {
	var marked []postedText
	for _, kind := range []string{"/comments", "/reviews"} {
		all, err := listAllPages[postedText](c, target.apiPath()+kind)
		if err != nil {
			return nil, err
		}
		isUnmarked := func(text postedText) bool { return !strings.Contains(text.Body, markerStart) }
		marked = append(marked, slices.DeleteFunc(all, isUnmarked)...)
	}
	if len(marked) == 0 {
		return nil, nil
	}
	author, err := c.resolveReviewAuthorLogin(target)
	var markers []marker
	for _, text := range marked {
		if strings.EqualFold(text.User.Login, author) {
			markers = append(markers, parseDeduplicationMarkers(text.Body)...)
		}
	}
	return markers, err
}

func (c *Client) resolveReviewAuthorLogin(target Target) (string, error) {
	if target.Author != "" {
		return target.Author, nil
	}
	var user struct{ Login string }
	_, err := c.fetchJSON(c.API+"/user", &user)
	if hasStatus(err, 403) || hasStatus(err, 404) { // a workflow's token has no user
		return actionsBot, nil
	}
	return user.Login, err
}

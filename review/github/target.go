package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"ccfg/core/check"
)

// Target is the pull request to post to.
type Target struct {
	// Repository is OWNER/NAME.
	Repository string
	Number     int
	// Commit is the reviewed commit. If empty, it is the pull request's head.
	Commit string
	// Author is the token's login. If empty, it is fetched from the API.
	Author string
}

func (t Target) apiPath() string {
	return "/repos/" + t.Repository + "/pulls/" + strconv.Itoa(t.Number)
}

// WithDefaultsFromEvent fills the target's empty fields from payload, the event that started the workflow.
func (t Target) WithDefaultsFromEvent(payload []byte) (Target, error) {
	var event struct {
		Number      int
		Issue       struct{ Number int }
		PullRequest struct {
			Number int
			Head   struct{ SHA string }
		} `json:"pull_request"`
	}
	if json.Unmarshal(payload, &event) != nil {
		return t, errors.New("is not a GitHub event")
	}
	number := cmp.Or(event.PullRequest.Number, event.Number, event.Issue.Number)
	if t.Number = cmp.Or(t.Number, number); t.Number == number {
		t.Commit = cmp.Or(t.Commit, event.PullRequest.Head.SHA)
	}
	return t, nil
}

// Validate returns an error if a field is missing or malformed.
func (t Target) Validate() error {
	switch {
	case t.Repository == "":
		return errors.New("no repository: pass --repo OWNER/NAME, or set GITHUB_REPOSITORY")
	case !regexp.MustCompile(`^[\w-]+/\.*[\w-][\w.-]*$`).MatchString(t.Repository):
		return fmt.Errorf("the repository %s is not OWNER/NAME", check.Quote(t.Repository))
	case t.Number <= 0:
		return errors.New("no pull request: pass --pr NUMBER, or run in a pull request's workflow")
	}
	return nil
}

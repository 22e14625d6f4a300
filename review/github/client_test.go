package github

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ccfg/internal/testing/githubtest"
)

func newThrottling422() githubtest.Failure {
	return githubtest.Failure{
		Status: 422, Message: "Validation Failed",
		Errors: []map[string]string{{"code": "abuse", "message": "was submitted too quickly"}},
	}
}

func newRedirect(status int, location string) githubtest.Failure {
	return githubtest.Failure{Status: status, Header: map[string]string{"Location": location}}
}

func TestThrottling422KeepsInlineComments(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.Failures = []githubtest.Failure{
			newThrottling422(),
			{Status: 422, Message: "Unprocessable Entity", Errors: []string{"Was submitted too quickly"}},
			{Status: 422, Header: map[string]string{"Retry-After": "3"}},
		}
		p.assertPost("1/0/0", newWarning("a.js", 10, "first"))
		p.assertRequests(4, 1, 1, time.Minute, 2*time.Minute, 3*time.Second)
	})
}

func TestValidation422WithExhaustedQuotaIsNotThrottling(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		header := map[string]string{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": "1030"}
		p.Failures = []githubtest.Failure{{Status: 422, Message: "Line could not be resolved", Header: header}}
		p.assertPost("0/1/0", newWarning("a.js", 10, "first"))
		p.assertRequests(2, 1, 0, time.Second)
	})
}

func TestPersistentRateLimitIsReportedAsRateLimit(t *testing.T) {
	t.Parallel()
	for _, failure := range []githubtest.Failure{newThrottling422(), {Status: 403, Message: "secondary rate limit"}} {
		runWithPullRequest(t, func(p *pullRequestFixture) {
			p.Failures = slices.Repeat([]githubtest.Failure{failure}, maxAttempts)
			p.assertPost("4 attempts", newWarning("a.js", 10, "first"))
			if strings.Contains(p.lastErr.Error(), "pull-requests: write") {
				p.t.Errorf("a rate limit is reported as a missing permission: %v", p.lastErr)
			}
			p.assertRequests(maxAttempts, 0, 0, time.Minute, 2*time.Minute, 4*time.Minute)
		})
	}
}

func TestAppliedWriteIsNotRepeated(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.Failures = []githubtest.Failure{newThrottling422()}
		p.Failures[0].Applied = true
		p.assertPost("1/1/0", newWarning("a.js", 10, "in"), newWarning("a.js", 1, "out"))
		p.assertRequests(1, 1, 1, time.Minute)
	})
}

func TestRateLimitedUserLookupPostsNothing(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.Login = "someone"
		p.assertPost("1/0/0", newWarning("a.js", 10, "first"))
		p.UserFailure = githubtest.Failure{Status: 403, Header: map[string]string{"Retry-After": "3600"}}
		p.assertPost("1h0m", newWarning("a.js", 10, "first"))
		p.assertRequests(1, 1, 1)
	})
}

func TestRenamedRepositoryGetsOneReview(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.Moved = p.URL
		p.assertPost("1/0/0", newWarning("a.js", 10, "first"))
		p.assertPost("0/0/1", newWarning("a.js", 10, "first"))
		p.assertRequests(1, 1, 1)
	})
}

func TestRedirectedWrite(t *testing.T) {
	t.Parallel()
	const reviews = "/repositories/1/pulls/7/reviews"
	runWithPullRequest(t, func(p *pullRequestFixture) {
		finding := newWarning("a.js", 10, "first")
		p.Failures = slices.Repeat([]githubtest.Failure{newRedirect(307, reviews)}, maxRedirects+1)
		p.assertPost(" 307", finding)
		p.Failures = []githubtest.Failure{newRedirect(301, reviews)}
		p.assertPost("--api-url", finding)
		p.Failures = []githubtest.Failure{newRedirect(308, reviews)}
		p.assertPost("1/0/0", finding)
		p.assertRequests(maxRedirects+4, 1, 1)
	})
}

func TestRedirectSendsNoTokenToAnotherHost(t *testing.T) {
	t.Parallel()
	var tokenCount atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			tokenCount.Add(1)
		}
		w.WriteHeader(http.StatusNotFound)
	}))
	defer other.Close()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		finding := newWarning("a.js", 10, "first")
		for _, location := range []string{other.URL + "/a", "//" + other.Listener.Addr().String() + "/a"} {
			p.Failures = []githubtest.Failure{newRedirect(307, location)}
			p.assertPost(location, finding)
		}
		p.assertRequests(2, 0, 0)
		// gh follows the redirect of a GET itself, and compares host names without the port.
		p.Moved = strings.Replace(other.URL, "127.0.0.1", "localhost", 1)
		p.assertPost(" 404", finding)
		if got := tokenCount.Swap(0); got != 0 {
			p.t.Errorf("the other host received the token %d times", got)
		}
	})
}

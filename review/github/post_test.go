package github

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ccfg/internal/testing/githubtest"
	"ccfg/review/result"
)

// installedGH is the path of the real gh, if any. Every test runs with it and with the fake.
var installedGH string

func TestMain(m *testing.M) {
	installedGH, _ = exec.LookPath("gh")
	testscript.Main(m, map[string]func(){"gh": runSelectedGH})
}

// realGHVariable selects the real gh by its path. Selecting it through PATH would prevent parallel tests.
const realGHVariable = "CCFG_TEST_REAL_GH"

func runSelectedGH() {
	realGH := os.Getenv(realGHVariable)
	if realGH == "" {
		githubtest.RunFakeGH()
		return
	}
	command := exec.Command(realGH, os.Args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); command.ProcessState == nil {
		panic(err)
	}
	os.Exit(command.ProcessState.ExitCode())
}

type pullRequestFixture struct {
	*githubtest.Server
	t       *testing.T
	target  Target
	env     map[string]string
	waits   []time.Duration
	lastErr error
}

func runWithPullRequest(t *testing.T, test func(p *pullRequestFixture)) {
	for kind, realGH := range map[string]string{"fake": "", "installed": installedGH} {
		t.Run(kind, func(t *testing.T) {
			if kind == "installed" && realGH == "" {
				t.Skip("gh is not installed")
			}
			server := githubtest.NewServer(githubtest.File{Name: "a.js", Start: 10,
				Lines: []string{"one()", "two()", "three()"}}, githubtest.File{Name: "logo.png"})
			defer server.Close()
			env := map[string]string{
				"GITHUB_TOKEN": githubtest.Token, "HOME": t.TempDir(), "PATH": os.Getenv("PATH"),
				"GORACE": os.Getenv("GORACE"), "GH_FORCE_TTY": "80", "CLICOLOR_FORCE": "1", realGHVariable: realGH,
			}
			test(&pullRequestFixture{Server: server, t: t, env: env,
				target: Target{Repository: githubtest.Repository, Number: githubtest.Number}})
		})
	}
}

// assertPost posts findings. want is the counts "inline/in body/known", or a value that the error must name.
func (p *pullRequestFixture) assertPost(want string, findings ...result.Finding) {
	p.t.Helper()
	p.SynchronizeWithHandlers()
	defer p.SynchronizeWithHandlers()
	client := &Client{
		API: p.URL, Send: NewCLITransport(p.env), Now: func() time.Time { return time.Unix(1000, 0) },
		Wait: func(delay time.Duration, _ string) { p.waits = append(p.waits, delay) },
	}
	plan, err := client.PlanReviews(p.target, findings)
	if err == nil {
		err = client.PostReviews(plan)
	}
	p.lastErr = err
	if err != nil && !strings.Contains(err.Error(), want) {
		p.t.Fatalf("got %v, want %s", err, want)
	} else if err == nil && fmt.Sprintf("%d/%d/%d", plan.Inline, plan.InBody, plan.Known) != want {
		p.t.Fatalf("got %d/%d/%d, want %s", plan.Inline, plan.InBody, plan.Known, want)
	}
}

func (p *pullRequestFixture) assertRequests(writes, reviews, comments int, waits ...time.Duration) {
	p.t.Helper()
	if p.Writes != writes || len(p.Reviews) != reviews || len(p.Comments) != comments || !slices.Equal(p.waits, waits) {
		p.t.Fatalf("got %d writes, %d reviews, %d comments and the waits %v", p.Writes, len(p.Reviews), len(p.Comments),
			p.waits)
	}
}

func newWarning(file string, line int, message string) result.Finding {
	return result.Finding{File: file, Line: line, Severity: result.Warning, Category: "tests", Message: message}
}

func TestEachFindingIsPostedOnce(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.assertPost("0/0/0")
		findings := []result.Finding{
			newWarning("a.js", 10, "first"), newWarning("./a.js", 10, "first"), newWarning("b/a.js", 12, "last"),
			newWarning("a.js", 13, "past the hunk"), newWarning("logo.png", 1, "no patch"),
			newWarning("other.js", 1, "unchanged"),
		}
		p.assertPost("2/3/0", findings...)
		p.assertPost("0/0/5", findings...)
		p.assertRequests(1, 1, 2)
		if body := p.Reviews[0].Body; !strings.Contains(body, "**warning** `tests` in `a.js:13`\n\npast the hunk\n") {
			p.t.Error(body)
		}
	})
}

func TestPostedFindingsAreRecognized(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.assertPost("2/0/0", newWarning("a.js", 10, "first"), newWarning("a.js", 11, "second"))
		p.Head, p.Comments[0].Line = strings.Repeat("b", 40), nil
		p.Files[0] = githubtest.File{Name: "a.js", Start: 40, Lines: []string{"  one()", "edited()", "three()"}}
		moved := []result.Finding{newWarning("a.js", 40, "reworded"), newWarning("a.js", 41, "second")}
		p.assertPost("0/0/2", moved...)
		more := slices.Concat(moved,
			[]result.Finding{newWarning("a.js", 40, "another on that line"), newWarning("a.js", 42, "third")})
		p.assertPost("2/0/2", more...)
		p.assertPost("0/0/4", more...)
		more[1].Severity = result.Blocker
		p.assertPost("1/0/3", more...)
		p.assertPost("0/0/4", more...)
		p.assertRequests(3, 3, 5)
	})
}

func TestOnlyOwnMarkersCount(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		finding := newWarning("a.js", 10, "first")
		p.Login = "someone"
		p.assertPost("1/0/0", finding)
		p.assertPost("0/0/1", finding)
		p.Login = ""
		p.assertPost("1/0/0", finding)
		p.Comments[0].User.Login, p.Comments, p.target.Author = "app[bot]", p.Comments[:1], "app[bot]"
		p.assertPost("0/0/1", finding)
	})
}

func TestPagesAreFollowedOnOneHost(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.Files, p.Comments, p.Reviews = append(make([]githubtest.File, 250), p.Files...), make([]githubtest.Post, 200),
			make([]githubtest.Post, 100)
		findings := []result.Finding{newWarning("a.js", 10, "in"), newWarning("a.js", 1, "out")}
		p.assertPost("1/1/0", findings...)
		p.assertPost("0/0/2", findings...)
		other := githubtest.NewServer()
		defer other.Close()
		p.NextPage = other.URL
		p.assertPost("outside "+p.URL, findings...)
	})
}

func TestRateLimitsAreObeyed(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.Failures = []githubtest.Failure{
			{Status: 429, Header: map[string]string{"Retry-After": "7"}},
			{Status: 403, Message: "You have exceeded a secondary rate limit"},
			{Status: 403, Header: map[string]string{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": "1030"}},
		}
		p.assertPost("1/0/0", newWarning("a.js", 10, "first"))
		p.assertRequests(4, 1, 1, 7*time.Second, 2*time.Minute, 31*time.Second)
	})
}

func TestPermanentFailures(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		finding := newWarning("a.js", 10, "first")
		for want, failure := range map[string]githubtest.Failure{
			"pull-requests: write": {Status: 403, Message: "Resource not accessible by integration"},
			"502":                  {Status: 502},
			"1h0m":                 {Status: 429, Header: map[string]string{"Retry-After": "3600"}},
		} {
			p.Failures = []githubtest.Failure{failure}
			p.assertPost(want, finding)
		}
		p.target.Commit = "bbbbbbb"
		p.assertPost("bbbbbbb", finding)
		p.env["GH_TOKEN"] = "wrong"
		p.assertPost("401: Bad credentials", finding)
		p.assertRequests(3, 0, 0)
	})
}

func TestMissingGHIsReported(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.assertPost("PATH", newWarning("a.js", 10, "first"))
	})
}

func TestRejectedInlineCommentsMoveToBody(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		p.Failures = []githubtest.Failure{{Status: 422, Message: "Line could not be resolved"}}
		findings := []result.Finding{newWarning("a.js", 10, "in"), newWarning("a.js", 1, "out")}
		p.assertPost("0/2/0", findings...)
		p.assertPost("0/0/2", findings...)
		p.assertRequests(2, 1, 0, time.Second)
	})
}

func TestLongTextIsSplitAcrossReviews(t *testing.T) {
	t.Parallel()
	runWithPullRequest(t, func(p *pullRequestFixture) {
		var findings []result.Finding
		for line := 8; line <= 10; line++ {
			finding := newWarning("a.js", line, strings.Repeat("&", 70_000+line))
			finding.Suggestion = strings.Repeat("`", 70_000)
			findings = append(findings, finding)
		}
		p.assertPost("1/2/0", findings...)
		p.assertPost("0/0/3", findings...)
		p.assertRequests(2, 2, 1, time.Second)
	})
}

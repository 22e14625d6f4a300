package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccfg/core/check"
	"ccfg/internal/output/terminal"
	"ccfg/review/github"
)

func newReviewPostCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "post RESULT",
		Short: "Post a review's new findings to its pull request",
		Long: `Post one review on the head commit. Findings on a line of the diff become inline comments, and the others
go in the review body. Findings that an earlier run posted are skipped.
Requires the GitHub CLI (gh) and a token in GH_TOKEN or GITHUB_TOKEN.
In GitHub Actions, the pull request is read from the event.

Exit status: 0 posted or nothing to post, regardless of the findings; 2 not reviewed, or posting failed.`,
		Example: "  ccfg review post result.json\n  ccfg review post result.json --repo OWNER/NAME --pr 12 --dry-run",
		Args:    requireOneResultFileArg,
	}
	var target github.Target
	format, schemaPath, flags := addFormatFlag(command), addSchemaFlag(command), command.Flags()
	flags.StringVar(&target.Repository, "repo", "", "the repository, as `OWNER/NAME` (default $GITHUB_REPOSITORY)")
	flags.IntVar(&target.Number, "pr", 0, "the pull request's `NUMBER` (default from the event)")
	flags.StringVar(&target.Commit, "commit", "", "the `SHA` that was reviewed (default from the event, or the head)")
	flags.StringVar(&target.Author, "author", "", "the token's `LOGIN`; required only for a GitHub App token")
	eventPath := flags.String("event", "", "the workflow's event `FILE` (default $GITHUB_EVENT_PATH)")
	apiURL := flags.String("api-url", "", "the API's `URL` (default $GITHUB_API_URL, or https://api.github.com)")
	dryRun := flags.Bool("dry-run", false, "print the review without posting it")
	command.RunE = func(_ *cobra.Command, args []string) error {
		findings, err := a.readReviewFindings(args[0], *schemaPath)
		if err != nil {
			return err
		}
		if target, err = a.resolvePullRequestTarget(target, *eventPath); err != nil {
			return err
		}
		client, err := a.newGitHubClient(*apiURL)
		if err != nil {
			return err
		}
		plan, err := client.PlanReviews(target, findings)
		if err == nil && !*dryRun {
			err = client.PostReviews(plan)
		}
		if err != nil {
			return err
		}
		if *format == "json" {
			return a.out.PrintJSON(jsonPostResult{terminal.FormatVersion, *dryRun, plan})
		}
		printPostResult(a.out, plan, *dryRun)
		return nil
	}
	return command
}

type jsonPostResult struct {
	Version int  `json:"version"`
	DryRun  bool `json:"dry_run"`
	*github.Plan
}

func (a *app) resolvePullRequestTarget(target github.Target, eventPath string) (github.Target, error) {
	target.Repository = cmp.Or(target.Repository, a.host.Env["GITHUB_REPOSITORY"])
	if eventPath = cmp.Or(eventPath, a.host.Env["GITHUB_EVENT_PATH"]); eventPath != "" {
		file, err := a.readFile(eventPath)
		if err != nil {
			return target, err
		}
		if target, err = target.WithDefaultsFromEvent([]byte(file.Text)); err != nil {
			return target, fmt.Errorf("%s %w", eventPath, err)
		}
	}
	return target, target.Validate()
}

func (a *app) newGitHubClient(apiURL string) (*github.Client, error) {
	apiURL = strings.TrimRight(cmp.Or(apiURL, a.host.Env["GITHUB_API_URL"], "https://api.github.com"), "/")
	if !strings.HasPrefix(apiURL, "https://") && !strings.HasPrefix(apiURL, "http://") {
		return nil, fmt.Errorf("the API URL %s does not start with https:// or http://", check.Quote(apiURL))
	}
	wait := func(delay time.Duration, reason string) {
		if reason != "" {
			a.printStatus("waiting %v: %s", delay, reason)
		}
		time.Sleep(delay)
	}
	return &github.Client{API: apiURL, Send: github.NewCLITransport(a.host.Env), Wait: wait, Now: time.Now}, nil
}

func printPostResult(out *terminal.Printer, plan *github.Plan, dryRun bool) {
	verb := "posted"
	if dryRun {
		verb = "would post"
		for _, review := range plan.Reviews {
			out.PrintLine("%s", terminal.Bold.Apply("review of "+review.CommitID))
			out.PrintText(review.Body+"\n\n", terminal.Plain)
			for _, comment := range review.Comments {
				out.PrintLine("%s", terminal.Bold.Apply(fmt.Sprintf("%s:%d", comment.Path, comment.Line)))
				out.PrintText(comment.Body+"\n\n", terminal.Plain)
			}
		}
	}
	if len(plan.Reviews) == 0 {
		out.PrintLine("no new findings to post; %d already posted", plan.Known)
		return
	}
	out.PrintLine("%s %s: %d inline, %d in the body; %d already posted",
		verb, check.FormatCount(plan.Inline+plan.InBody, "finding"), plan.Inline, plan.InBody, plan.Known)
}

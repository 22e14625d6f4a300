package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"ccfg/internal/testing/githubtest"
	"ccfg/internal/testing/golden"
)

func TestReviewPostInWorkflow(t *testing.T) {
	server := githubtest.NewServer(githubtest.File{Name: "src/cart.js", Start: 12, Lines: []string{"log(token)"}})
	defer server.Close()
	ccfg := cliRunner{t: t, dir: createTempDir(t)}
	token := "ghp_" + strings.Repeat("aB3xY9", 6)
	output, err := os.ReadFile("../../testdata/cases/review/envelopes/findings.json")
	assertNoError(t, err)
	for name, text := range map[string]string{
		"result.json": strings.ReplaceAll(string(output), "Remove the call.", "Remove "+token),
		"event.json": fmt.Sprintf(`{"pull_request": {"number": %d, "head": {"sha": %q}}}`,
			githubtest.Number, server.Head),
	} {
		assertNoError(t, os.WriteFile(filepath.Join(ccfg.dir, name), []byte(text), 0o644))
	}
	ccfg.host.Env = map[string]string{
		"GITHUB_API_URL":    server.URL + "/",
		"GITHUB_TOKEN":      githubtest.Token,
		"GITHUB_REPOSITORY": githubtest.Repository,
		"GITHUB_EVENT_PATH": "event.json",
		"HOME":              ccfg.dir,
	}
	messages := golden.NewMessages(t)
	for i, step := range []struct {
		args, want     string
		status, writes int
	}{
		{"gate", "Remove [hidden]", 1, 0},
		{"gate --format json", "Remove [hidden]", 1, 0},
		{"post --repo ../x", "../x", 2, 0},
		{"post --pr 8", "404", 2, 0},
		{"post --api-url localhost", "https://", 2, 0},
		{"post --dry-run", "2", 0, 0},
		{"post --dry-run --format json", `"commit_id": "` + server.Head, 0, 0},
		{"post", "2", 0, 1},
		{"post", "2", 0, 1},
	} {
		got := ccfg.run(strings.Fields("review " + step.args + " result.json")...)
		server.SynchronizeWithHandlers()
		printed := got.stdout + got.stderr
		messages.Add(strconv.Itoa(i)+" "+step.args, strings.ReplaceAll(printed, server.URL, "$SERVER"))
		if !strings.Contains(printed, step.want) || strings.Contains(printed, token) {
			t.Errorf("%s: want %q and no token, got:\n%s", step.args, step.want, printed)
		}
		if got.status != step.status || server.Writes != step.writes {
			t.Errorf("%s: exit %d after %d writes:\n%s", step.args, got.status, server.Writes, printed)
		}
	}
	if body := server.Comments[0].Body; !strings.Contains(body, `Remove \[hidden\]`) {
		t.Errorf("posted %s", body)
	}
}

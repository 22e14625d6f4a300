package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ccfg/core/git"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// TestFrontEndsAgree checks on every recorded case that `lint`, `lint --staged` on a first commit
// and the language server report the same findings.
func TestFrontEndsAgree(t *testing.T) {
	forEachCase(t, func(r caseFixture) {
		ccfg := r.newRootRunner()
		stageFirstCommit(ccfg)
		repo, err := git.ListFiles(vfs.NewTree(vfs.Disk{}), ccfg.dir)
		assertNoError(r.t, err)
		want := ccfg.runLint()
		assertSameFindings(r.t, repo, "language server", collectDiagnostics(ccfg, repo, want), want)

		// A file that git ignores is no part of a commit.
		want = slices.DeleteFunc(want, func(f jsonFinding) bool { return repo.Git.IsIgnored(repo.Abs(f.File)) })
		var staged struct{ Findings []jsonFinding }
		ccfg.runJSON(&staged, "lint", "--staged")
		assertSameFindings(r.t, repo, "lint --staged", staged.Findings, want)
	})
}

// stageFirstCommit makes s.dir a repository without a commit, and stages all its files.
func stageFirstCommit(s cliRunner) {
	// With --ignore-errors, exit status 1 means that git skipped a nested repository that has no commit.
	add := []string{"add", "--all", "--ignore-errors"}
	for _, args := range [][]string{{"init", "--template="}, {"update-ref", "-d", "HEAD"}, add} {
		command := exec.Command("git", args...)
		command.Dir, command.Env = s.dir, []string{"HOME=" + s.host.Home, "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := command.CombinedOutput(); err != nil && command.ProcessState.ExitCode() != 1 {
			s.t.Fatalf("git %q: %v\n%s", args, err, output)
		}
	}
}

func assertSameFindings(t testing.TB, repo *vfs.Repo, frontEnd string, got, want []jsonFinding) {
	t.Helper()
	format := func(findings []jsonFinding) []string {
		var lines []string
		for _, f := range findings {
			name := vfs.Rel(repo.Root, repo.Resolve(vfs.Abs(repo.Root, f.File))) // an editor shows a symlink's target
			lines = append(lines,
				fmt.Sprintf("%s:%d:%d: %s: %s [%s]", name, f.Line, f.Column, f.Severity, f.Message, f.Check))
		}
		return slices.Compact(slices.Sorted(slices.Values(lines)))
	}
	if got, want := format(got), format(want); !slices.Equal(got, want) {
		t.Errorf("%s reports:\n%s\nlint reports:\n%s", frontEnd, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// collectDiagnostics runs `ccfg lsp` and returns its final diagnostics. The server publishes info findings only for
// open documents, so this opens every file of repo and every file of expected.
func collectDiagnostics(s cliRunner, repo *vfs.Repo, expected []jsonFinding) (findings []jsonFinding) {
	type object = map[string]any
	var stdin, stdout, stderr bytes.Buffer
	send := func(message object) {
		body, err := json.Marshal(message)
		assertNoError(s.t, err)
		fmt.Fprintf(&stdin, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	formatURI := func(name string) string { return (&url.URL{Scheme: "file", Path: name}).String() }
	capabilities := object{"general": object{"positionEncodings": []string{"utf-32"}}}
	send(object{"id": 1, "method": "initialize",
		"params": object{"rootUri": formatURI(s.dir), "capabilities": capabilities}})
	send(object{"method": "initialized", "params": object{}})
	names := slices.Clone(repo.Paths)
	for _, f := range expected {
		names = append(names, f.File)
	}
	for _, name := range names {
		// The protocol cannot transmit invalid UTF-8, so such a file stays closed.
		if file, err := repo.Read(vfs.Abs(repo.Root, name)); err == nil && utf8.ValidString(file.Text) {
			document := object{"uri": formatURI(file.Path), "text": strings.TrimPrefix(file.Text, source.BOM)}
			send(object{"method": "textDocument/didOpen", "params": object{"textDocument": document}})
		}
	}
	server := &app{host: s.host, workDir: s.dir, stdin: &stdin, stdout: &stdout, stderr: &stderr}
	if status := run(server, []string{"lsp"}); status != 0 || stderr.Len() > 0 {
		s.t.Fatalf("ccfg lsp: exit status %d\n%s", status, &stderr)
	}
	for uri, diagnostics := range readPublishedDiagnostics(s.t, bufio.NewReader(&stdout)) {
		parsed, err := url.Parse(uri)
		assertNoError(s.t, err)
		for _, d := range diagnostics {
			message, _, _ := strings.Cut(d.Message, "\n") // the second line is the help text
			findings = append(findings, jsonFinding{
				File: parsed.Path, Line: d.Range.Start.Line + 1, Column: d.Range.Start.Character + 1,
				Severity: []string{1: "error", 2: "warning", 3: "info"}[d.Severity], Check: d.Code, Message: message,
			})
		}
	}
	return findings
}

type lspDiagnostic struct {
	Range         struct{ Start struct{ Line, Character int } }
	Severity      int
	Code, Message string
}

// readPublishedDiagnostics returns the last diagnostics in output for each URI.
func readPublishedDiagnostics(t testing.TB, output *bufio.Reader) map[string][]lspDiagnostic {
	byURI := map[string][]lspDiagnostic{}
	for {
		var length int
		if _, err := fmt.Fscanf(output, "Content-Length: %d\r\n\r\n", &length); err != nil {
			return byURI
		}
		var message struct {
			Params struct {
				URI         string
				Diagnostics []lspDiagnostic
			}
		}
		body := make([]byte, length)
		_, err := io.ReadFull(output, body)
		assertNoError(t, err)
		assertNoError(t, json.Unmarshal(body, &message))
		byURI[message.Params.URI] = message.Params.Diagnostics
	}
}

package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const requestTimeout = time.Minute

// Response is an HTTP response from the API.
type Response struct {
	Status int
	// Header has lower-case keys.
	Header map[string]string
	Body   []byte
}

// Transport sends one request. A response with any status is not an error.
type Transport func(method, url string, body []byte) (*Response, error)

// NewCLITransport returns a Transport that runs `gh api` with env. Linking net/http would slow every command's startup.
func NewCLITransport(env map[string]string) Transport {
	var environ []string
	for name, value := range env {
		environ = append(environ, name+"="+value)
	}
	// gh sends these two only to github.com; every other host gets the enterprise token.
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN"} {
		if env[name] != "" && env["GH_ENTERPRISE_TOKEN"] == "" && env["GITHUB_ENTERPRISE_TOKEN"] == "" {
			environ = append(environ, "GH_ENTERPRISE_TOKEN="+env[name])
		}
	}
	environ = append(environ, "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=0", "GH_PROMPT_DISABLED=1",
		"GH_FORCE_TTY=", "GH_DEBUG=0", "CLICOLOR_FORCE=0", "NO_COLOR=1")
	return func(method, url string, body []byte) (*Response, error) { return runGH(environ, method, url, body) }
}

func runGH(environ []string, method, url string, body []byte) (*Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	args := []string{"api", "--include", "--method", method, "--header", "Accept: application/vnd.github+json"}
	if body != nil {
		args = append(args, "--input", "-")
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, "gh", append(args, url)...)
	command.Env, command.Stdin, command.Stdout, command.Stderr = environ, bytes.NewReader(body), &stdout, &stderr
	command.WaitDelay = time.Second
	err := command.Run()
	// gh prints the response and then fails for any status from 300.
	if response, ok := parseResponse(stdout.String()); ok && (err == nil || response.Status >= 300) {
		return response, nil
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("posting requires gh, the GitHub CLI, on the PATH")
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s %s: no response within %v", method, url, requestTimeout)
	}
	return nil, fmt.Errorf("%s %s: gh received no response: %s", method, url, strings.TrimSpace(stderr.String()))
}

// parseResponse reads what `gh api --include` prints: a status line, the headers, an empty line and the body.
func parseResponse(output string) (*Response, bool) {
	first, rest, _ := strings.Cut(output, "\n")
	response := &Response{Header: map[string]string{}}
	_, err := fmt.Sscanf(first, "HTTP/%s %d", new(string), &response.Status)
	for line := range strings.Lines(rest) {
		rest = rest[len(line):]
		name, value, found := strings.Cut(line, ":")
		if !found {
			break
		}
		response.Header[strings.ToLower(name)] = strings.TrimSpace(value)
	}
	response.Body = []byte(rest)
	return response, err == nil
}

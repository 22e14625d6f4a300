package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"ccfg/internal/testing/cases"
)

const launchTimeout = 90 * time.Second

// launchSpec is the driver's input: one launch.
type launchSpec struct {
	Prompt string
	Args   []string
	Calls  []cases.Call
}

// runSandboxDriver runs within the sandbox: it serves the mock API, runs Claude Code against it, and prints the
// transcript.
func runSandboxDriver(stdin io.Reader, stdout io.Writer) error {
	const debugLog = "/tmp/debug.log"
	var job launchSpec
	if err := json.NewDecoder(stdin).Decode(&job); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	api := &mockAPI{script: job.Calls, trace: traceFile(tracePath)}
	go func() { _ = http.Serve(listener, api) }()

	args := []string{"-p", job.Prompt, "--debug-file", debugLog}
	if !slices.Contains(job.Args, "--output-format") {
		args = append(args, "--output-format", "stream-json", "--verbose")
	}
	ctx, cancel := context.WithTimeout(context.Background(), launchTimeout)
	defer cancel()
	var printed, stderr strings.Builder
	claude := exec.CommandContext(ctx, claudePath, append(args, job.Args...)...)
	claude.Stdout, claude.Stderr, claude.WaitDelay = &printed, &stderr, 2*time.Second
	claude.Env = append(os.Environ(),
		"ANTHROPIC_API_KEY=not-a-key", "ANTHROPIC_BASE_URL=http://"+address,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "MCP_TIMEOUT=5000")
	if err := claude.Run(); claude.ProcessState == nil || ctx.Err() != nil {
		return fmt.Errorf("the launch did not complete: %w", errors.Join(err, ctx.Err()))
	}
	debug, _ := os.ReadFile(debugLog) // missing if the flags were rejected
	return json.NewEncoder(stdout).Encode(transcript{
		Exit: claude.ProcessState.ExitCode(), Stdout: printed.String(), Stderr: stderr.String(),
		Trace: api.trace.readLines(), Requests: api.listRequests(), Debug: string(debug),
	})
}

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ccfg/core/claude"
	"ccfg/internal/testing/golden"
)

// transcriptVariable names the file to which each ccfg process of a script appends its arguments, output and exit
// status. A script clears the variable to stop recording.
const transcriptVariable = "CCFG_TEST_TRANSCRIPT"

// runRecordedMain is the ccfg command of the scripts. It records in the ccfg process, not in the script runner, so the
// transcript includes the runs that a Git hook or a shell starts and excludes the output of every other program.
func runRecordedMain() {
	transcriptPath := os.Getenv(transcriptVariable)
	if transcriptPath == "" {
		main()
	}
	status, err := recordChildProcess(transcriptPath)
	if err != nil {
		panic(err)
	}
	os.Exit(status)
}

// recordChildProcess repeats the current command line in a child process, because main never returns.
func recordChildProcess(transcriptPath string) (status int, err error) {
	executable, err := os.Executable()
	if err != nil {
		return 0, err
	}
	var stdout, stderr strings.Builder
	child := exec.Command(executable, os.Args[1:]...)
	child.Env = append(os.Environ(), transcriptVariable+"=")
	child.Stdin = os.Stdin
	child.Stdout, child.Stderr = io.MultiWriter(&stdout, os.Stdout), io.MultiWriter(&stderr, os.Stderr)
	if err := child.Run(); child.ProcessState == nil {
		return 0, err
	}
	status = child.ProcessState.ExitCode()

	transcript, err := os.OpenFile(transcriptPath, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return 0, err
	}
	if _, err := transcript.WriteString(formatRun(os.Args[1:], stdout.String(), stderr.String(), status)); err != nil {
		return 0, err
	}
	return status, transcript.Close()
}

// formatRun returns the transcript entry of one ccfg run.
func formatRun(args []string, stdout, stderr string, status int) string {
	entry := "$ ccfg"
	for _, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " \n") {
			arg = strconv.Quote(arg)
		}
		entry += " " + arg
	}
	if strings.HasPrefix(strings.ToLower(stdout), "<!doctype html") {
		stdout = "[HTML page]\n" // The page has its own tests.
	}
	entry += "\n" + stdout
	if stderr != "" {
		entry += "[stderr]\n" + stderr
	}
	return entry + fmt.Sprintf("[exit status %d]\n\n", status)
}

// recordTranscript compares the ccfg runs of env's script with goldenDir/NAME.txt, unless the script fails or skips.
func recordTranscript(env *testscript.Env, goldenDir string) error {
	t := env.T().(testing.TB)
	transcriptPath := filepath.Join(t.TempDir(), "transcript.txt")
	env.Setenv(transcriptVariable, transcriptPath)
	t.Cleanup(func() {
		if t.Failed() || t.Skipped() {
			return
		}
		transcript, err := os.ReadFile(transcriptPath)
		assertNoError(t, err)
		goldenPath := filepath.Join(goldenDir, path.Base(t.Name())+".txt")
		golden.AssertFile(t, goldenPath, normalizeTranscript(string(transcript), env.WorkDir))
	})
	return os.WriteFile(transcriptPath, nil, 0o644)
}

var (
	objectIDPattern = regexp.MustCompile(`\b[0-9a-f]{40}\b`)
	// The SARIF rules repeat docs/checks.md, and their indexes change with each new check.
	sarifRulesPattern    = regexp.MustCompile(`(?ms)^ {10}"rules": \[$.*?^ {10}\],?\n|^ +"ruleIndex": \d+,\n`)
	contentLengthPattern = regexp.MustCompile(`Content-Length: \d+\r\n\r\n`)
)

// normalizeTranscript replaces the values that depend on the machine, the run or the release.
func normalizeTranscript(transcript, workDir string) string {
	transcript = strings.NewReplacer(workDir, "$WORK", claude.Release, "$CLAUDE_RELEASE").Replace(transcript)
	transcript = objectIDPattern.ReplaceAllLiteralString(transcript, "$OBJECT_ID")
	transcript = sarifRulesPattern.ReplaceAllLiteralString(transcript, "")
	return contentLengthPattern.ReplaceAllLiteralString(transcript, "\n")
}

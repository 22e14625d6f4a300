package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ccfg/core/claude"
	"ccfg/internal/testing/githubtest"
)

func TestMain(m *testing.M) {
	testscript.Main(testSuite{m}, map[string]func(){"ccfg": runRecordedMain, "gh": githubtest.RunFakeGH})
}

// testSuite adds setup and teardown to the test process. The ccfg and gh processes of the scripts do not run them.
type testSuite struct{ *testing.M }

// sharedTempDir is the parent directory of the fixtures that several tests read.
var sharedTempDir string

func (s testSuite) Run() int {
	debug.SetGCPercent(gcPercent)
	var err error
	if sharedTempDir, err = os.MkdirTemp("", "ccfg"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(sharedTempDir) }()
	return s.M.Run()
}

// TestScripts runs the scripts in testdata/script. They assert behavior and are never regenerated.
// Message wording is pinned only by their transcripts in testdata/transcripts, which -update regenerates.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			return errors.Join(setUpScript(env), recordTranscript(env, "testdata/transcripts"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

func setUpScript(env *testscript.Env) error {
	env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GORACE", os.Getenv("GORACE"))
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.invalid")
		env.Setenv("GIT_"+role+"_DATE", "2020-01-01T00:00:00Z")
	}
	return os.MkdirAll(env.Getenv("HOME"), 0o755)
}

// expectStatus is the script command `status N PROGRAM ARG...`, which runs PROGRAM and expects exit status N.
func expectStatus(script *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := script.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		script.Fatalf("%s, want %s", got, args[0])
	}
}

// cliRunner runs ccfg in the test process, with host as the machine and dir as the current directory.
type cliRunner struct {
	t    testing.TB
	host claude.Host
	dir  string
}

type runResult struct {
	stdout, stderr string
	status         int
}

func (s cliRunner) run(args ...string) runResult {
	var stdout, stderr bytes.Buffer
	stdin := strings.NewReader("")
	status := run(&app{host: s.host, workDir: s.dir, stdin: stdin, stdout: &stdout, stderr: &stderr}, args)
	return runResult{stdout.String(), stderr.String(), status}
}

func (s cliRunner) runJSON(target any, args ...string) {
	s.t.Helper()
	got := s.run(append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(got.stdout), target); err != nil {
		s.t.Fatalf("ccfg %q: exit %d: %v\n%s", args, got.status, err, got.stderr)
	}
}

type jsonFinding struct {
	File, Severity, Check, Message, Help, Fix string
	UnsafeFix                                 string `json:"unsafe_fix"`
	UnsafeReason                              string `json:"unsafe_reason"`
	Line, Column                              int
}

func (s cliRunner) runLint() []jsonFinding {
	s.t.Helper()
	var report struct{ Findings []jsonFinding }
	s.runJSON(&report, "lint")
	return report.Findings
}

// createTempDir returns a directory whose path, unlike that of t.TempDir, has no symlink and no glob metacharacter.
func createTempDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "ccfg")
	assertNoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	assertNoError(t, err)
	return dir
}

func assertNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

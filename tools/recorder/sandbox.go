package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"ccfg/internal/testing/cases"
)

// Locations inside the sandbox. Cases refer to scriptPath, tracePath and address.
const (
	claudePath = "/opt/claude"
	driverPath = "/opt/driver"
	stubPath   = "/opt/stub"
	scriptPath = "/opt/oracle/mcp_stub.py"
	tracePath  = cases.Root + "/trace"
	address    = "127.0.0.1:8765"
)

// stubScript starts the stub. It is both shell and Python, since cases run it either way.
const stubScript = `#!/bin/sh
"exec" "` + stubPath + `" "$@"
import os, sys
os.execv("` + stubPath + `", ["` + stubPath + `"] + sys.argv[1:])
`

// sandbox runs one release with only a loopback network, no inherited environment, and only /usr and a case mounted.
type sandbox struct {
	version, claude, self, script string
	// transcriptDir is "" if transcripts are not saved.
	transcriptDir string
}

func newSandbox(release, transcriptDir string) (*sandbox, error) {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return nil, errors.New("recording needs Linux with bubblewrap: apt-get install bubblewrap")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	version, claude, err := installRelease(release)
	if err != nil {
		return nil, err
	}
	script := filepath.Join(filepath.Dir(claude), filepath.Base(scriptPath))
	return &sandbox{version, claude, self, script, transcriptDir}, os.WriteFile(script, []byte(stubScript), 0o755)
}

// installRelease fetches a release from npm into the user's cache, without running any of its scripts.
func installRelease(release string) (version, program string, err error) {
	name := "@anthropic-ai/claude-code-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	isVersion := regexp.MustCompile(`^\d+\.\d+\.\d+[\w.-]*$`).MatchString
	if version = release; !isVersion(release) {
		tagged, err := runAndCaptureStdout(exec.Command("npm", "view", "@anthropic-ai/claude-code@"+release, "version"))
		if version = strings.TrimSpace(string(tagged)); !isVersion(version) {
			return "", "", errors.Join(fmt.Errorf("npm knows no single release %q", release), err)
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", "", err
	}
	installDir := filepath.Join(cache, "ccfg-recorder", version)
	program = filepath.Join(installDir, "node_modules", name, "claude")
	if _, err = os.Stat(program); err != nil {
		_, err = runAndCaptureStdout(exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund",
			"--prefix",
			installDir, name+"@"+version))
	}
	return version, program, err
}

// runAndCaptureStdout returns the standard output of command. An error includes its standard error.
func runAndCaptureStdout(command *exec.Cmd) ([]byte, error) {
	stdout, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", command.Args[0], err, bytes.TrimSpace(failed.Stderr))
	}
	return stdout, err
}

// launchCase starts Claude Code once in a fresh copy of a case, with a model that makes these calls.
func (s *sandbox) launchCase(c *cases.Case, calls []cases.Call) (*transcript, error) {
	dir, err := os.MkdirTemp("", "recorder")
	if err != nil {
		return nil, err
	}
	defer removeTree(dir)
	if err := c.WriteTree(cases.Layout{Dir: dir, Relocate: func(name string) string { return name }}); err != nil {
		return nil, err
	}
	if c.Spec.Setup != "" {
		if _, err := s.runCommand(dir, "repo", nil, nil, "sh", "-ec", c.Spec.Setup); err != nil {
			return nil, fmt.Errorf("setup: %w", err)
		}
	}
	job := launchSpec{Prompt: "hello", Args: c.Spec.Args, Calls: calls}
	if c.Spec.Prompt != nil {
		job.Prompt = *c.Spec.Prompt
	}
	input, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	data, err := s.runCommand(dir, c.Spec.Cwd, c.Spec.Env, input, driverPath)
	if err != nil {
		return nil, err
	}
	run := new(transcript)
	return run, errors.Join(json.Unmarshal(data, run), s.saveTranscript(c, data))
}

// saveTranscript appends transcript as one line to the case's file in s.transcriptDir.
func (s *sandbox) saveTranscript(c *cases.Case, transcript []byte) error {
	if s.transcriptDir == "" {
		return nil
	}
	name := filepath.Join(s.transcriptDir, c.Name()+".jsonl")
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return appendToFile(name, string(transcript))
}

func (s *sandbox) runCommand(sandboxRootDir, cwd string, env map[string]string, stdin []byte, argv ...string) ([]byte,
	error) {
	ctx, cancel := context.WithTimeout(context.Background(), launchTimeout+30*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, "bwrap", append(s.buildBubblewrapArgs(sandboxRootDir, cwd, env), argv...)...)
	// bubblewrap is the sandbox's first process, so its own environment must be empty too.
	command.Stdin, command.Env = bytes.NewReader(stdin), []string{}
	return runAndCaptureStdout(command)
}

func (s *sandbox) buildBubblewrapArgs(sandboxRootDir, cwd string, env map[string]string) []string {
	options := strings.Fields(`--unshare-all --die-with-parent --new-session --clearenv --uid 1000 --gid 1000
		--ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64
		--ro-bind-try /etc/alternatives /etc/alternatives --proc /proc --dev /dev --tmpfs /tmp
		--setenv PATH /usr/bin:/bin --setenv LANG C.UTF-8`)
	options = append(options,
		"--bind", sandboxRootDir, cases.Root, "--bind", filepath.Join(sandboxRootDir, "managed"), cases.Managed,
		"--ro-bind", s.claude, claudePath, "--ro-bind", s.self, driverPath,
		"--ro-bind", s.self, stubPath, "--ro-bind", s.script, scriptPath,
		"--setenv", "HOME", cases.Root+"/home", "--chdir", cases.Root+"/"+cwd)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		options = append(options, "--setenv", name, env[name])
	}
	return options
}

// removeTree deletes dir, including directories that a case's setup made unreadable.
func removeTree(dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

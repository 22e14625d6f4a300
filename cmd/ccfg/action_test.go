package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"
)

// TestAction runs the steps of action.yml. A script runs one with `step WORD STATUS`, where WORD starts its name,
// and sets the variables that the runner would evaluate from expressions.
func TestAction(t *testing.T) {
	var action struct {
		Runs struct {
			Steps []struct {
				Name, Uses, Run string
				Env             map[string]string
			}
		}
	}
	data, err := os.ReadFile("../../action.yml")
	assertNoError(t, err)
	assertNoError(t, yaml.Unmarshal(data, &action))
	commands := map[string][]string{}
	for _, step := range action.Runs.Steps {
		if step.Uses != "" || strings.Contains(step.Run, "GITHUB_PATH") || strings.Contains(step.Run, "GITHUB_ENV") {
			t.Errorf("step %q%s can change the environment of the caller's later steps", step.Name, step.Uses)
		}
		command := []string{"env"}
		for name, value := range step.Env {
			if !strings.Contains(value, "${{") {
				command = append(command, name+"="+value)
			}
		}
		word, _, _ := strings.Cut(step.Name, " ")
		commands[word] = append(command, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/action",
		Setup: func(env *testscript.Env) error {
			env.Setenv("RUNNER_TEMP", env.WorkDir)
			env.Setenv("GITHUB_STEP_SUMMARY", filepath.Join(env.WorkDir, "summary.md"))
			return setUpScript(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"export-stdout": func(script *testscript.TestScript, _ bool, args []string) {
				script.Setenv(args[0], strings.TrimSpace(script.ReadFile("stdout")))
			},
			"step": func(script *testscript.TestScript, _ bool, args []string) {
				expectStatus(script, false, append([]string{args[1]}, commands[args[0]]...))
			},
		},
	})
}

package templates

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccfg/core/check"
)

// CIReviewPreset is the preset whose workflow needs an install source for ccfg.
const CIReviewPreset = "ci-review"

// InstallForms describes the accepted install sources, for help and error messages.
const InstallForms = "a git URL with a tag or commit (URL#REF), a Go package with a version (PATH@VERSION), " +
	"the URL of a .tar.gz release for Linux on amd64, or a directory in the repository with ccfg's source (./DIR)"

// RenderCIReviewWorkflow returns the GitHub workflow of the ci-review preset. installLocation has one of InstallForms.
func (s Set) RenderCIReviewWorkflow(installLocation string) (string, error) {
	from, err := parseInstallSource(installLocation)
	if err != nil {
		return "", err
	}
	text, err := s.readTemplate("presets/" + CIReviewPreset + "/review.yml" + templateSuffix)
	commands := strings.Join(from.listInstallCommands(), "\n          ")
	return fillPlaceholders(text, "setup", from.formatSetupSteps(), "install", commands), err
}

// installSource is where the workflow gets ccfg. Kind is "git", "module", "archive" or "directory".
type installSource struct{ Kind, Address, Ref string }

func parseInstallSource(location string) (installSource, error) {
	if location == "" {
		return installSource{}, errors.New("the workflow needs an install source for ccfg: " + InstallForms)
	}
	// No form allows a character that is special in GitHub expressions, or in single quotes in the shell.
	const host, rest, ref = `\w[\w.-]*`, `[\w./~%+-]+`, `(\w[\w./+-]*)`
	for _, form := range []struct{ kind, pattern string }{
		{"archive", `(https://` + host + `(?::\d+)?/` + rest + `\.tar\.gz)()`},
		{"git", `((?:(?:https|file)://(?:` + host + `(?::\d+)?)?/|git@` + host + `:)` + rest + `)[#@]` + ref},
		{"module", `(` + host + `/` + rest + `)@` + ref},
		{"directory", `(\./` + rest + `)()`},
	} {
		parts := regexp.MustCompile("^" + form.pattern + "$").FindStringSubmatch(location)
		if parts == nil {
			continue
		}
		if slices.Contains([]string{"latest", "main", "master", "HEAD"}, parts[2]) {
			const format = "%s is a moving ref, so the gate could change without review; use a tag or a commit"
			return installSource{}, fmt.Errorf(format, check.Quote(parts[2]))
		}
		return installSource{form.kind, parts[1], parts[2]}, nil
	}
	return installSource{}, fmt.Errorf("cannot install ccfg from %s; use %s", check.Quote(location), InstallForms)
}

// formatSetupSteps returns the YAML that follows the options of the checkout step.
func (from installSource) formatSetupSteps() string {
	const setupGo = `

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false`
	switch from.Kind {
	case "archive":
		return ""
	case "directory":
		return "\n          submodules: true" + setupGo
	}
	return setupGo
}

func (from installSource) listInstallCommands() []string {
	const output = ` -o "$RUNNER_TEMP/bin/ccfg" ./cmd/ccfg`
	address := ShellQuote(from.Address)
	switch from.Kind {
	case "archive":
		return []string{"curl -fsSL " + address + ` | tar -xz -C "$RUNNER_TEMP/bin" ccfg`}
	case "module":
		return []string{`GOBIN="$RUNNER_TEMP/bin" go install ` + ShellQuote(from.Address+"@"+from.Ref)}
	case "directory":
		return []string{"go build -C " + address + output}
	}
	return []string{
		`git init -q "$RUNNER_TEMP/ccfg"`,
		`git -C "$RUNNER_TEMP/ccfg" fetch -q --depth 1 ` + address + " " + ShellQuote(from.Ref),
		`git -C "$RUNNER_TEMP/ccfg" checkout -q FETCH_HEAD`,
		`go build -C "$RUNNER_TEMP/ccfg"` + output,
	}
}

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
	"ccfg/internal/engine/lint"
	"ccfg/internal/testing/golden"
)

// newProjectRunner returns a runner at the root of ccfg's own repository, with no user configuration.
func newProjectRunner(t *testing.T) cliRunner {
	root, err := filepath.Abs("../..")
	assertNoError(t, err)
	return cliRunner{t: t, dir: root}
}

var (
	consoleBlockPattern = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	ccfgCommandPattern  = regexp.MustCompile(`^\$ (?:ccfg|go run \./cmd/ccfg) (.*)\n`)
)

func listDocPages(t *testing.T) (all []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/README.md", "examples/*/README.md"} {
		found, err := filepath.Glob(filepath.Join("../..", pattern))
		assertNoError(t, err)
		all = append(all, found...)
	}
	return all
}

// TestDocsShowRealOutput reruns each ccfg command in a console block.
func TestDocsShowRealOutput(t *testing.T) {
	ccfg := newProjectRunner(t)
	for _, page := range listDocPages(t) {
		text, err := os.ReadFile(page)
		assertNoError(t, err)
		golden.AssertFile(t, page, consoleBlockPattern.ReplaceAllStringFunc(string(text), ccfg.rerunConsoleBlock))
	}
}

func (s cliRunner) rerunConsoleBlock(block string) string {
	transcript := "```console\n"
	for line := range strings.Lines(block) {
		if match := ccfgCommandPattern.FindStringSubmatch(line); match != nil {
			args, err := shell.Fields(match[1], nil)
			assertNoError(s.t, err)
			got := s.run(args...)
			transcript += line + got.stdout + got.stderr
		} else if strings.HasPrefix(line, "$ ") {
			s.t.Errorf("a console block may contain only ccfg commands, got %q", line)
		}
	}
	return transcript + "```"
}

func TestReferenceIsCurrent(t *testing.T) {
	golden.AssertFile(t, "../../docs/checks.md", newProjectRunner(t).run("checks", "--format", "markdown").stdout)
}

func TestOwnRepositoryIsClean(t *testing.T) {
	if got := newProjectRunner(t).run("lint", "--fail-on", "warning"); got.status != exitSuccess {
		t.Errorf("exit %d:\n%s%s", got.status, got.stdout, got.stderr)
	}
}

func TestDocsDifferencesUseValidCheckIDs(t *testing.T) {
	page, err := os.ReadFile("../../docs/differences.md")
	assertNoError(t, err)
	ids := lint.CheckIDs()
	for _, cell := range regexp.MustCompile(`(?m)\| ([^|]*) \|$`).FindAllStringSubmatch(string(page), -1) {
		for _, name := range regexp.MustCompile("`([a-z-]+)`").FindAllStringSubmatch(cell[1], -1) {
			if !slices.Contains(ids, name[1]) {
				t.Errorf("%q is not a check", name[1])
			}
		}
	}
}

func TestDocsLinkTargetsExist(t *testing.T) {
	for _, page := range listDocPages(t) {
		text, err := os.ReadFile(page)
		assertNoError(t, err)
		for _, link := range markdown.FindRelativeLinks(source.NewFile(page, text).FullSpan()) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link.Target)); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

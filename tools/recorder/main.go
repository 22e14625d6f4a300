// Recorder runs a release of Claude Code on the cases in testdata/cases, and lists or re-records the differences.
// It treats the program as a black box: see docs/recording.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"ccfg/core/claude"
	"ccfg/internal/testing/cases"
)

// errChanged ends a run that found differences.
var errChanged = errors.New("the release differs from the records or the tables")

func main() {
	var err error
	// The sandbox mounts this binary under several names.
	switch os.Args[0] {
	case stubPath:
		err = serveStdioMCPStub(os.Args[1:], os.Environ(), os.Stdin, os.Stdout, traceFile(tracePath))
	case driverPath:
		err = runSandboxDriver(os.Stdin, os.Stdout)
	default:
		err = runRecorder(os.Args[1:], os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "recorder:", err)
		if errors.Is(err, errChanged) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func runRecorder(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("recorder", flag.ExitOnError)
	release := flags.String("release", claude.Release, "the `version` of Claude Code, or an npm tag such as latest")
	write := flags.Bool("write", false, "save the records that changed")
	jobs := flags.Int("jobs", 1, "how many cases to run at once")
	keep := flags.String("keep", "", "a `directory` for each case's requests, output and debug log")
	flags.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/recorder [flags] [CASE or DIRECTORY...]")
		flags.PrintDefaults()
	}
	_ = flags.Parse(args) // it exits on an error
	all, err := loadCases(flags.Args())
	if err != nil {
		return err
	}
	box, err := newSandbox(*release, *keep)
	if err != nil {
		return err
	}
	observer, err := newObserver(box.version, box.launchCase)
	if err != nil {
		return err
	}
	return caseReplayer{observer: observer, write: *write, jobs: max(*jobs, 1), out: out}.replayCases(all)
}

func loadCases(names []string) (all []*cases.Case, err error) {
	if len(names) == 0 {
		names = []string{"testdata/cases"}
	}
	for _, name := range names {
		found, err := cases.LoadAll(name)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s contains no .txtar case", name)
		}
		all = append(all, found...)
	}
	return all, nil
}

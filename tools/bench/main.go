// Bench builds a release binary of ccfg and times every command as a whole process, with git and the peers on the PATH.
// It uses generated repositories and clones of the checkouts in its arguments: see docs/performance.md.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// bench is one run of this program.
type bench struct {
	scratch, ccfg string
	peers         []benchmarkJob
	runs          int
	only          *regexp.Regexp
}

func main() {
	var err error
	if len(os.Args) > 2 && os.Args[1] == peakMemoryFlag {
		err = printPeakMemory(os.Args[2:])
	} else {
		err = run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run() (err error) {
	var b bench
	flag.IntVar(&b.runs, "runs", 31, "number of runs of each command")
	flag.StringVar(&b.ccfg, "ccfg", "", "time the binary at this absolute `PATH` instead of building one")
	only := flag.String("only", "", "time only the commands that match this `REGEXP`")
	generated := flag.String("generated", "small,large,huge", "the `NAMES` of the repositories to generate")
	keep := flag.Bool("keep", false, "keep the scratch directory, for profiling")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/bench [FLAG...] [CHECKOUT...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if b.only, err = regexp.Compile(*only); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "ccfg-bench"); err != nil {
		return err
	}
	if *keep {
		logProgress("keeping %s", b.scratch)
	} else {
		defer func() { _ = os.RemoveAll(b.scratch) }()
	}
	if err := b.buildRelease(); err != nil {
		return err
	}
	b.peers = findPeerLinters(filepath.SplitList(os.Getenv("PATH")))
	if err := b.copyExecutablesToScratch(); err != nil {
		return err
	}
	reports, err := b.measureRepositories(strings.Split(*generated, ","), flag.Args())
	fmt.Printf("%s/%s, %d processors, %s. Medians of up to %d runs.\n\n", runtime.GOOS, runtime.GOARCH,
		runtime.NumCPU(), runtime.Version(), b.runs)
	fmt.Print(renderGoalTable(reports) + "\n" + renderTimeTable(reports))
	return err
}

// buildRelease uses the flags of .goreleaser.yaml.
func (b *bench) buildRelease() error {
	if b.ccfg != "" {
		return nil
	}
	logProgress("building ccfg")
	b.ccfg = filepath.Join(b.scratch, "ccfg.exe") // Windows requires the suffix; other systems ignore it
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", b.ccfg, "ccfg/cmd/ccfg")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}

// copyExecutablesToScratch copies the Go binaries, as unpacking a release does. A file written by the linker starts
// more slowly.
func (b *bench) copyExecutablesToScratch() error {
	programs := []*string{&b.ccfg}
	for _, peer := range b.peers {
		if peer.name != npmLint {
			programs = append(programs, &peer.args[0])
		}
	}
	for _, program := range programs {
		data, err := os.ReadFile(*program)
		*program = filepath.Join(b.scratch, "copy-of-"+filepath.Base(*program))
		if err := cmp.Or(err, os.WriteFile(*program, data, 0o755)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) measureRepositories(generatedSizeNames, checkoutDirs []string) (reports []report, err error) {
	add := func(name string, populate func(*sandbox) error) {
		r, failed := b.measureRepository(name, populate)
		if failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failed))
		} else {
			reports = append(reports, r)
		}
	}
	for _, s := range repositorySizes {
		if slices.Contains(generatedSizeNames, s.name) {
			add(s.name, func(box *sandbox) error { return box.commitFiles(s.generateFiles()) })
		}
	}
	for _, checkout := range checkoutDirs {
		add(filepath.Base(checkout), func(box *sandbox) error { return box.cloneCheckout(checkout) })
	}
	return reports, err
}

func (b *bench) measureRepository(name string, populate func(*sandbox) error) (report, error) {
	logProgress("preparing %s", name)
	box, err := newSandbox(b.scratch, name)
	if err == nil {
		err = populate(box)
	}
	if err != nil {
		return report{}, err
	}
	jobs, err := box.prepareJobs(b.ccfg)
	if err != nil {
		return report{}, err
	}
	jobs = slices.DeleteFunc(append(jobs, b.peers...), func(j benchmarkJob) bool { return !b.only.MatchString(j.name) })
	logProgress("timing %s", name)
	return report{name, box.runInterleaved(jobs, b.runs)}, nil
}

func logProgress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

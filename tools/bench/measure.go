package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"ccfg/core/sliceutil"
)

// A job is skipped once it has used timeBudget and has run minRunCount times.
const (
	timeBudget  = 15 * time.Second
	minRunCount = 3
)

// sample is one run. cpu is 0 if it is unknown.
type sample struct{ wall, cpu time.Duration }

// jobResult is all runs of a job.
type jobResult struct {
	name    string
	samples []sample
	elapsed time.Duration
	// peakBytes is 0 if it is unknown.
	peakBytes int64
	err       error
}

func (r *jobResult) medianDuration(getDuration func(sample) time.Duration) time.Duration {
	times := sliceutil.Map(r.samples, getDuration)
	slices.Sort(times)
	return times[len(times)/2]
}

func (r *jobResult) medianWallTime() time.Duration {
	return r.medianDuration(func(s sample) time.Duration { return s.wall })
}

func (r *jobResult) medianCPUTime() time.Duration {
	return r.medianDuration(func(s sample) time.Duration { return s.cpu })
}

// runInterleaved alternates between jobs, so that load affects all equally. Measuring memory first warms the caches.
func (box *sandbox) runInterleaved(jobs []benchmarkJob, runs int) []*jobResult {
	results := make([]*jobResult, len(jobs))
	for i, j := range jobs {
		results[i] = &jobResult{name: j.name}
		if j.editedFile == "" {
			results[i].peakBytes, results[i].err = box.measurePeakMemory(j)
		}
	}
	for round := range max(runs, 1) {
		for i, r := range results {
			if r.err != nil || round >= minRunCount && r.elapsed > timeBudget {
				continue
			}
			start := time.Now()
			s, err := box.timeJob(jobs[i])
			r.samples, r.elapsed, r.err = append(r.samples, s), r.elapsed+time.Since(start), err
		}
	}
	return results
}

func (box *sandbox) timeJob(j benchmarkJob) (sample, error) {
	command := box.newCommand(j.env, j.args...)
	if j.editedFile != "" {
		wall, err := box.timeLSPEdit(command, j.editedFile)
		return sample{wall: wall}, err
	}
	start := time.Now()
	if err := ignoreFindingsExitCode(command.Run()); err != nil {
		return sample{}, err
	}
	return sample{time.Since(start), command.ProcessState.UserTime() + command.ProcessState.SystemTime()}, nil
}

// ignoreFindingsExitCode returns nil for exit status 1, with which linters report findings.
func ignoreFindingsExitCode(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil
	}
	return err
}

// peakMemoryFlag makes this program run a command and print its peak memory.
const peakMemoryFlag = "-peak-memory"

// measurePeakMemory runs j under a new process of this program: on Linux a child's peak starts at its parent's.
func (box *sandbox) measurePeakMemory(j benchmarkJob) (int64, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	output, err := box.newCommand(j.env, slices.Concat([]string{self, peakMemoryFlag}, j.args)...).Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(string(output), 10, 64)
}

func printPeakMemory(args []string) error {
	command := exec.Command(args[0], args[1:]...)
	if err := ignoreFindingsExitCode(command.Run()); err != nil {
		return err
	}
	_, err := fmt.Print(getPeakMemory(command.ProcessState))
	return err
}

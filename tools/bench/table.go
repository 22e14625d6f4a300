package main

import (
	"fmt"
	"strings"
	"time"
)

// report is the results on one repository.
type report struct {
	repository string
	results    []*jobResult
}

// isForRepository reports whether the report is for name or OWNER+name.
func (r report) isForRepository(name string) bool {
	return r.repository == name || strings.HasSuffix(r.repository, "+"+name)
}

// findResult returns nil unless jobName succeeded.
func (r report) findResult(jobName string) *jobResult {
	for _, found := range r.results {
		if found.name == jobName && found.err == nil {
			return found
		}
	}
	return nil
}

// goal limits the time of a job relative to a reference job, in one repository.
type goal struct {
	repository, job, reference string
	// Exactly one of these is set.
	minSpeedup, maxSlowdown float64
}

var goals = []goal{
	{repository: "claude-code-action", job: "lint", reference: goClaudelint, minSpeedup: 2},
	{repository: "trigger.dev", job: "lint", reference: cclint, minSpeedup: 6},
	{repository: "sim", job: "lint", reference: cclint, minSpeedup: 10},
	{repository: "sim", job: "lint", reference: gitListing, maxSlowdown: 1.5},
	{repository: "agents", job: "lint", reference: goClaudelint, minSpeedup: 10},
	{repository: "agents", job: "lint", reference: gitListing, maxSlowdown: 5},
	{repository: "small", job: "explain FILE", reference: "version", maxSlowdown: 3},
	{repository: "sim", job: "explain FILE", reference: "version", maxSlowdown: 3},
	{repository: "small", job: "can", reference: "version", maxSlowdown: 2},
	{repository: "sim", job: "can", reference: "version", maxSlowdown: 2},
	{repository: "sim", job: "lint --staged, code edited", reference: gitStaged, maxSlowdown: 3},
	{repository: "sim", job: "lint --staged, file added", reference: gitStaged, maxSlowdown: 3},
	{repository: "sim", job: "lint --staged, instructions edited", reference: gitStaged, maxSlowdown: 3},
	{repository: "sim", job: "map", reference: "lint", maxSlowdown: 4},
	{repository: "sim", job: "diff HEAD", reference: "lint", maxSlowdown: 4},
	{repository: "sim", job: "diff REV REV, file added", reference: "lint", maxSlowdown: 4},
	{repository: "sim", job: "lsp, after an edit", reference: "lint", maxSlowdown: 1},
}

const (
	megabyte = 1e6
	// maxMemoryMB applies to lint wherever it has a goal against a peer.
	maxMemoryMB = 40
	// maxGrowthFactor is from the large repository to the huge one.
	maxGrowthFactor = 12
)

type markdownTable struct{ strings.Builder }

func newTable(titles ...string) *markdownTable {
	t := &markdownTable{}
	t.addRow(titles...)
	t.WriteString(strings.Repeat("|---", len(titles)) + "|\n")
	return t
}

func (t *markdownTable) addRow(cells ...string) {
	t.WriteString("| " + strings.Join(cells, " | ") + " |\n")
}

func (t *markdownTable) addLimitRow(repository, metricName string, measured, limit float64, unit string) {
	t.addRow(repository, metricName, fmt.Sprintf("%.1f%s", measured, unit), fmt.Sprintf("at most %g%s", limit, unit),
		formatGoalStatus(measured <= limit))
}

func formatGoalStatus(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

// renderGoalTable has a row for each goal whose jobs were timed.
func renderGoalTable(reports []report) string {
	t := newTable("Repository", "Figure", "Measured", "Goal", "Met")
	var large, huge report
	for _, r := range reports {
		for _, g := range goals {
			if job := r.findResult(g.job); r.isForRepository(g.repository) && job != nil {
				t.addGoalRows(r, g, job)
			}
		}
		if r.isForRepository("large") {
			large = r
		} else if r.isForRepository("huge") {
			huge = r
		}
	}
	scalingJobs := []string{"lint", "lint --staged, instructions edited", "map", "map --format html", "diff HEAD"}
	for _, job := range scalingJobs {
		if from, to := large.findResult(job), huge.findResult(job); from != nil && to != nil {
			t.addLimitRow("large to huge", "time of `"+job+"`",
				computeRatio(to.medianWallTime(), from.medianWallTime()), maxGrowthFactor, "x")
			if from.peakBytes > 0 {
				t.addLimitRow("large to huge", "memory of `"+job+"`", computeRatio(to.peakBytes, from.peakBytes),
					maxGrowthFactor, "x")
			}
		}
	}
	return t.String()
}

func (t *markdownTable) addGoalRows(r report, g goal, job *jobResult) {
	switch reference := r.findResult(g.reference); {
	case reference == nil:
	case g.minSpeedup > 0:
		got := computeRatio(reference.medianWallTime(), job.medianWallTime())
		t.addRow(r.repository, "speed of `"+g.job+"` against "+g.reference, fmt.Sprintf("%.1fx", got),
			fmt.Sprintf("at least %gx", g.minSpeedup), formatGoalStatus(got >= g.minSpeedup))
	default:
		t.addLimitRow(r.repository, "time of `"+g.job+"` against `"+g.reference+"`",
			computeRatio(job.medianWallTime(), reference.medianWallTime()), g.maxSlowdown, "x")
	}
	if g.minSpeedup > 0 && job.peakBytes > 0 {
		t.addLimitRow(r.repository, "memory of `"+g.job+"`", float64(job.peakBytes)/megabyte, maxMemoryMB, " MB")
	}
}

func computeRatio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }

// renderTimeTable has a row for each job, and a column for each repository.
func renderTimeTable(reports []report) string {
	titles := []string{"Wall ms / CPU ms / peak MB"}
	var jobs []string
	cells := map[string][]string{}
	for i, r := range reports {
		titles = append(titles, r.repository)
		for _, found := range r.results {
			if cells[found.name] == nil {
				jobs, cells[found.name] = append(jobs, found.name), make([]string, len(reports))
			}
			cells[found.name][i] = found.formatTimeTableCell()
		}
	}
	t := newTable(titles...)
	for _, job := range jobs {
		t.addRow(append([]string{"`" + job + "`"}, cells[job]...)...)
	}
	return t.String()
}

func (r *jobResult) formatTimeTableCell() string {
	if r.err != nil {
		return "failed: " + r.err.Error()
	}
	cell := fmt.Sprintf("%.1f", computeRatio(r.medianWallTime(), time.Millisecond))
	if r.medianCPUTime() > 0 {
		cell += fmt.Sprintf(" / %.1f", computeRatio(r.medianCPUTime(), time.Millisecond))
	}
	if r.peakBytes > 0 {
		cell += fmt.Sprintf(" / %.0f", float64(r.peakBytes)/megabyte)
	}
	return cell
}

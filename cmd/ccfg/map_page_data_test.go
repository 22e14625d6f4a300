package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/memory"
)

// pageData is the JSON that the map page embeds.
type pageData struct {
	Sources  []struct{ Name string }
	Arrivals []struct {
		Source     int
		Scope, Why string
	}
	Omissions []struct {
		Name, Why string
		Fault     bool
	}
	Launch pageStep
	Reads  []pageStep
	Tree   struct {
		Names          []string
		Parents, Reads []int
	}
}

type pageStep struct {
	Arrivals  []int
	Omissions [][2]int
}

func (s cliRunner) loadPageData(flags ...string) (data pageData) {
	page := s.run(append([]string{"map", "--format", "html"}, flags...)...).stdout
	_, encoded, _ := strings.Cut(page, `<script id="data" type="application/json">`)
	assertNoError(s.t, json.NewDecoder(strings.NewReader(encoded)).Decode(&data))
	return data
}

// listLoadedRows returns the name, scope and reason of each instruction that steps load.
func (d pageData) listLoadedRows(steps ...pageStep) (rows []string) {
	for _, step := range steps {
		for _, index := range step.Arrivals {
			load := d.Arrivals[index]
			rows = append(rows, d.Sources[load.Source].Name+" "+load.Scope+" "+load.Why)
		}
	}
	return rows
}

// listSkippedRows returns the rows of step in the format of `explain`.
func (d pageData) listSkippedRows(step pageStep) (rows []string) {
	for _, indexRange := range step.Omissions {
		for _, entry := range d.Omissions[indexRange[0]:indexRange[1]] {
			row := entry.Name + " " + entry.Why
			if entry.Fault {
				row = "! " + row
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// normalizeRows collapses whitespace and reduces the paths that the page masks to their base names.
func normalizeRows(rows []string) []string {
	maskedDir := regexp.MustCompile(`(^|[ ("])(@?(/|~/\S*/projects/)(\S*/)?|…/)`)
	return sliceutil.Map(rows, func(row string) string {
		return maskedDir.ReplaceAllString(strings.Join(strings.Fields(row), " "), "$1")
	})
}

// listExplainRows returns the rows that `explain` prints for loaded and for skipped instruction files.
func (s cliRunner) listExplainRows(args ...string) (loaded, skipped []string) {
	args = append([]string{"explain", "--all"}, args...)
	var result struct {
		Skipped []struct {
			Kind, Reason string
			Fault        bool
		}
	}
	s.runJSON(&result, args...)
	sections := strings.Split(s.run(args...).stdout, "\n\n")
	rowWithSize := regexp.MustCompile(`(?m)^  (.*?) +[\d,]+ +[\d,]+$`)
	for _, match := range rowWithSize.FindAllStringSubmatch(sections[0], -1) {
		loaded = append(loaded, match[1])
	}
	if len(result.Skipped) == 0 {
		return loaded, nil
	}
	// The text view does not print the kind of an entry, so it comes from the JSON view, put in the same order.
	var problemKinds, groups []string
	kindsByGroup := map[string][]string{}
	for _, entry := range result.Skipped {
		if group := entry.Kind + " " + entry.Reason; entry.Fault {
			problemKinds = append(problemKinds, entry.Kind)
		} else {
			groups, kindsByGroup[group] = append(groups, group), append(kindsByGroup[group], entry.Kind)
		}
	}
	kinds := problemKinds
	for _, group := range sliceutil.Distinct(groups) {
		kinds = append(kinds, kindsByGroup[group]...)
	}
	rows := strings.Split(sections[1], "\n")[1:]
	for i, kind := range kinds {
		switch kind {
		case memory.KindInstructions, memory.KindRule, memory.KindImport, memory.KindMemory:
			skipped = append(skipped, rows[i])
		}
	}
	return loaded, skipped
}

// comparePageWithExplain compares the launch, and one file for each distinct read.
func (s cliRunner) comparePageWithExplain(flags ...string) {
	data := s.loadPageData(flags...)
	compare := func(args, gotLoaded, gotSkipped []string) {
		wantLoaded, wantSkipped := s.listExplainRows(args...)
		if got, want := normalizeRows(gotLoaded), normalizeRows(wantLoaded); !slices.Equal(got, want) {
			s.t.Errorf("loaded for %q:\n   page %q\nexplain %q", args, got, want)
		}
		got, want := normalizeRows(gotSkipped), normalizeRows(wantSkipped)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			s.t.Errorf("skipped for %q:\n   page %q\nexplain %q", args, got, want)
		}
	}
	compare(flags, data.listLoadedRows(data.Launch), data.listSkippedRows(data.Launch))
	paths := []string{"."}
	for i := 1; i < len(data.Tree.Names); i++ {
		paths = append(paths, paths[data.Tree.Parents[i]]+"/"+data.Tree.Names[i])
	}
	for index, read := range data.Reads {
		args := append([]string{paths[slices.Index(data.Tree.Reads, index)]}, flags...)
		compare(args, data.listLoadedRows(data.Launch, read), data.listSkippedRows(read))
	}
}

func TestMapPageAgreesWithExplain(t *testing.T) {
	compare := func(s cliRunner) {
		s.comparePageWithExplain()
		s.comparePageWithExplain("--no-user")
	}
	compare(cliRunner{t: t, dir: newProjectRunner(t).dir + "/examples/broken"})
	compare(newExampleRunner(t, check.NewExample("CLAUDE.md", "@~/.claude/x.md\n")))
	forEachSharedCase(t, func(r caseFixture) { compare(r.cliRunner) })
}

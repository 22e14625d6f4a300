package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/internal/testing/cases"
)

// caseReplayer compares a release with the recorded cases and with ccfg's tables.
type caseReplayer struct {
	*observer
	write bool
	jobs  int
	out   io.Writer
}

type caseResult struct {
	changes []string
	err     error
}

func (r caseReplayer) replayCases(all []*cases.Case) error {
	gaps, err := r.diffToolAndEventTables()
	if err != nil {
		return err
	}
	report := func(subject string, lines []string) {
		if len(lines) > 0 {
			_, _ = fmt.Fprintf(r.out, "%s\n  %s\n", subject, strings.Join(lines, "\n  "))
		}
	}
	report("tables", gaps)
	var failures []error
	changed := 0
	for i, pending := range r.startWorkers(all) {
		result := <-pending
		if result.err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", all[i].Path, result.err))
		} else if report(all[i].Path, result.changes); len(result.changes) > 0 {
			changed++
		}
	}
	_, _ = fmt.Fprintf(r.out, "Claude Code %s: %d of %s changed, %s in the tables\n", r.version, changed,
		check.FormatCount(len(all), "case"), check.FormatCount(len(gaps), "gap"))
	if len(failures) == 0 && (len(gaps) > 0 || changed > 0 && !r.write) {
		return errChanged
	}
	return errors.Join(failures...)
}

// startWorkers runs the cases, r.jobs at a time. Each case has a channel, so that results are reported in order.
func (r caseReplayer) startWorkers(all []*cases.Case) []chan caseResult {
	results := make([]chan caseResult, len(all))
	queue := make(chan int, len(all))
	for i := range all {
		results[i] = make(chan caseResult, 1)
		queue <- i
	}
	close(queue)
	for range r.jobs {
		go func() {
			for i := range queue {
				results[i] <- r.compareCase(all[i])
			}
		}()
	}
	return results
}

func (r caseReplayer) compareCase(c *cases.Case) caseResult {
	observed, err := r.recordCase(c)
	if err == nil && c.Record.Version != "" && describeChanges(c.Record, observed) != nil {
		// On a busy machine a server can time out at startup, so a change must occur twice.
		observed, err = r.recordCase(c)
	}
	result := caseResult{describeChanges(c.Record, observed), err}
	if err == nil && r.write && result.changes != nil {
		result.err = c.SaveRecord(observed)
	}
	return result
}

// describeChanges returns a line for each difference between two records, ignoring their versions.
func describeChanges(old, current cases.Record) []string {
	old.Version = current.Version
	return diffJSONValues("", toJSONValue(old), toJSONValue(current))
}

func toJSONValue(record cases.Record) (value any) {
	data, _ := json.Marshal(record) // a Record always encodes
	_ = json.Unmarshal(data, &value)
	return value
}

func diffJSONValues(path string, old, current any) (lines []string) {
	oldObject, _ := old.(map[string]any)
	nowObject, _ := current.(map[string]any)
	oldList, _ := old.([]any)
	nowList, _ := current.([]any)
	switch {
	case reflect.DeepEqual(old, current):
	case oldObject != nil && nowObject != nil:
		union := maps.Clone(oldObject)
		maps.Copy(union, nowObject)
		for _, key := range slices.Sorted(maps.Keys(union)) {
			memberPath := strings.TrimPrefix(path+"."+key, ".")
			lines = append(lines, diffJSONValues(memberPath, oldObject[key], nowObject[key])...)
		}
	case len(oldList) > 0 && len(oldList) == len(nowList):
		for i := range oldList {
			lines = append(lines, diffJSONValues(fmt.Sprintf("%s[%d]", path, i), oldList[i], nowList[i])...)
		}
	case len(oldList) > 0 && len(nowList) > 0:
		encode := func(item any) string { return formatJSON(item, false) }
		was, is := sliceutil.Map(oldList, encode), sliceutil.Map(nowList, encode)
		lines = slices.Concat(formatLabelledLines(path+": lost ", removeBuiltInListingRows(was, is)),
			formatLabelledLines(path+": gained ", removeBuiltInListingRows(is, was)))
	default:
		lines = append(lines,
			fmt.Sprintf("%s: was %s, now %s", path, formatJSON(old, false), formatJSON(current, false)))
	}
	return lines
}

package main

import (
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/settings/hooks"
)

// diffToolAndEventTables lists the tools and hook events that only one of the release and ccfg has.
func (o *observer) diffToolAndEventTables() ([]string, error) {
	// Some tools are offered only when they are named, and an unknown event makes Claude Code list the valid ones.
	known := new(claude.Launch)
	probe := newEmptyCase("tables")
	probe.Spec.Args = []string{"--tools", strings.Join(known.KnownToolNames(), ",")}
	probe.Spec.Raw = map[string]string{"managed/managed-settings.json": `{"hooks": {"NoSuchEvent": []}}`}
	run, err := o.launch(probe, nil)
	if err != nil {
		return nil, err
	}
	tools := sliceutil.Map(slices.Concat(o.builtIn.Tools, run.initEvent().Tools), claude.CanonicalToolName)
	gaps := slices.Concat(
		formatLabelledLines("new tool: ", excludeNames(tools, known.KnownToolNames())),
		formatLabelledLines("tool no longer offered: ", excludeNames(claude.HeadlessTools, tools)))
	_, rest, listed := strings.Cut(run.Stderr, "Valid events: ")
	if !listed {
		return append(gaps, "the release does not list its hook events"), nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	valid := strings.Split(strings.TrimSpace(line), ", ")
	events := sliceutil.Map(hooks.Events, func(event hooks.Event) string { return event.Name })
	return slices.Concat(gaps, formatLabelledLines("new hook event: ", excludeNames(valid, events)),
		formatLabelledLines("hook event no longer valid: ", excludeNames(events, valid))), nil
}

// excludeNames returns the names that are not in excludedNames, in order.
func excludeNames(names, excludedNames []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.Contains(excludedNames, name)
	})
}

// formatLabelledLines returns label followed by each distinct name, sorted.
func formatLabelledLines(label string, names []string) []string {
	return sliceutil.Map(slices.Compact(sortedCopy(names)), func(name string) string { return label + name })
}

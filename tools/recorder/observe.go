package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"ccfg/internal/testing/cases"
)

// launcher starts Claude Code once over a case.
type launcher func(*cases.Case, []cases.Call) (*transcript, error)

// observer reduces launches to records.
type observer struct {
	version string
	launch  launcher
	// builtIn is what the release offers with no configuration. Records omit it.
	builtIn availableNames
}

func newObserver(version string, launch launcher) (*observer, error) {
	run, err := launch(newEmptyCase("bare"), nil)
	if err != nil {
		return nil, err
	}
	if len(run.Requests) == 0 {
		return nil, fmt.Errorf("the release sends the model nothing, and exits with %d: %s", run.Exit, run.Stderr)
	}
	return &observer{version, launch, run.listAvailableComponents()}, nil
}

func newEmptyCase(name string) *cases.Case {
	return &cases.Case{
		Path: "probes/" + name, Archive: new(txtar.Archive),
		Spec: cases.Spec{Cwd: "repo", Git: []string{"repo"}, Trusted: true},
	}
}

func (o *observer) recordCase(c *cases.Case) (cases.Record, error) {
	run, err := o.launch(c, c.Spec.Calls)
	if err != nil {
		return cases.Record{}, err
	}
	offered := run.listAvailableComponents()
	record := cases.Record{
		Version: o.version, Launch: cases.NormalizeLoadOrder(run.firstRequest().listInstructionFiles()),
		Trace:  sortedCopy(run.firstRequest().Trace),
		Slash:  removeBuiltInListingRows(offered.Slash, omitReplacedBuiltInCommands(offered.Slash, o.builtIn.Slash)),
		Skills: removeBuiltInListingRows(offered.Skills, appendNameOnlyListingRows(o.builtIn.Skills)),
		Agents: removeBuiltInListingRows(offered.Agents, o.builtIn.Agents),
		MCP:    removeBuiltInListingRows(offered.Servers, o.builtIn.Servers),
		Read:   map[string]any{}, Sent: findStringsSentToModel(run, c.Spec.LookFor), Exit: run.Exit,
		Stderr: truncateText(run.Stderr, 400),
	}
	for i, call := range c.Spec.Calls {
		outcome := run.findCallResult(i + 1)
		// In a case about decisions, the output of an allowed command (such as the time) is not a behaviour change.
		old := c.Record.Calls
		wasAllowed := i < len(old) && old[i].Decision == "allow"
		if c.Spec.Decide && call.Tool == "Bash" && outcome.Decision == "allow" && wasAllowed {
			outcome.Result = old[i].Result
		}
		record.Calls = append(record.Calls, outcome)
	}
	for _, name := range c.Spec.Read {
		if record.Read[name], err = o.recordInstructionsOnRead(c, name); err != nil {
			break
		}
	}
	return record, err
}

// recordInstructionsOnRead returns the instructions that reading filePath loads, or the decision that prevents the
// read.
func (o *observer) recordInstructionsOnRead(c *cases.Case, filePath string) (any, error) {
	input := json.RawMessage(formatJSON(object{"file_path": cases.Root + "/" + filePath}, false))
	run, err := o.launch(c, []cases.Call{{Tool: "Read", Input: input}})
	if err != nil {
		return nil, err
	}
	outcome := run.findCallResult(1)
	if outcome.Decision != "allow" {
		return outcome.Decision, nil
	}
	return append([]string{}, outcome.Loaded...), nil
}

func findStringsSentToModel(run *transcript, needles []string) map[string]bool {
	found := map[string]bool{}
	for _, needle := range needles {
		found[needle] = slices.ContainsFunc(run.Requests, func(r request) bool {
			return strings.Contains(formatJSON(r.Body, false), needle)
		})
	}
	return found
}

// removeBuiltInListingRows returns rows without one occurrence of each row in builtIn.
func removeBuiltInListingRows(rows, builtIn []string) (kept []string) {
	remaining := map[string]int{}
	for _, row := range builtIn {
		remaining[row]++
	}
	for _, row := range rows {
		if remaining[row]--; remaining[row] < 0 {
			kept = append(kept, truncateText(row, 240))
		}
	}
	return sortedCopy(kept)
}

// appendNameOnlyListingRows adds the name-only form to which a long listing truncates skills.
func appendNameOnlyListingRows(rows []string) []string {
	all := slices.Clone(rows)
	for _, row := range rows {
		name, _, _ := strings.Cut(row, ": ")
		all = append(all, name)
	}
	return all
}

// omitReplacedBuiltInCommands omits the built-in commands that a case replaces. Those are listed first, out of order.
func omitReplacedBuiltInCommands(commands, builtIn []string) (kept []string) {
	next := len(builtIn)
	for _, command := range slices.Backward(commands) {
		index := slices.Index(builtIn, command)
		if index > next {
			break
		}
		if index >= 0 && index < next {
			kept, next = append(kept, command), index
		}
	}
	return kept
}

package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

var errNotJSON = errors.New("the output is truncated or is not JSON; " +
	"run claude with --output-format json, and do not redirect standard error into it")

// parseEvents parses output as a sequence of JSON objects and arrays of objects. Log lines may precede an event.
func parseEvents(output *source.File) ([]*document.Value, error) {
	if output.IsBlank() {
		return nil, errors.New("the output is empty: Claude Code exited at startup; see its standard error")
	}
	var events []*document.Value
	endsWithLogLine := false
	for rest := output.Text; ; {
		if rest = strings.TrimLeft(rest, " \t\r\n"+source.BOM); rest == "" {
			break
		}
		length := getLeadingLogLineLength(rest)
		if endsWithLogLine = length > 0; !endsWithLogLine {
			var raw json.RawMessage
			if json.NewDecoder(strings.NewReader(rest)).Decode(&raw) != nil {
				return nil, errNotJSON
			}
			parsed, err := parseEventsFromJSONValue(raw)
			if err != nil {
				return nil, err
			}
			events, length = append(events, parsed...), len(raw)
		}
		rest = rest[length:]
	}
	if endsWithLogLine {
		return nil, errNotJSON
	}
	return events, nil
}

// getLeadingLogLineLength returns the length of the first line of text, or 0 if that line may be part of an event.
func getLeadingLogLineLength(text string) int {
	end := strings.IndexAny(text, "{\n")
	if end < 0 || text[end] == '{' {
		return 0
	}
	if line := text[:end]; strings.TrimSpace(line) == "[" || strings.Contains(line, Blocker.String()) {
		return 0
	}
	return end
}

// parseEventsFromJSONValue returns the events of one JSON value. It rejects duplicate keys: the last would override the
// others.
func parseEventsFromJSONValue(raw []byte) ([]*document.Value, error) {
	root, err := document.ParseJSON(source.NewFile("", raw).FullSpan())
	if err != nil {
		return nil, fmt.Errorf("the output has %s", err.Message)
	}
	for value := range root.Walk() {
		for member := range value.OverriddenAndEffectivePairs() {
			return nil, fmt.Errorf("the output has the duplicate key %s", check.Quote(member.Key))
		}
	}
	events := root.ItemsOrSelf()
	for _, event := range events {
		if !event.Is(document.Object) {
			return nil, errNotJSON
		}
	}
	return events, nil
}

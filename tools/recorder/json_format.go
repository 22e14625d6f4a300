package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"ccfg/core/document"
	"ccfg/core/source"
)

// formatJSON encodes value in the form that records and look_for use: on one line, with a space after each comma and
// colon, and only the required escapes, unless escapeNonASCII is set.
func formatJSON(value any, escapeNonASCII bool) string {
	data, _ := json.Marshal(value) // maps, lists, strings and raw JSON always encode
	parsed, err := document.ParseJSON(source.NewFile("", data).FullSpan())
	if err != nil {
		return string(data)
	}
	return formatJSONValue(parsed, escapeNonASCII)
}

func formatJSONValue(value *document.Value, escapeNonASCII bool) string {
	var parts []string
	switch value.Kind {
	case document.String:
		return formatJSONString(value.Text, escapeNonASCII)
	case document.List:
		for _, item := range value.Items {
			parts = append(parts, formatJSONValue(item, escapeNonASCII))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case document.Object:
		for _, member := range value.Members {
			key := formatJSONString(member.Key, escapeNonASCII)
			parts = append(parts, key+": "+formatJSONValue(member.Value, escapeNonASCII))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return value.Text
}

func formatJSONString(text string, escapeNonASCII bool) string {
	encoded := []byte{'"'}
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\b\f\n\r\t", r); {
		case short >= 0:
			encoded = append(encoded, '\\', `"\bfnrt`[short])
		case r < ' ' || escapeNonASCII && r > '~':
			for _, unit := range utf16.AppendRune(nil, r) {
				encoded = fmt.Appendf(encoded, `\u%04x`, unit)
			}
		default:
			encoded = append(encoded, string(r)...)
		}
	}
	return string(encoded) + `"`
}

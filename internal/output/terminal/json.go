package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"ccfg/core/sanitize"
)

// PrintJSON prints value, which the caller has redacted.
func (p *Printer) PrintJSON(value any) error {
	data, err := encodeJSON(value, "")
	if err == nil {
		p.writeEscapedJSON(append(data, '\n'))
	}
	return err
}

// StreamedList is the placeholder for the array that PrintJSONWithStreamedList streams.
type StreamedList struct{}

// listMarker cannot occur inside a JSON string, where its quotes would be escaped.
const listMarker = `"": []`

// MarshalJSON implements json.Marshaler.
func (StreamedList) MarshalJSON() ([]byte, error) { return []byte("{" + listMarker + "}"), nil }

// PrintJSONWithStreamedList is PrintJSON for a value that contains one StreamedList. It creates and prints the count
// items one at a time, to limit memory use.
func (p *Printer) PrintJSONWithStreamedList(envelope any, itemCount int, newItem func(i int) any) error {
	data, err := encodeJSON(envelope, "")
	if err != nil {
		return err
	}
	head, tail, _ := bytes.Cut(data, []byte(listMarker))
	brace := bytes.LastIndexByte(head, '{')
	newline := string(head[brace+1:])
	p.writeEscapedJSON(append(head[:brace], '['))
	for i := range itemCount {
		if data, err = encodeJSON(newItem(i), newline[1:]); err != nil {
			return err
		}
		if i > 0 {
			_ = p.out.WriteByte(',')
		}
		_, _ = p.out.WriteString(newline)
		p.writeEscapedJSON(data)
	}
	closingIndent, tail, _ := bytes.Cut(tail, []byte("}"))
	if itemCount > 0 {
		p.writeEscapedJSON(closingIndent)
	}
	p.writeEscapedJSON(fmt.Appendf(nil, "]%s\n", tail))
	return nil
}

func encodeJSON(value any, indent string) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetIndent(indent, "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(data.Bytes(), []byte("\n")), err
}

// writeEscapedJSON writes data, escaping the control characters that the JSON encoder leaves unescaped.
func (p *Printer) writeEscapedJSON(data []byte) {
	for {
		i := bytes.IndexFunc(data, func(r rune) bool { return r > '~' && sanitize.IsControl(r) })
		if i < 0 {
			_, _ = p.out.Write(data)
			return
		}
		r, size := utf8.DecodeRune(data[i:])
		_, _ = fmt.Fprintf(p.out, `%s\u%04x`, data[:i], r)
		data = data[i+size:]
	}
}

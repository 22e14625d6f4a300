package cases

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/txtar"
)

// SaveRecord replaces the record in the case's file with record, as its last section.
func (c *Case) SaveRecord(record Record) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(record); err != nil {
		return err
	}
	c.Record = record
	isRecord := func(section txtar.File) bool { return section.Name == RecordSection }
	c.Archive.Files = slices.DeleteFunc(c.Archive.Files, isRecord)
	c.Archive.Files = append(c.Archive.Files, txtar.File{Name: RecordSection, Data: text.Bytes()})
	return os.WriteFile(c.Path, txtar.Format(c.Archive), 0o644)
}

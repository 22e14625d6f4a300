// Package manifest reads and validates the JSON files of plugins: plugin.json, marketplace.json and hooks.json.
package manifest

import (
	"errors"
	"io/fs"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Paths relative to the root of a plugin or marketplace.
const (
	Dir             = ".claude-plugin"
	PluginFile      = Dir + "/plugin.json"
	MarketplaceFile = Dir + "/marketplace.json"
	HooksFile       = "hooks/hooks.json"
)

// ErrorKind classifies a ValidationError by its effect.
type ErrorKind int

const (
	// InvalidPlugin prevents one plugin from being loaded or installed.
	InvalidPlugin ErrorKind = iota
	// UnknownKey is a misspelled key, which is ignored.
	UnknownKey
	// InvalidMetadata is ignored in plugin.json, but rejects a marketplace entry.
	InvalidMetadata
	// DuplicateEntry is a marketplace entry with the name of an earlier one.
	DuplicateEntry
	// InvalidMarketplace and the kinds after it prevent every plugin of a marketplace from being installed.
	InvalidMarketplace
	// MissingPluginList is a marketplace without "plugins".
	MissingPluginList
	// OtherFormat is a marketplace.json with none of the required keys, which likely belongs to another program.
	OtherFormat
)

// ValidationError is one problem in a manifest.
type ValidationError struct {
	check.Problem
	Kind ErrorKind
	// Extent is set for a syntax error: it counts the entries of the file.
	Extent check.Extent
	// FirstEntry is set for DuplicateEntry: it is the name of the entry that takes effect.
	FirstEntry source.Span
}

func newError(at source.Span, message, help string) *ValidationError {
	return &ValidationError{Problem: check.Problem{At: at, Message: message, Help: help}}
}

// ReadJSONObject parses the JSON object in filePath. Both results are nil if the file does not exist.
func ReadJSONObject(tree *vfs.Tree, filePath string) (*document.Value, *ValidationError) {
	file, err := tree.Read(filePath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, &ValidationError{Problem: *schema.NewUnreadableFileProblem(filePath, err)}
	case file.Encoding != source.UTF8:
		invalid := newError(file.FileLevelSpan(), "the file is encoded as UTF-16", "save it as UTF-8")
		invalid.Fix = &check.Fix{Label: "save the file as UTF-8", SaveAsUTF8: filePath}
		return nil, invalid
	}
	value, syntaxErr := document.ParseJSON(file.FullSpan())
	switch {
	case syntaxErr != nil:
		extent := check.Extent{Size: check.CountJSONEntries(file.Text)}
		return nil, &ValidationError{Problem: *schema.NewSyntaxProblem(syntaxErr), Extent: extent}
	case !value.Is(document.Object):
		message := "the file contains " + value.Kind.String() + ", not an object"
		return nil, newError(file.FileLevelSpan(), message, "write an object")
	}
	return value, nil
}

package manifest

import (
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/vfs"
)

// Marketplace is a validated marketplace.json.
type Marketplace struct {
	Entries []Entry
	Errors  []*ValidationError
	// IsRejected means that none of Entries can be installed.
	IsRejected bool
}

// Entry is one plugin in a marketplace.
type Entry struct {
	Name, MarketplaceRoot string
	Value                 *document.Value
	// PluginRoot is the plugin's directory, or "" if that is not inside MarketplaceRoot.
	PluginRoot string
	// IsRejected means that the plugin cannot be installed.
	IsRejected bool
}

// LoadMarketplace reads and validates the MarketplaceFile in root. A missing file gives an empty Marketplace.
func (r Resolver) LoadMarketplace(root string) *Marketplace {
	m := &Marketplace{}
	manifest, err := ReadJSONObject(r.Tree, path.Join(root, MarketplaceFile))
	if err != nil {
		m.reject(InvalidMarketplace, err)
	}
	if manifest == nil {
		return m
	}
	m.validateRequiredKeys(manifest)
	entriesByName := map[string]*document.Value{}
	for _, value := range manifest.Get("plugins").List() {
		entry := Entry{Name: value.Get("name").Str(), MarketplaceRoot: root, Value: value}
		if first := entriesByName[entry.Name]; first != nil && entry.Name != "" {
			message := "duplicate plugin name " + check.Quote(entry.Name)
			err := newError(value.Get("name").Span, message, "rename or remove one of the entries")
			err.Kind, err.FirstEntry = DuplicateEntry, first.Get("name").Span
			m.Errors = append(m.Errors, err)
			continue
		}
		entriesByName[entry.Name] = value
		for _, err := range r.resolveMarketplaceEntry(&entry, manifest.Get("metadata", "pluginRoot").Str()) {
			entry.IsRejected = entry.IsRejected || err.Kind != UnknownKey
			m.Errors = append(m.Errors, err)
		}
		m.Entries = append(m.Entries, entry)
	}
	return m
}

func (m *Marketplace) reject(kind ErrorKind, err *ValidationError) {
	err.Kind = kind
	m.Errors, m.IsRejected = append(m.Errors, err), true
}

func (m *Marketplace) validateRequiredKeys(manifest *document.Value) {
	var missing, expected []string
	for _, field := range marketplaceKeys {
		if value := manifest.Get(field.Name); value == nil {
			missing = append(missing, check.Quote(field.Name))
			expected = append(expected, check.Quote(field.Name)+" as "+field.Schema.String())
		} else if !field.Schema.AllowsIgnoringChildren(value) {
			m.reject(InvalidMarketplace, newTypeError(field, value))
		}
	}
	message := "the marketplace has no " + check.FormatList(missing, "or")
	switch err := newError(manifest.Span.Sub(0, 1), message, "add "+check.FormatList(expected, "and")); {
	case len(missing) == len(marketplaceKeys) && len(manifest.Members) > 0:
		m.reject(OtherFormat, err)
	case manifest.Get("plugins") == nil:
		m.reject(MissingPluginList, err)
	case missing != nil:
		m.reject(InvalidMarketplace, err)
	}
}

// resolveMarketplaceEntry validates entry and sets its PluginRoot. baseDir is the marketplace's metadata.pluginRoot.
func (r Resolver) resolveMarketplaceEntry(entry *Entry, baseDir string) (errs []*ValidationError) {
	if !entry.Value.Is(document.Object) {
		message := "this entry is " + schema.DescribeValue(entry.Value)
		const help = `write an object with a "name" and a "source"`
		return append(errs, newError(schema.FirstLineSpan(entry.Value), message, help))
	}
	errs = ValidatePlugin(entry.Value, nil)
	source := entry.Value.Get("source")
	dir := path.Join(entry.MarketplaceRoot, source.Str())
	switch rawPath := source.Str(); {
	case source.Get("source").Str() != "":
		return errs
	case rawPath == "":
		const help = `write a path such as "./my-plugin", or an object with a nested "source"`
		return append(errs, newError(entry.Value.Span.Sub(0, 1), `the plugin has no valid "source"`, help))
	case baseDir != "" && rawPath != "." && !strings.Contains(rawPath, "/"):
		dir = path.Join(entry.MarketplaceRoot, baseDir, rawPath)
	case !isRelativePath(rawPath):
		err := newMissingDotSlashError(source)
		if !r.Tree.IsDir(dir) {
			err.Fix = nil
		}
		return append(errs, err)
	}
	switch {
	case vfs.IsWithin(entry.MarketplaceRoot, dir) && r.Tree.IsDir(dir):
		entry.PluginRoot = dir
	case !r.IsGitIgnored(dir):
		message := check.Quote(source.Text) + " is not a directory inside the marketplace"
		errs = append(errs, newError(source.Span, message, "write a path relative to the parent of "+Dir))
	}
	return errs
}

package mcpconfig

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/suggest"
	"ccfg/core/vfs"
)

// serverFile is a file, or a part of one, that defines servers or is intended to.
type serverFile struct {
	source *source.File
	scope  claude.Scope
	// plugin is nil unless scope is claude.Plugin.
	plugin *Plugin
	// value is as much of the file as could be parsed. It may be nil.
	value *document.Value
	// If there are problems, Claude Code ignores the whole file, and entries are those that the author intended.
	problems problemList
	entries  []*serverEntry
	// isMisplaced is true where Claude Code does not read servers, and isInManifest inside plugin.json.
	isMisplaced, isInManifest bool
}

// readServerFile returns nil if filePath does not exist.
func readServerFile(tree *vfs.Tree, filePath string, scope claude.Scope, plugin *Plugin) *serverFile {
	text, err := tree.Read(filePath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		problem := schema.NewUnreadableFileProblem(filePath, err)
		return &serverFile{source: problem.At.File, scope: scope, plugin: plugin, problems: problemList{problem}}
	}
	return parseServerFile(text, scope, plugin)
}

func parseServerFile(text *source.File, scope claude.Scope, plugin *Plugin) *serverFile {
	f := &serverFile{source: text, scope: scope, plugin: plugin}
	if f.parseJSON(); f.value != nil {
		f.addEntries(f.findServersObject())
	}
	return f
}

// parseEmbeddedServers parses servers, a value inside another file. It returns nil if servers is not an object.
func parseEmbeddedServers(servers *document.Value, scope claude.Scope, plugin *Plugin) *serverFile {
	if !servers.Is(document.Object) {
		return nil
	}
	f := &serverFile{source: servers.Span.File, scope: scope, plugin: plugin, value: servers}
	f.addEntries(servers)
	return f
}

func (f *serverFile) addEntries(servers *document.Value) {
	for member := range servers.EffectiveMembers() {
		f.entries = append(f.entries, parseServerEntry(f, member))
	}
}

func (f *serverFile) parseJSON() {
	text := f.source
	if text.IsBlank() {
		return
	}
	if text.Encoding != source.UTF8 {
		fix := &check.Fix{Label: "save as UTF-8", SaveAsUTF8: text.Path}
		f.problems.add(text.FileLevelSpan(), "the file is encoded as UTF-16", "save it as UTF-8", fix)
	} else if f.plugin != nil && strings.HasPrefix(text.Text, source.BOM) {
		f.problems.add(text.FileLevelSpan(), "the plugin's file starts with a byte order mark", "save it without one",
			check.NewReplaceFix("remove the byte order mark", text.Span(0, len(source.BOM)), ""))
	}
	var problem *check.Problem
	if f.value, problem = schema.ReadJSON(text); problem != nil {
		f.problems = append(f.problems, problem)
	}
}

// findServersObject returns the object that contains the servers, or that the author intended to.
func (f *serverFile) findServersObject() *document.Value {
	const help = `write {"mcpServers": {"NAME": {...}}}`
	wrapper, wrapped := f.value.Member(wrapperKey)
	switch inner, isDoubled := wrapper.Value.Member(wrapperKey); {
	case !f.value.Is(document.Object):
		f.problems.add(schema.FirstLineSpan(f.value), "the top level is "+f.value.Kind.String()+", not an object", help,
			nil)
	case wrapped && !wrapper.Value.Is(document.Object):
		f.problems.add(wrapper.KeySpan, `"mcpServers" is `+wrapper.Value.Kind.String()+", not an object", help, nil)
	case isDoubled && len(wrapper.Value.Members) == 1 && !isLikelyServerEntry(inner):
		f.problems.add(inner.KeySpan, `"mcpServers" is nested in another "mcpServers"`, "remove one of the two", nil)
		return inner.Value
	case wrapped:
		return wrapper.Value
	case slices.ContainsFunc(f.value.Members, isLikelyServerEntry):
		if f.plugin == nil {
			f.problems.add(f.value.Members[0].KeySpan, `the servers are not under "mcpServers"`, help, nil)
		}
		isObject := func(m document.Member) bool { return m.Value.Is(document.Object) }
		return &document.Value{Members: sliceutil.Filter(f.value.Members, isObject)}
	default:
		return f.findServersUnderWrongKey()
	}
	return nil
}

// findServersUnderWrongKey returns the servers under a key other than "mcpServers". A file without servers is not
// reported.
func (f *serverFile) findServersUnderWrongKey() *document.Value {
	for member := range f.value.EffectiveMembers() {
		_, isMisspelled := suggest.FindClosest(member.Key, []string{wrapperKey})
		nested := member.Value.Get("servers")
		if !isMisspelled && nested == nil && !slices.ContainsFunc(member.Value.Members, isLikelyServerEntry) {
			continue
		}
		var fix *check.Fix
		if nested == nil && member.Value.Is(document.Object) && (isMisspelled || member.Key == "servers") {
			fix, nested = newRenameKeyFix(member, wrapperKey), member.Value
		}
		message := "the servers are under " + check.Quote(member.Key) + `, not "mcpServers"`
		f.problems.add(member.KeySpan, message, `move them under "mcpServers"`, fix)
		return nested
	}
	return nil
}

func isLikelyServerEntry(member document.Member) bool {
	return slices.ContainsFunc(member.Value.Members, func(m document.Member) bool {
		isTargetKey := m.Key == "command" || m.Key == "url" || translateOtherClientKey(m.Key) == "url"
		return isTargetKey && !m.Value.Is(document.Object)
	})
}

func newRenameKeyFix(member document.Member, key string) *check.Fix {
	return check.NewReplaceFix("rename it to "+check.Quote(key), member.KeySpan, document.QuoteJSON(key))
}

// readMisplacedFiles reads the files in claudeDir that users often put servers in, and that Claude Code ignores.
func readMisplacedFiles(tree *vfs.Tree, claudeDir string, scope claude.Scope) []*serverFile {
	return markNonEmptyFilesMisplaced(
		readServerFile(tree, path.Join(claudeDir, fileName), scope, nil),
		readServerFile(tree, path.Join(claudeDir, "mcp.json"), scope, nil))
}

// markNonEmptyFilesMisplaced returns the candidates that define a server, with isMisplaced set.
func markNonEmptyFilesMisplaced(candidates ...*serverFile) []*serverFile {
	found := slices.DeleteFunc(candidates, func(f *serverFile) bool { return f == nil || len(f.entries) == 0 })
	for _, f := range found {
		f.isMisplaced = true
	}
	return found
}

func dropNilFiles(candidates ...*serverFile) []*serverFile {
	return slices.DeleteFunc(candidates, func(f *serverFile) bool { return f == nil })
}

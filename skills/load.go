package skills

import (
	"errors"
	"fmt"
	"path"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
	"ccfg/settings/hooks"
	"ccfg/skills/manifest"
)

// Claude Code skips larger files.
const (
	maxSkillSize          = 1_000_000
	maxCommandOrAgentSize = 1 << 20
)

var errSizeLimit = errors.New("the maximum size that Claude Code reads")

// loader reads each directory once. It is safe for concurrent use.
type loader struct {
	launch *claude.Launch
	layers *settings.Layers
	// reportedPath returns the path under which file is read and reported.
	reportedPath func(file string) string
	tree         *vfs.Tree
	manifests    manifest.Resolver

	definitionsByDir parallel.Memo[string, *definitionSet]
	marketplaces     parallel.Memo[string, *manifest.Marketplace]
	registries       parallel.Memo[string, *document.Value]
}

func newLoader(launch *claude.Launch, layers *settings.Layers, isGitIgnored func(string) bool) *loader {
	resolver := manifest.Resolver{Tree: launch.Files, IsGitIgnored: isGitIgnored}
	return &loader{launch: launch, layers: layers, tree: launch.Files, reportedPath: path.Clean, manifests: resolver}
}

// isWithinBoundaryDir reports whether file may be read. A clean checkout reads only files in its boundary directory.
func (l *loader) isWithinBoundaryDir(file string) bool {
	isCleanCheckout := l.launch.ConfigDir() == "" && l.launch.Managed == ""
	return !isCleanCheckout || vfs.IsWithin(l.launch.BoundaryDir, l.tree.Resolve(file))
}

// loadSearchPath returns the definitions of one kind in location.
func (l *loader) loadSearchPath(kind string, location searchPath) *definitionSet {
	dir := path.Join(location.configDir, kind+"s")
	return l.definitionsByDir.Get(dir, func() *definitionSet {
		s := definitionScanner{loader: l, origin: location.origin, kind: kind}
		s.scanDir(dir)
		return s.loadFiles()
	})
}

func (s *definitionScanner) loadFiles() *definitionSet {
	all := &definitionSet{skips: s.skips, pluginRoots: s.pluginRoots}
	for _, set := range parallel.Map(s.files, s.loadDefinition) {
		all.merge(&set)
	}
	all.dropSkipsOfReferencedFiles()
	return all
}

func (l *loader) loadDefinition(file definitionFile) definitionSet {
	if !l.isWithinBoundaryDir(file.path) {
		return definitionSet{}
	}
	text, err := l.readSource(file)
	if err != nil {
		return definitionSet{skips: []skipRecord{newUnreadableRecord(file.kind, file.path, err)}}
	}
	def := &definition{definitionFile: file, file: text, frontmatter: frontmatter.Read(text)}
	if def.kind == KindWorkflow {
		return parseWorkflow(def)
	}
	if !def.isIgnoredInPlugin("hooks") {
		def.hooks = hooks.Parse(def.value("hooks"), def.hookOrigin())
	}
	var set definitionSet
	if def.inlineContent() == nil { // a finding has no valid position in inline content
		set.definitions = []*definition{def}
	}
	if def.kind != KindAgent {
		set.skills = []*Skill{l.newSkill(def)}
		return set
	}
	set.skips = findAgentSkipReasons(def)
	def.isSkipped = set.skips != nil
	if !def.isSkipped {
		set.agents = []*Agent{l.newAgent(def)}
	}
	return set
}

func (l *loader) readSource(file definitionFile) (*source.File, error) {
	if content := file.inlineContent(); content != nil {
		return source.NewFile(content.Span.Path(), []byte(content.Text)), nil
	}
	limit := maxCommandOrAgentSize
	if file.kind == KindSkill {
		limit = maxSkillSize
	}
	if info, err := l.tree.Stat(file.path); err == nil && info.Size > int64(limit) {
		return nil, fmt.Errorf("exceeds %s, %w", check.FormatCount(limit, "byte"), errSizeLimit)
	}
	return l.tree.Read(l.reportedPath(file.path))
}

// readJSON is manifest.ReadJSONObject, except that a file outside the boundary directory counts as missing.
func (l *loader) readJSON(file string) (*document.Value, *manifest.ValidationError) {
	if !l.isWithinBoundaryDir(file) {
		return nil, nil
	}
	return manifest.ReadJSONObject(l.tree, file)
}

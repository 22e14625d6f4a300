package mappage

import (
	"path"

	"ccfg/core/claude"
	"ccfg/core/sanitize"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/explain"
	"ccfg/internal/engine/project"
	"ccfg/internal/engine/rulemap"
	"ccfg/internal/output/explainview"
	"ccfg/internal/output/terminal"
	"ccfg/memory"
)

// pageData is the JSON embedded in the page, with all text already formatted. assets/model.js declares the same types.
// Values that many files share are stored once and referenced by index.
type pageData struct {
	Name    string                                       `json:"name"`
	Sources internTable[string, sourceFile]              `json:"sources"`
	Loads   internTable[*memory.Instruction, loadedFile] `json:"arrivals"`
	Skipped internTable[*claude.Skipped, skippedFile]    `json:"omissions"`
	Launch  loadStep                                     `json:"launch"`
	Shares  []launchShare                                `json:"shares"`
	Reads   internTable[readKey, loadStep]               `json:"reads"`
	Tree    *fileTree                                    `json:"tree"`
}

// sourceFile is an instruction file.
type sourceFile struct {
	Name         string   `json:"name"`
	Patterns     []string `json:"patterns,omitempty"`
	UnusedReason string   `json:"idle,omitempty"`
	project.Size
}

// loadedFile is one way in which a sourceFile is loaded.
type loadedFile struct {
	Source int          `json:"source"`
	Scope  claude.Scope `json:"scope"`
	Reason string       `json:"why"`
	Depth  int          `json:"depth"`
}

type skippedFile struct {
	Name      string `json:"name"`
	Reason    string `json:"why"`
	IsProblem bool   `json:"fault"`
}

// readKey is equal for files whose reads have the same loadStep.
type readKey struct {
	skipped memory.SkipCacheKey
	loaded  *rulemap.InstructionSet
}

// loadStep is a launch or a read.
type loadStep struct {
	Loads []int `json:"arrivals"`
	// Skipped is stored as ranges, because each read lists almost every scoped rule.
	Skipped []indexRange `json:"omissions"`
}

type launchShare struct {
	Label   string `json:"label"`
	Percent int    `json:"percent"`
	Sources []int  `json:"sources"`
}

// dataBuilder fills a pageData. Each of its intern methods adds a value once and returns its index.
type dataBuilder struct {
	pageData
	pathMasker
	ruleMap *rulemap.Map
}

func newPageData(m *rulemap.Map, paths terminal.Paths) *pageData {
	b := &dataBuilder{pathMasker: pathMasker{paths}, ruleMap: m}
	b.Name = sanitize.RedactAndEscapeLine(path.Base(m.Dir))
	b.Tree = newFileTree(b.Name)
	skipLister := explain.NewSkippedEntryLister(m.Repo.Tree, m.Session.AtLaunch.Skipped)
	b.Launch = b.newLoadStep(m.Launch, skipLister.ListStillSkipped(nil, nil))
	b.Shares = sliceutil.Map(m.LaunchTokenSharesByKind(), func(share rulemap.Share) launchShare {
		return launchShare{share.Label, share.Percent, sliceutil.Map(share.Instructions, b.internSourceFile)}
	})
	for _, file := range m.Files {
		name := m.Repo.Abs(file.Path)
		dir, loaded := m.Session.GetCachedDirectory(path.Dir(name)), file.LoadedOnRead.Instructions
		relative, _ := vfs.CutDirPrefix(m.Dir, name)
		b.Tree.addPath(relative,
			b.Reads.intern(readKey{dir.SkippedFilesCacheKey(name), file.LoadedOnRead}, func() loadStep {
				return b.newLoadStep(loaded,
					skipLister.ListStillSkipped(dir.ListFilesSkippedOnRead(name, loaded), file.LoadedOnRead.Contains))
			}))
	}
	for _, name := range m.UnusedRules {
		b.Sources.intern(name, func() sourceFile {
			return sourceFile{
				Name: sanitize.RedactAndEscapeLine(b.formatPath(name)), Patterns: b.listRulePathPatterns(name),
				UnusedReason: sanitize.RedactAndEscapeLine(m.ExplainUnusedRule(name, b.formatLocation)),
			}
		})
	}
	return &b.pageData
}

func (b *dataBuilder) newLoadStep(loaded []*memory.Instruction, skipped []*claude.Skipped) loadStep {
	return loadStep{
		sliceutil.Map(loaded, b.internLoadedFile), compressToRanges(sliceutil.Map(skipped, b.internSkippedFile)),
	}
}

func (b *dataBuilder) internSourceFile(instruction *memory.Instruction) int {
	return b.Sources.intern(instruction.Path, func() sourceFile {
		name := explainview.FormatInstructionName(instruction, b.formatPath)
		file := sourceFile{Name: sanitize.RedactAndEscapeLine(name), Size: project.MeasureInstructions(instruction)}
		if instruction.Pattern != nil {
			file.Patterns = b.listRulePathPatterns(instruction.Path)
		}
		return file
	})
}

func (b *dataBuilder) listRulePathPatterns(rulePath string) []string {
	return sliceutil.Map(sliceutil.Map(b.ruleMap.ListRulePatterns(rulePath), b.redactPatternDirPrefix),
		sanitize.RedactAndEscapeLine)
}

func (b *dataBuilder) internLoadedFile(instruction *memory.Instruction) int {
	return b.Loads.intern(instruction, func() loadedFile {
		reason := explainview.DescribeLoadReason(instruction, b.formatLocation).Text
		return loadedFile{
			b.internSourceFile(instruction), instruction.Scope, sanitize.RedactAndEscapeLine(reason), instruction.Depth,
		}
	})
}

func (b *dataBuilder) internSkippedFile(entry *claude.Skipped) int {
	return b.Skipped.intern(entry, func() skippedFile {
		reason := sanitize.RedactAndEscapeLine(b.redactQuotedPatternDirs(entry.FormatReason(b.formatLocation)))
		return skippedFile{
			redactAbsolutePath(explainview.FormatSkippedName(entry, b.formatPath)), reason, entry.IsProblem,
		}
	})
}

package memory

import (
	"iter"

	"ccfg/core/sliceutil"
	"ccfg/core/source"
)

// InstructionFilesByPath yields each path of an instruction file with that file, once per directory that loads it.
func (s *Inventory) InstructionFilesByPath() iter.Seq2[string, *source.File] {
	return func(yield func(string, *source.File) bool) {
		for _, e := range s.allEntries {
			if !yield(e.rawPath, e.file) {
				return
			}
		}
	}
}

// ListInstructions lists each file that loads at launch or on some read, once for each way in which it is loaded.
func (s *Inventory) ListInstructions() []*Instruction {
	if s.isDisabled {
		return nil
	}
	return sliceutil.Map(s.allEntries, func(e *fileEntry) *Instruction { return e.toInstruction(nil, true) })
}

// ListDeniedImports lists the imports that only a deny rule prevents from loading. They have no text.
func (s *Inventory) ListDeniedImports() (imports []*Instruction) {
	for _, skip := range s.filterSkippedFilesByReason(skipDenied) {
		if skip.kind == KindImport {
			file := source.NewPathSpan(skip.path).File
			imports = append(imports, &Instruction{Path: skip.path, Source: file, ImportedAt: skip.ref.at})
		}
	}
	return imports
}

// ListIntentionallySkippedPaths lists the denied files, the duplicates, and the excluded files other than imports.
func (s *Inventory) ListIntentionallySkippedPaths() (paths []string) {
	for _, skip := range s.filterSkippedFilesByReason(skipExcluded, skipDenied, skipDuplicateText) {
		if skip.reason != skipExcluded || skip.kind != KindImport {
			paths = append(paths, skip.path)
		}
	}
	return paths
}

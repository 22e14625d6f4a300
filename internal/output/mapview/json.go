package mapview

import (
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
	"ccfg/internal/engine/rulemap"
	"ccfg/internal/output/terminal"
	"ccfg/memory"
)

type jsonSource struct {
	Path      string `json:"path"`
	FileCount int    `json:"files"`
	project.Size
}

type jsonRow struct {
	Instructions []string `json:"instructions"`
	project.Size
	Groups []string `json:"places"`
	Files  []string `json:"files"`
}

// WriteJSON prints all of m. Instruction paths are absolute, as in `explain`, and other paths are relative to m.Dir.
func WriteJSON(out *terminal.Printer, m *rulemap.Map) error {
	launch := sliceutil.Map(m.Launch, func(instruction *memory.Instruction) jsonSource {
		return jsonSource{vfs.ToOS(instruction.Source.Path), len(m.Files), project.MeasureInstructions(instruction)}
	})
	sources := sliceutil.Map(m.Sources, func(source *rulemap.Source) jsonSource {
		return jsonSource{vfs.ToOS(source.Path), source.Files, project.MeasureInstructions(source.Instruction)}
	})
	toRelative := func(name string) string { return vfs.Rel(m.Dir, m.Repo.Abs(name)) }
	rows := sliceutil.Map(m.GroupFilesByInstructions(), func(row *rulemap.Row) jsonRow {
		paths := sliceutil.Map(row.Instructions, func(i *memory.Instruction) string { return vfs.ToOS(i.Path) })
		groups := sliceutil.Map(row.Groups, func(group rulemap.PathGroup) string { return toRelative(group.Path) })
		return jsonRow{paths, row.Size, groups, sliceutil.Map(row.Files, toRelative)}
	})
	total := project.MeasureInstructions(m.Launch...)
	return out.PrintJSON(struct {
		Version     int          `json:"version"`
		Total       project.Size `json:"launch_total"`
		Launch      []jsonSource `json:"launch"`
		Sources     []jsonSource `json:"on_read"`
		UnusedRules []string     `json:"reach_nothing"`
		Rows        []jsonRow    `json:"rows"`
	}{terminal.FormatVersion, total, launch, sources, sliceutil.Map(m.UnusedRules, vfs.ToOS), rows})
}

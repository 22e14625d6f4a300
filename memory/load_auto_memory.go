package memory

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"ccfg/core/claude"
	"ccfg/core/vfs"
)

// Claude Code's limits for MEMORY.md. Characters are UTF-16 code units.
const (
	maxMemoryLines      = 200
	maxMemoryCharacters = 25000
)

// loadAutoMemory loads MEMORY.md, the index of the notes that Claude writes for itself.
func (w *walker) loadAutoMemory() {
	if w.launch.ConfigDir() == "" {
		return
	}
	name := path.Join(w.resolveAutoMemoryDir(), memoryFile)
	file, err := w.tree.Read(name)
	if err != nil {
		return
	}
	e := loadContext{scope: claude.User}.newFileEntry(KindMemory, name)
	text := trimSpace(parseFileCached(file).text)
	variable, at, _ := w.layers.LookupEnv(disableMemoryVariable)
	switch enabled := w.layers.Get("autoMemoryEnabled"); {
	case isTruthy(variable):
		w.recordSkip(e, skipCause{reason: skipDisabled, causeAt: at})
	case enabled.IsFalse() && !isFalsy(variable):
		w.recordSkip(e, skipCause{reason: skipDisabled, causeAt: enabled.Span})
	case text == "":
		w.recordSkip(e, skipCause{reason: skipEmpty})
	default:
		e.parsedFile = &parsedFile{file: file, text: truncateAndQuoteAutoMemory(text)}
		w.loaded = append(w.loaded, e)
	}
}

func (w *walker) resolveAutoMemoryDir() string {
	configuredDir := w.layers.Get("autoMemoryDirectory").Str()
	if rest, inHome := strings.CutPrefix(configuredDir, "~/"); inHome && w.launch.Home != "" {
		return path.Join(w.launch.Home, rest)
	}
	if filepath.IsAbs(configuredDir) {
		return vfs.FromOS(configuredDir)
	}
	var slug []byte
	for _, unit := range encodeUTF16(vfs.ToOS(w.launch.ProjectKeyDir())) {
		if unit > 'z' || !isAlphanumeric(byte(unit)) {
			unit = '-'
		}
		slug = append(slug, byte(unit))
	}
	return path.Join(w.launch.ConfigDir(), "projects", string(slug), "memory")
}

// truncateAndQuoteAutoMemory truncates and quotes text. The wording is Claude Code's.
func truncateAndQuoteAutoMemory(text string) string {
	lines := strings.Split(text, "\n")
	kept, size := 0, -1
	for kept < min(len(lines), maxMemoryLines) {
		if size += 1 + len(encodeUTF16(lines[kept])); size > maxMemoryCharacters {
			break
		}
		kept++
	}
	quote := func(text string) string {
		return "> " + strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\n> ")
	}
	const preface = "Each line's leading \"> \" was added here: leave it out of edits to the file.\n\n"
	if kept == len(lines) {
		return preface + quote(text)
	}
	shown := strings.Join(lines[:kept], "\n")
	omitted := fmt.Sprintf(`%d of %d lines were cut off, starting at line %d ("%s")`,
		len(lines)-kept, len(lines), kept+1, truncateExcerpt(lines[kept]))
	if kept == 0 {
		shown = string(utf16.Decode(encodeUTF16(lines[0])[:maxMemoryCharacters]))
		omitted = fmt.Sprintf("everything after the first %d characters of line 1 was cut off", maxMemoryCharacters)
	}
	const format = "%s\n\nWARNING: MEMORY.md is %s. Only part of it was loaded: %s. " +
		"Keep index entries to one line under ~200 chars; move detail into topic files."
	return preface + quote(fmt.Sprintf(format, shown, describeMemorySize(len(lines), len(encodeUTF16(text))), omitted))
}

func describeMemorySize(lineCount, characterCount int) string {
	kilobytes := func(n int) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1024), ".0") + "KB" }
	switch {
	case characterCount <= maxMemoryCharacters:
		return fmt.Sprintf("%d lines (limit: %d)", lineCount, maxMemoryLines)
	case lineCount <= maxMemoryLines:
		const format = "%s (limit: %s) — index entries are too long"
		return fmt.Sprintf(format, kilobytes(characterCount), kilobytes(maxMemoryCharacters))
	}
	return fmt.Sprintf("%d lines and %s", lineCount, kilobytes(characterCount))
}

func truncateExcerpt(line string) string {
	const width = 80
	if letters := []rune(trimSpace(line)); len(letters) > width {
		return string(letters[:width-1]) + "…"
	}
	return trimSpace(line)
}

func encodeUTF16(text string) []uint16 { return utf16.Encode([]rune(text)) }

package git

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"unsafe"

	"ccfg/core/vfs"
)

// The layout of an index, from gitformat-index(5).
const (
	headerSize = 12
	modeOffset = 24
	idOffset   = 40

	flagExtended     = 0x4000
	flagStage        = 0x3000
	flagIntentToAdd  = 0x2000 // in the extended flags
	flagSkipWorktree = 0x4000 // in the extended flags

	sha1Size   = 20
	sha256Size = 32
)

// index is the parsed .git/index.
type index struct {
	entries entryList
	// cachedTrees is the extension TREE, if there is one.
	cachedTrees string
}

func (c *checkout) readIndex() (index, error) {
	name := c.getWorktreeGitPath("index")
	if override := c.Env["GIT_INDEX_FILE"]; override != "" {
		name = vfs.Abs(c.root, override)
	}
	info, err := c.tree.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return index{}, nil
	case err == nil && !info.Mode.IsRegular():
		return index{}, errors.New("the git index is not a regular file")
	}
	idSize := sha1Size
	if c.config().getRepositoryExtension("objectformat") == "sha256" {
		idSize = sha256Size
	}
	// Bypass the Tree, which would decode the file as text.
	read := c.tree.FS().ReadFile
	if disk, ok := c.tree.FS().(vfs.Disk); ok {
		read = disk.MapFile
	}
	if data, err := read(c.tree.Resolve(name)); err == nil {
		if parsed, ok := parseIndex(data, idSize); ok {
			return parsed, nil
		}
	}
	all, err := c.runLsFiles()
	return index{entries: all}, err
}

// parseIndex parses versions 2 to 4. It returns false for anything else, such as a split or sparse index.
// The entries point into data, which must not change afterwards.
func parseIndex(data []byte, idSize int) (_ index, ok bool) {
	if len(data) < headerSize+idSize || string(data[:4]) != "DIRC" {
		return index{}, false
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 || int64(count) > int64(len(data)/(idOffset+idSize)) {
		return index{}, false
	}
	all := make(entryList, count)
	rest, previous := data[headerSize:len(data)-idSize], ""
	for i := range all {
		size := all[i].parseAndReturnSize(rest, idSize, version, previous)
		if size == 0 || size > len(rest) || all[i].path < previous {
			return index{}, false
		}
		rest, previous = rest[size:], all[i].path
	}
	cachedTrees, ok := parseIndexExtensions(toUnsafeString(rest))
	return index{all, cachedTrees}, ok
}

// parseAndReturnSize fills in the entry at the start of data, and returns its size, or 0 if it is malformed.
func (e *entry) parseAndReturnSize(data []byte, idSize int, version uint32, previousPath string) int {
	text := toUnsafeString(data)
	offset := idOffset + idSize + 2
	if len(data) < offset+2 {
		return 0
	}
	flags := binary.BigEndian.Uint16(data[offset-2:])
	e.id, e.conflicted = text[idOffset:offset-2], flags&flagStage != 0
	e.mode = binary.BigEndian.Uint32(data[modeOffset:])
	if flags&flagExtended != 0 {
		e.setExtendedFlags(binary.BigEndian.Uint16(data[offset:]))
		offset += 2
	}
	prefix := ""
	if version == 4 {
		stripLength, size := decodeVarint(data[offset:])
		if size == 0 || stripLength > len(previousPath) {
			return 0
		}
		prefix, offset = previousPath[:len(previousPath)-stripLength], offset+size
	}
	length := strings.IndexByte(text[offset:], 0)
	e.path = prefix + text[offset:offset+max(length, 0)]
	// The limit prevents a small version 4 index from expanding to gigabytes.
	if length < 0 || e.path == "" || len(e.path) > vfs.MaxPathLength {
		return 0
	}
	if version == 4 {
		return offset + length + 1
	}
	return (offset + length + 8) &^ 7
}

func (e *entry) setExtendedFlags(flags uint16) {
	e.intentToAdd, e.skipWorktree = flags&flagIntentToAdd != 0, flags&flagSkipWorktree != 0
}

// decodeVarint decodes git's variable-length integer of up to 3 bytes, which is enough for a path length.
func decodeVarint(data []byte) (value, size int) {
	for i, b := range data[:min(len(data), 3)] {
		if value |= int(b & 0x7f); b < 0x80 {
			return value, i + 1
		}
		value = (value + 1) << 7
	}
	return 0, 0
}

// parseIndexExtensions returns the TREE extension. ok is false unless every extension is optional (starts with a
// capital).
func parseIndexExtensions(data string) (cachedTrees string, ok bool) {
	for len(data) >= 8 && data[0] >= 'A' && data[0] <= 'Z' {
		size := 8 + int64(binary.BigEndian.Uint32([]byte(data[4:8])))
		if size > int64(len(data)) {
			return "", false
		}
		if data[:4] == "TREE" {
			cachedTrees = data[8:size]
		}
		data = data[size:]
	}
	return cachedTrees, data == ""
}

func toUnsafeString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// runLsFiles lists the index with git. Only --debug shows the intent-to-add flag:
// each "MODE ID STAGE\tPATH\0" is followed by indented lines that end in "flags: HEX\n".
func (c *checkout) runLsFiles() (entryList, error) {
	out, err := c.Run(c.root, "ls-files", "-z", "--stage", "--debug")
	var all entryList
	for out != "" {
		var record, flags string
		record, out, _ = strings.Cut(out, "\x00")
		_, out, _ = strings.Cut(out, "flags: ")
		flags, out, _ = strings.Cut(out, "\n")
		head, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head)
		bits, flagsErr := strconv.ParseUint(flags, 16, 32)
		if len(fields) != 3 || flagsErr != nil {
			return nil, errors.New("unexpected output from git ls-files")
		}
		// Git does not verify the index that it lists.
		if name == "" || len(all) > 0 && name < all[len(all)-1].path {
			return nil, errors.New(`the git index is corrupt: remove it and run "git reset"`)
		}
		found := newEntry(name, fields[0], fields[1])
		found.conflicted = fields[2] != "0"
		found.setExtendedFlags(uint16(bits >> 16))
		all = append(all, found)
	}
	return all, err
}

// newEntry parses an octal mode and a hexadecimal id.
func newEntry(name, mode, id string) entry {
	bits, _ := strconv.ParseUint(mode, 8, 32)
	raw, _ := hex.DecodeString(id)
	return entry{path: name, id: string(raw), mode: uint32(bits)}
}

package vfs

import (
	"path"
	"strings"
)

// In ccfg's form a Windows volume is the first segment of a path: /C:/src, or /\\server\share/src.
// These functions make no system calls, so they are tested on every platform.

// cutVolume splits a native or ccfg path into its drive or share, if any, and the rest with forward slashes.
func cutVolume(name string) (volume, rest string) {
	if strings.HasPrefix(name, `/\\`) {
		name = name[1:]
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if share, ok := strings.CutPrefix(name, "//?/UNC/"); ok {
		name = "//" + share
	}
	if drive := strings.TrimPrefix(strings.TrimPrefix(name, "//?"), "/"); hasDrivePrefix(drive) {
		return strings.ToUpper(drive[:2]), "/" + drive[2:]
	}
	parts := strings.SplitN(name, "/", 5)
	if len(parts) >= 4 && parts[0]+parts[1] == "" && parts[2] != "" && parts[3] != "" {
		volume = `\\` + parts[2] + `\` + parts[3]
		return volume, "/" + name[len(volume):]
	}
	return "", name
}

func hasDrivePrefix(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' &&
		(len(name) == 2 || name[2] == '/')
}

// lacksWindowsVolume detects a name that Windows would resolve on the current volume, finding C:\CLAUDE.md twice.
func lacksWindowsVolume(name string) bool {
	volume, _ := cutVolume(name)
	return volume == "" && name != "/"
}

func fromWindowsPath(name string) string {
	volume, rest := cutVolume(name)
	return path.Join("/", volume, path.Join("/", rest))
}

func toWindowsPath(name string) string {
	volume, rest := cutVolume(name)
	if volume != "" {
		rest = path.Clean(rest)
	}
	return volume + strings.ReplaceAll(rest, "/", `\`)
}

// absOnWindows keeps a name that starts with a separator, or has too many ".." segments, on the volume of dir.
func absOnWindows(dir, name string) string {
	volume, rest := cutVolume(name)
	if volume == "" {
		if volume, dir = cutVolume(dir); !path.IsAbs(rest) {
			rest = dir + "/" + rest
		}
	}
	return path.Join("/", volume, path.Join("/", rest))
}

package vfs

import (
	"path"
	"runtime"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// FromOS converts an absolute native path to ccfg's form, in which C:\src is /C:/src.
// All code above this package works on that form, with package path.
func FromOS(name string) string {
	if onWindows {
		return fromWindowsPath(name)
	}
	return path.Join("/", name)
}

// ToOS is the reverse of FromOS.
func ToOS(name string) string {
	if onWindows {
		return toWindowsPath(name)
	}
	return name
}

// Abs resolves name, which may be relative, against dir.
func Abs(dir, name string) string {
	switch {
	case onWindows:
		return absOnWindows(dir, name)
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// CutDirPrefix returns name relative to dir, if it is inside dir. For dir itself that is "".
func CutDirPrefix(dir, name string) (string, bool) {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	if dir == "" || !ok || (rest != "" && rest[0] != '/') {
		return "", false
	}
	return strings.TrimPrefix(rest, "/"), true
}

// IsWithin reports whether name is dir or is inside it.
func IsWithin(dir, name string) bool {
	_, ok := CutDirPrefix(dir, name)
	return ok
}

// Rel returns the relative path from dir to name, with ".." segments if needed.
func Rel(dir, name string) string {
	up := ""
	for !IsWithin(dir, name) && dir != path.Dir(dir) {
		dir, up = path.Dir(dir), up+"../"
	}
	rest, _ := CutDirPrefix(dir, name)
	return path.Clean(up + rest)
}

// FormatPath returns name as it is displayed to users: relative to dir if it is inside dir or root, with a "~/" prefix
// if it is inside home, and otherwise absolute. dir, root and home may be "".
func FormatPath(name, dir, root, home string) string {
	if IsWithin(dir, name) || IsWithin(root, name) {
		return Rel(dir, name)
	}
	if rest, ok := CutDirPrefix(home, name); ok {
		return "~/" + rest
	}
	return ToOS(name)
}

// ListPathsBetween lists the paths from ancestor down to descendant, inclusive. It is empty unless descendant is within
// ancestor.
func ListPathsBetween(ancestor, descendant string) []string {
	rest, ok := CutDirPrefix(ancestor, descendant)
	if !ok {
		return nil
	}
	dirs := []string{ancestor}
	if rest == "" {
		return dirs
	}
	descendant = path.Clean(descendant)
	for end := len(ancestor) + 1; end <= len(descendant); end++ {
		if end == len(descendant) || descendant[end] == '/' {
			dirs = append(dirs, descendant[:end])
		}
	}
	return dirs
}

// IsDependencyDir reports whether package managers use name for a directory of third-party code.
func IsDependencyDir(name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".yarn", "vendor", "Pods", ".terraform",
		".venv", "venv", "site-packages", "__pypackages__", "__pycache__", ".tox", ".nox":
		return true
	}
	return false
}

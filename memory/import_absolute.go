package memory

import (
	"path"
	"strings"
)

// An import that starts with a slash is either an absolute path or a module alias such as @/components.
// Only its text and the repository decide which, so that every machine gets the same findings.

// systemDirs lists the first segments of common absolute paths.
const systemDirs = "Users Volumes dev etc home mnt opt private proc root srv sys tmp usr var"

// isTopLevelSystemDirName also accepts the root directories of containers, whose names are as common in source trees.
func isTopLevelSystemDirName(segment string) bool {
	return containsWord(systemDirs+" workspace workspaces", segment)
}

// isModuleAlias reports whether rawPath is more likely a module than an absolute path.
func (r *resolver) isModuleAlias(rawPath string) bool {
	relative, rooted := strings.CutPrefix(rawPath, "/")
	if !rooted || hasDrivePrefix(relative) {
		return false
	}
	first, rest, _ := strings.Cut(relative, "/")
	if isDocumentPath(rest) {
		return !isTopLevelSystemDirName(first)
	}
	return !containsWord(systemDirs, first) || rest == "" || isWebSourceFile(rest) ||
		r.tree.IsDir(path.Join(r.launch.Root(), first)) || r.tree.IsDir(path.Join(r.launch.Root(), "src", first))
}

// hasDrivePrefix reports whether rawPath starts like C:/ or C:\.
func hasDrivePrefix(rawPath string) bool {
	return len(rawPath) > 3 && isLetter(rawPath[0]) && (rawPath[1:3] == ":/" || rawPath[1:3] == `:\`)
}

func isDevicePath(name string) bool { return path.Dir(name) == "/dev" && parseExtension(name) == "" }

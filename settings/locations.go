package settings

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/vfs"
)

const (
	sharedFileName  = "settings.json"
	localFileName   = "settings.local.json"
	managedFileName = "managed-settings.json"
)

// location is a path at which Claude Code looks for a settings file.
type location struct {
	path  string
	scope claude.Scope
	// launchDir is the launch directory for which the file is read.
	launchDir string
}

// listSettingsFileLocations returns the locations for launch, highest precedence first.
func listSettingsFileLocations(launch *claude.Launch) []location {
	locations := listManagedLocations(launch)
	root := launch.ProjectKeyDir()
	if root != launch.Dir && root != launch.Home && vfs.IsWithin(launch.BoundaryDir, root) {
		locations = append(locations, location{path.Join(root, ".claude", localFileName), claude.Local, launch.Dir})
	}
	locations = append(locations, listLocationsInClaudeDir(path.Join(launch.Dir, ".claude"))...)
	if dir := launch.ConfigDir(); dir != "" {
		user := location{path.Join(dir, sharedFileName), claude.User, launch.Dir}
		// For a launch in the home directory, the project's file is the user's.
		locations = append(slices.DeleteFunc(locations, func(p location) bool { return p.path == user.path }), user)
	}
	return locations
}

// listLocationsInClaudeDir returns the locations in the .claude directory dir.
func listLocationsInClaudeDir(dir string) []location {
	return []location{
		{path.Join(dir, localFileName), claude.Local, path.Dir(dir)},
		{path.Join(dir, sharedFileName), claude.Project, path.Dir(dir)},
	}
}

func listManagedLocations(launch *claude.Launch) []location {
	if launch.Managed == "" {
		return nil
	}
	var locations []location
	dropIns := path.Join(launch.Managed, "managed-settings.d")
	entries, _ := launch.Files.ReadDir(dropIns)
	for _, entry := range slices.Backward(entries) {
		if path.Ext(entry.Name) == ".json" && !strings.HasPrefix(entry.Name, ".") && !entry.Type.IsDir() {
			locations = append(locations, location{path.Join(dropIns, entry.Name), claude.Managed, launch.Dir})
		}
	}
	return append(locations, location{path.Join(launch.Managed, managedFileName), claude.Managed, launch.Dir})
}

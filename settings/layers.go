package settings

import (
	"cmp"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
)

// Layers is the merged settings of one launch.
type Layers struct {
	// Files are the effective files, highest precedence first.
	Files   []*File
	Skipped []claude.Skipped
	// Permissions and Hooks omit what is untrusted or disabled by another setting.
	Permissions *permissions.Policy
	Hooks       []*hooks.Hook
	// Dropped are the files that Claude Code ignores because of a problem. They are in Skipped too.
	Dropped []*File
	// Stopped is the managed file that prevents Claude Code from starting, or nil. It is in Skipped too.
	Stopped *File

	launch *claude.Launch
}

// Get returns the effective value at keyPath with the highest precedence, or nil.
func (l *Layers) Get(keyPath ...string) *document.Value {
	for _, file := range l.Files {
		if value := file.lookupEffectiveValue(keyPath...); value != nil {
			return value
		}
	}
	return nil
}

// FilterByScope returns a copy of l whose Files are limited to scopes.
func (l *Layers) FilterByScope(scopes ...claude.Scope) *Layers {
	filtered := *l
	filtered.Files = sliceutil.Filter(l.Files, func(f *File) bool { return slices.Contains(scopes, f.Scope) })
	return &filtered
}

// MergeListItems concatenates the lists at keyPath, from the highest layer down to one that replaces the rest.
func (l *Layers) MergeListItems(keyPath ...string) []*document.Value {
	var items []*document.Value
	for _, file := range l.Files {
		list := file.lookupEffectiveValue(keyPath...)
		if items = append(items, list.List()...); list != nil && overridesInsteadOfMerging(file, keyPath) {
			break
		}
	}
	return items
}

func overridesInsteadOfMerging(file *File, keyPath []string) bool {
	traits := LookupTraits(keyPath...)
	return traits&Ordered != 0 || file.Scope == claude.Managed && traits&managedReplaces != 0
}

// MergeObjectMembers merges the objects at keyPath. For each key, the highest layer takes precedence.
func (l *Layers) MergeObjectMembers(keyPath ...string) []document.Member {
	var members []document.Member
	seen := map[string]bool{}
	for _, file := range l.Files {
		for member := range file.lookupEffectiveValue(keyPath...).EffectiveMembers() {
			if !seen[member.Key] && !file.ignored[member.Value] {
				members, seen[member.Key] = append(members, member), true
			}
		}
	}
	return members
}

// LookupEnv returns the effective value of the variable name. at is zero unless a settings file sets it.
func (l *Layers) LookupEnv(name string) (value string, at source.Span, set bool) {
	if found := l.Get("env", name); found != nil {
		return found.Text, found.Span, true
	}
	value, set = l.launch.Env[name]
	return value, at, set
}

// InitialPermissionMode returns the initial permission mode and where it is set. It reports "manual" as "default".
func (l *Layers) InitialPermissionMode() (mode string, at source.Span) {
	for _, file := range l.Files {
		value := file.Value.Get("permissions", "defaultMode")
		switch {
		case value == nil, file.isInRepo() && file.ignored[value]:
		case file.ignored[value], value.Text == "manual", l.FindSettingDisablingMode(value.Text) != nil:
			return "default", value.Span
		default:
			return value.Text, value.Span
		}
	}
	return "default", at
}

// FindSettingDisablingMode returns the setting that disables permissionMode, or nil.
func (l *Layers) FindSettingDisablingMode(permissionMode string) *document.Value {
	switch permissionMode {
	case "bypassPermissions":
		return l.Get("permissions", "disableBypassPermissionsMode")
	case "auto":
		return cmp.Or(l.Get("disableAutoMode"), l.Get("permissions", "disableAutoMode"))
	}
	return nil
}

// AdditionalDirs returns the absolute paths of the working directories other than the launch directory.
func (l *Layers) AdditionalDirs() []string {
	var dirs []string
	for _, item := range l.MergeListItems("permissions", "additionalDirectories") {
		if rest, ok := strings.CutPrefix(item.Text+"/", "~/"); !ok {
			dirs = append(dirs, vfs.Abs(l.launch.Dir, item.Text))
		} else if l.launch.Home != "" {
			dirs = append(dirs, vfs.Abs(l.launch.Home, "./"+rest))
		}
	}
	return dirs
}

// FilterEnabledHooks returns those of externalHooks, such as a plugin's, that no setting disables.
func (l *Layers) FilterEnabledHooks(externalHooks []*hooks.Hook) []*hooks.Hook {
	return sliceutil.Filter(externalHooks, func(hook *hooks.Hook) bool {
		_, disabledBy := l.findHookDisablingSetting(hook.Scope)
		return disabledBy == nil
	})
}

// findHookDisablingSetting returns the setting that disables the hooks of scope. If none does, value is nil.
func (l *Layers) findHookDisablingSetting(scope claude.Scope) (key string, value *document.Value) {
	if scope == claude.Managed {
		l = l.FilterByScope(claude.Managed)
	} else if restriction := l.Get("allowManagedHooksOnly"); restriction.IsTrue() {
		return "allowManagedHooksOnly", restriction
	} else if restriction := l.FindPluginOnlyRestriction("hooks"); scope != claude.Plugin && restriction != nil {
		return "strictPluginOnlyCustomization", restriction
	}
	for _, file := range l.Files {
		switch value := file.lookupEffectiveValue("disableAllHooks"); {
		case value.IsTrue():
			return "disableAllHooks", value
		case value.IsFalse() && file.Scope != claude.Project: // a repository cannot turn the user's hooks back on
			return "", nil
		}
	}
	return "", nil
}

// FindPluginOnlyRestriction returns the setting that limits componentKind to plugins and managed files, or nil.
func (l *Layers) FindPluginOnlyRestriction(componentKind string) *document.Value {
	restriction := l.Get("strictPluginOnlyCustomization")
	isKind := func(item *document.Value) bool { return item.Str() == componentKind }
	if restriction.IsTrue() || slices.ContainsFunc(restriction.List(), isKind) {
		return restriction
	}
	return nil
}

package project

import (
	"sync"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
	"ccfg/mcpconfig"
	"ccfg/memory"
	"ccfg/review"
	"ccfg/rules"
	"ccfg/settings"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
	"ccfg/skills"
)

// Inventory is all the configuration of a repository, whichever launch would load it.
// Each kind is read on first use, so that running a few checks reads only what they need.
type Inventory struct {
	Repo        *vfs.Repo
	Memory      func() *memory.Inventory
	Rules       func() *rules.Inventory
	Skills      func() *skills.Inventory
	Servers     func() *mcpconfig.Inventory
	Settings    func() *settings.Inventory
	Permissions func() *permissions.Inventory
	Hooks       func() *hooks.Inventory
	Review      func() *review.Inventory

	configurationFiles func() []string
}

// Scan returns the inventory of repo. launch starts at its root.
func Scan(repo *vfs.Repo, launch *claude.Launch) *Inventory {
	s := &Inventory{Repo: repo}
	layers := sync.OnceValue(func() *settings.Layers { return settings.Load(launch) })
	s.Rules = sync.OnceValue(func() *rules.Inventory { return rules.Scan(repo, launch) })
	s.Review = sync.OnceValue(func() *review.Inventory { return review.Scan(repo) })
	s.Settings = sync.OnceValue(func() *settings.Inventory { return settings.Scan(repo, launch) })
	s.Skills = sync.OnceValue(func() *skills.Inventory { return skills.Scan(repo, launch, layers()) })
	s.Memory = sync.OnceValue(func() *memory.Inventory {
		inventory := memory.Scan(repo, launch, layers())
		inventory.Settings = s.Settings().Files
		return inventory
	})
	s.Servers = sync.OnceValue(func() *mcpconfig.Inventory {
		plugins := sliceutil.Map(s.Skills().Plugins, func(p *skills.Plugin) *mcpconfig.Plugin { return p.Servers })
		inventory := mcpconfig.Scan(repo, launch, layers(), plugins...)
		inventory.AddInlineServers(s.Skills().Servers)
		inventory.AddSettingsFiles(s.Settings().Files)
		return inventory
	})
	s.Permissions = sync.OnceValue(func() *permissions.Inventory {
		var allRules []*permissions.Rule
		for _, file := range s.Settings().Files {
			allRules = append(allRules, file.Rules...)
		}
		allRules = append(allRules, s.Skills().Rules...)
		return &permissions.Inventory{Launch: launch, Names: s.collectDefinedNames(), Rules: allRules}
	})
	s.Hooks = sync.OnceValue(func() *hooks.Inventory {
		sets := sliceutil.Map(s.Settings().Files, func(file *settings.File) *hooks.Set { return file.Hooks })
		sets = append(sets, s.Skills().Hooks...)
		return &hooks.Inventory{Repo: repo, Launch: launch, Names: s.collectDefinedNames(), Sets: sets}
	})
	s.configurationFiles = sync.OnceValue(s.listConfigurationFiles)
	return s
}

func (s *Inventory) collectDefinedNames() claude.DefinedNames {
	return claude.DefinedNames{Servers: s.Servers().Names, Skills: s.Skills().SkillNames, Agents: s.Skills().AgentNames}
}

// PreloadTasks returns tasks that together read the expensive kinds. Run them concurrently, started in this order.
func (s *Inventory) PreloadTasks() []func() {
	return []func(){func() { s.Servers() }, func() { s.Memory() }, func() { s.Rules() }, func() { s.Review() }}
}

// Check is a check of a whole Inventory.
type Check = check.Check[*Inventory]

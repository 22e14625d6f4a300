package settings

import (
	"slices"
	"sync"

	"ccfg/core/schema"
)

// The traits that determine which scopes can set a key, and whether an invalid value drops the whole file.
const (
	strict       schema.Traits = 0
	lenient                    = schema.Lenient
	required                   = schema.Required
	notInProject               = schema.NotInProject
	notInRepo                  = schema.NotInProject | schema.NotInLocal
	managedOnly                = notInRepo | schema.NotInUser
	// stateOnly keys are read from ~/.claude.json, and from no settings file.
	stateOnly = managedOnly | schema.NotInManaged | lenient
)

// The traits that describe the effect of a key. Each applies to the keys nested in it too.
const (
	// Widens marks a key that permits more when it is set or extended.
	Widens = schema.FirstCustomTrait << iota
	// Restricts marks a key that permits less when it is set or extended. It overrides an inherited Widens.
	Restricts
	// Allowlist marks a list that permits only its items, and everything while it is unset.
	Allowlist
	// RunsCommand marks a key whose value is a shell command.
	RunsCommand
	// HighRisk marks a boolean that disables a safeguard or grants broadly when it is true.
	HighRisk
	// DefaultOn marks a boolean that is true while it is unset.
	DefaultOn
	// Ordered marks a list whose order is significant. Layers replace it instead of extending it.
	Ordered
	// Resolved marks a key whose raw value is insignificant: a resolver models its effect, or it has none.
	Resolved
	// managedReplaces marks a list that a managed file replaces instead of extending.
	managedReplaces
	// requiresTrust marks a key of "permissions" that a repository's file can set only in a trusted directory.
	requiresTrust
)

// LookupTraits returns the traits of the key at keyPath, combined with those of its parent keys.
func LookupTraits(keyPath ...string) (traits schema.Traits) {
	parent := FileSchema()
	for _, name := range keyPath {
		field := parent.Field(name)
		if field == nil {
			break
		}
		traits, parent = traits|field.Traits, field.Schema
	}
	return traits
}

// KeyPathsThatRunCommands returns the path of each key that has the RunsCommand trait.
func KeyPathsThatRunCommands() [][]string { return commandKeyPaths() }

var commandKeyPaths = sync.OnceValue(func() [][]string { return findKeyPathsThatRunCommands(FileSchema(), nil) })

func findKeyPathsThatRunCommands(object *schema.Schema, parentPath []string) (keyPaths [][]string) {
	for _, field := range object.Fields {
		if field.Traits&RunsCommand != 0 {
			keyPaths = append(keyPaths, append(slices.Clip(parentPath), field.Name))
		} else if field.Schema != nil && field.Schema.Fields != nil {
			keyPaths = append(keyPaths, findKeyPathsThatRunCommands(field.Schema, append(parentPath, field.Name))...)
		}
	}
	return keyPaths
}

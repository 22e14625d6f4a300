package manifest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/suggest"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
)

// ValidatePlugin validates plugin.json. marketplaceEntry is the plugin's marketplace entry, or nil.
func ValidatePlugin(plugin, marketplaceEntry *document.Value) (errs []*ValidationError) {
	switch name := plugin.Get("name"); {
	case name == nil || name.Is(document.String) && name.Text == "":
		const help = `add one, such as "name": "my-plugin"`
		errs = append(errs, newError(plugin.Span.Sub(0, 1), `the plugin has no "name"`, help))
	case strings.ContainsAny(name.Str(), " :/"):
		message := fmt.Sprintf(`the name "%s" contains a space, colon or slash`, name.Text)
		errs = append(errs, newError(name.Span, message, "separate its words with hyphens"))
	}
	for member := range plugin.EffectiveMembers() {
		if field := pluginKeys.Field(member.Key); field != nil {
			errs = append(errs, validateField(*field, member.Value)...)
		} else if key, ok := suggest.FindClosest(member.Key, pluginKeys.FieldNames()); ok && plugin.Get(key) == nil {
			err := newError(member.KeySpan, check.Quote(member.Key)+" is not a plugin key", suggest.DidYouMean(key))
			err.Kind = UnknownKey
			errs = append(errs, err)
		}
	}
	if strict := marketplaceEntry.Get("strict"); strict.IsFalse() && DeclaresComponents(marketplaceEntry) {
		const message = `"strict" is false and this entry lists components, but the plugin also has a plugin.json`
		errs = append(errs, newError(strict.Span, message, `remove "strict", or list the components in plugin.json`))
	}
	return errs
}

// DeclaresComponents reports whether a marketplace entry lists the components of its plugin.
func DeclaresComponents(marketplaceEntry *document.Value) bool {
	keys := []string{"commands", "agents", "skills", "hooks", "outputStyles"}
	return slices.ContainsFunc(keys, func(key string) bool { return marketplaceEntry.Get(key) != nil })
}

func validateField(field schema.Field, value *document.Value) (errs []*ValidationError) {
	switch {
	case field.Schema.Validate(value) != nil:
		return append(errs, newTypeError(field, value))
	case field.Schema == commandsSchema && value.Is(document.Object):
		return validateCommands(value)
	case field.Schema != pathsSchema && field.Schema != commandsSchema && field.Schema != configsSchema:
		return nil
	}
	for _, item := range value.ItemsOrSelf() {
		switch extension := requiredExtensions[field.Name]; {
		case !item.Is(document.String):
		case field.Name == "skills" && item.Text == ".", field.Name == "mcpServers" && isURL(item):
		case !strings.HasPrefix(item.Text, "./"):
			errs = append(errs, newMissingDotSlashError(item))
		case !strings.HasSuffix(item.Text, extension):
			message := fmt.Sprintf(`"%s" accepts only %s files, not "%s"`, field.Name, extension, item.Text)
			errs = append(errs, newError(item.Span, message, "list each file, or remove the key to use the default"))
		}
	}
	return errs
}

func newTypeError(field schema.Field, value *document.Value) *ValidationError {
	expected := field.Schema.String()
	err := newError(value.Span, check.Quote(field.Name)+" is not "+expected, "write "+expected)
	if field.Traits&schema.Lenient != 0 {
		err.Kind = InvalidMetadata
	}
	switch {
	case field.Name == "author" && value.Str() != "":
		err.Fix = check.NewReplaceFix(`convert the author to an object`, value.Span, `{"name": `+value.Span.Text()+`}`)
	case field.Name == "version" && value.Is(document.Number):
		err.Fix = check.NewReplaceFix("quote the version", value.Span, check.Quote(value.Span.Text()))
	}
	return err
}

// validateCommands validates the object form of "commands", which maps each name to a file or to inline content.
func validateCommands(commands *document.Value) (errs []*ValidationError) {
	for command := range commands.EffectiveMembers() {
		switch file := command.Value.Get("source"); {
		case file.Is(document.String) == command.Value.Get("content").Is(document.String):
			message := fmt.Sprintf(`the command "%s" requires exactly one of "source" and "content"`, command.Key)
			const help = `write {"source": "./file.md"}, or {"content": "its text"}`
			errs = append(errs, newError(command.KeySpan, message, help))
		case file.Is(document.String) && !strings.HasPrefix(file.Text, "./"):
			errs = append(errs, newMissingDotSlashError(file))
		}
	}
	return errs
}

func newMissingDotSlashError(rawPath *document.Value) *ValidationError {
	message := fmt.Sprintf(`the path "%s" does not start with "./"`, rawPath.Text)
	err := newError(rawPath.Span, message, `write a relative path that starts with "./"`)
	if rawPath.Text != "" && !strings.ContainsAny(rawPath.Text[:1], "./$~") && !isURL(rawPath) {
		err.Help = "write " + check.Quote("./"+rawPath.Text)
		err.Fix = check.NewReplaceFix(`add "./"`, rawPath.Span.Sub(1, 1), "./")
	}
	return err
}

// Resolver resolves the paths in manifests.
type Resolver struct {
	Tree *vfs.Tree
	// IsGitIgnored identifies build outputs, which may be missing without error.
	IsGitIgnored func(filePath string) bool
}

// ResolvePath returns the file or directory in pluginRoot that rawPath names, or "" if there is none.
// A rawPath without the "./" prefix gives no error here, because ValidatePlugin reports it.
func (r Resolver) ResolvePath(pluginRoot string, rawPath *document.Value) (string, *ValidationError) {
	const help = "write a path relative to the plugin root, the parent of " + Dir
	switch target := path.Join(pluginRoot, rawPath.Str()); {
	case !isRelativePath(rawPath.Str()):
	case !vfs.IsWithin(pluginRoot, target):
		return "", newError(rawPath.Span, check.Quote(rawPath.Text)+" is outside the plugin", help)
	case r.Tree.Exists(target):
		return target, nil
	case !r.IsGitIgnored(target):
		return "", newError(rawPath.Span, check.Quote(rawPath.Text)+" does not exist", help)
	}
	return "", nil
}

func isRelativePath(rawPath string) bool { return rawPath == "." || strings.HasPrefix(rawPath, "./") }

// NewSkillPathIsFileError returns the error for an item of "skills" that names a file instead of a directory.
func NewSkillPathIsFileError(rawPath *document.Value) *ValidationError {
	message := `"skills" accepts only directories, not ` + check.Quote(rawPath.Text)
	return newError(rawPath.Span, message, "use the skill's directory")
}

// FindEventOutsideHooksKey finds an event at the top level of hooksFile, outside the "hooks" key.
// It prefers an event with blocking hooks, because Claude Code then rejects the whole plugin.
func FindEventOutsideHooksKey(hooksFile *document.Value) (err *ValidationError, isBlocking bool) {
	for member := range hooksFile.EffectiveMembers() {
		event := hooks.LookupEvent(member.Key)
		isBlocking = event != nil && event.CanBlock && len(member.Value.List()) > 0
		if isBlocking || event != nil && err == nil {
			message := check.Quote(member.Key) + ` is not inside a "hooks" key`
			err = newError(member.KeySpan, message, `wrap the events in {"hooks": {...}}`)
		}
		if isBlocking {
			break
		}
	}
	return err, isBlocking
}

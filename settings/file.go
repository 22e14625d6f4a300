package settings

import (
	"errors"
	"io/fs"
	"path"
	"sync"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
)

// MaxSize is the largest settings file that Claude Code reads.
const MaxSize = 2 << 20

// File is one settings file.
type File struct {
	Source *source.File
	Scope  claude.Scope
	// Value is the parsed content, even if the file is dropped or only partly parsable. It may be nil.
	Value *document.Value
	Rules []*permissions.Rule
	Hooks *hooks.Set
	// Each of Problems makes Claude Code ignore the whole file, or refuse to start if the file is managed.
	Problems []*check.Problem

	// rejectedValues are invalid values that do not drop the file. outOfScopeKeys cannot be set in Scope.
	rejectedValues []*check.Problem
	outOfScopeKeys []document.Member
	nonStringRules []nonStringRule
	// unknownKeys memoizes findUnknownKeys.
	unknownKeys func() []unknownKey
	// ignored contains the values that are rejected, out of scope or untrusted.
	ignored map[*document.Value]bool
}

type nonStringRule struct {
	effect permissions.Effect
	value  *document.Value
}

// IsDropped reports whether nothing in the file takes effect.
func (f *File) IsDropped() bool { return len(f.Problems) > 0 }

// readFiles parses and validates the files that exist at locations.
func readFiles(launch *claude.Launch, locations []location) []*File {
	var found []*File
	for _, at := range locations {
		text, err := launch.Files.Read(at.path)
		if errors.Is(err, fs.ErrNotExist) || err != nil && !isKnownToExist(launch.Files, at.path) {
			continue
		}
		f := &File{Source: text, Scope: at.scope, ignored: map[*document.Value]bool{}}
		if err != nil {
			problem := schema.NewUnreadableFileProblem(at.path, err)
			f.Source, f.Problems = problem.At.File, []*check.Problem{problem}
		} else {
			f.parse()
		}
		f.unknownKeys = sync.OnceValue(f.findUnknownKeys)
		f.validate()
		f.parsePermissionRules(at)
		f.parseHooks(at)
		found = append(found, f)
	}
	return found
}

// isKnownToExist reports whether name exists. It is false in an unreadable directory or below a broken symlink.
func isKnownToExist(tree *vfs.Tree, name string) bool {
	entries, _ := tree.ReadDir(path.Dir(name))
	_, listed := vfs.FindEntry(entries, path.Base(name))
	return listed || tree.Exists(name)
}

func (f *File) parse() {
	if f.Source.IsBlank() {
		return
	}
	if len(f.Source.Text) > MaxSize {
		at := f.Source.FileLevelSpan()
		f.Problems = []*check.Problem{{At: at, Message: "the file exceeds 2 MiB", Help: "reduce its size"}}
		return
	}
	var problem *check.Problem
	if f.Value, problem = schema.ReadJSON(f.Source); problem != nil {
		f.Problems = append(f.Problems, problem)
	}
	if f.Source.Encoding == source.UTF16BE {
		f.Problems = append(f.Problems, &check.Problem{
			At: f.Source.FileLevelSpan(), Message: "the file is encoded as big-endian UTF-16", Help: "save it as UTF-8",
			Fix: &check.Fix{Label: "save as UTF-8", SaveAsUTF8: f.Source.Path},
		})
	}
}

func (f *File) validate() {
	if f.Value == nil {
		return
	}
	for _, validationError := range FileSchema().Validate(f.Value) {
		switch {
		case validationError.Lenient != nil:
			f.rejectValue(validationError.Lenient, &validationError.Problem)
		case f.Scope == claude.Managed && validationError.Field != nil:
			f.rejectValue(validationError.Field, &validationError.Problem)
		default:
			f.Problems = append(f.Problems, &validationError.Problem)
		}
	}
	for member := range f.Value.EffectiveMembers() {
		if field := FileSchema().Field(member.Key); field != nil &&
			field.Traits&getTraitForbiddingScope(f.Scope) != 0 {
			f.outOfScopeKeys, f.ignored[member.Value] = append(f.outOfScopeKeys, member), true
		}
	}
	mode, _ := f.Value.Get("permissions").Member("defaultMode")
	if text := mode.Value.Str(); f.isInRepo() && (text == "bypassPermissions" || text == "auto") {
		f.outOfScopeKeys, f.ignored[mode.Value] = append(f.outOfScopeKeys, mode), true
	}
}

func (f *File) isInRepo() bool { return f.Scope == claude.Project || f.Scope == claude.Local }

func getTraitForbiddingScope(scope claude.Scope) schema.Traits {
	switch scope {
	case claude.Managed:
		return schema.NotInManaged
	case claude.User:
		return schema.NotInUser
	case claude.Local:
		return schema.NotInLocal
	}
	return schema.NotInProject
}

func (f *File) rejectValue(value *document.Value, problem *check.Problem) {
	f.rejectedValues, f.ignored[value] = append(f.rejectedValues, problem), true
}

func (f *File) parsePermissionRules(at location) {
	base := at.launchDir
	if f.Scope == claude.User {
		base = path.Dir(at.path)
	}
	for _, effect := range []permissions.Effect{permissions.Deny, permissions.Ask, permissions.Allow} {
		for _, item := range f.Value.Get("permissions", string(effect)).List() {
			if item.Is(document.String) {
				origin := permissions.Origin{Scope: f.Scope, Effect: effect, Base: base}
				f.Rules = append(f.Rules, permissions.Parse(item.Text, item.Span, origin))
			} else {
				f.nonStringRules = append(f.nonStringRules, nonStringRule{effect, item})
			}
		}
	}
}

func (f *File) parseHooks(at location) {
	origin := hooks.Origin{Scope: f.Scope, Owner: "settings", Env: f.Value.Get("env")}
	if f.isInRepo() {
		origin.ProjectDir = at.launchDir
	}
	f.Hooks = hooks.Parse(f.Value.Get("hooks"), origin)
	for _, keys := range KeyPathsThatRunCommands() {
		if command := f.lookupEffectiveValue(keys...); command.Str() != "" {
			f.Hooks.Helpers = append(f.Hooks.Helpers, command)
		}
	}
	if f.Scope != claude.Managed {
		f.Problems = append(f.Problems, f.Hooks.FatalProblems...)
	}
	for member := range f.Value.EffectiveMembers() {
		switch problem := hooks.CheckKeyForMisplacedHooks(member); {
		case problem == nil:
		case f.Scope == claude.Managed:
			f.rejectedValues = append(f.rejectedValues, problem)
		default:
			f.Problems = append(f.Problems, problem)
		}
	}
}

// lookupEffectiveValue returns the value at keyPath, or nil if it or a parent is ignored.
func (f *File) lookupEffectiveValue(keyPath ...string) *document.Value {
	value := f.Value
	for _, key := range keyPath {
		if value = value.Get(key); f.ignored[value] {
			return nil
		}
	}
	return value
}

// DescribeDroppedRulesAndHooks counts the restrictions that are lost with the file: "3 deny rules and 2 hooks", or "".
func (f *File) DescribeDroppedRulesAndHooks() string {
	var counts []string
	add := func(count int, noun string) {
		if count > 0 {
			counts = append(counts, check.FormatCount(count, noun))
		}
	}
	add(len(f.Value.Get("permissions", "deny").List()), "deny rule")
	add(len(f.Value.Get("permissions", "ask").List()), "ask rule")
	add(f.Hooks.DeclaredCount, "hook")
	return check.FormatList(counts, "and")
}

// CompletionSchema returns the schema for editor completion in f. events is the schema of "hooks".
func (f *File) CompletionSchema(tools []string, events *schema.Schema) *schema.Schema {
	rules := schema.ListOf(schema.StringWithCompletions("a permission rule", tools))
	ruleLists := FileSchema().Lookup("permissions")
	ruleLists = ruleLists.WithField("allow", rules).WithField("ask", rules).WithField("deny", rules)
	completions := FileSchema().WithField("hooks", events).WithField("permissions", ruleLists)
	for i, field := range completions.Fields {
		if field.Traits&getTraitForbiddingScope(f.Scope) != 0 {
			completions.Fields[i].Traits |= schema.Ineffective
		}
	}
	return completions
}

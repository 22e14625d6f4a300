package git

import (
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ccfg/core/vfs"
)

const (
	// maxIncludeDepth is git's own limit.
	maxIncludeDepth = 10
	// maxIncludeCount keeps files that include each other repeatedly from taking exponential time.
	maxIncludeCount = 100
	// anyKey is the key of an uncertain variable that represents a source that ccfg does not read itself.
	anyKey = "*"
)

// config is git's configuration for a checkout. It is read from the files and the environment,
// and git is started only for a key whose last assignment is uncertain, such as one under includeIf.
type config struct {
	*checkout
	// local is the repository's own file without includes, which alone determines "extensions.*".
	local []variable
	// variables is in ascending precedence.
	variables    []variable
	includeCount int
	listedByGit  func() []variable
}

func (c *checkout) readConfig() *config {
	local := parseConfig(c.readRawFileText(c.getCommonGitPath("config")))
	cfg := &config{checkout: c, local: local, listedByGit: sync.OnceValue(c.runGitConfigList)}
	if c.hasUserEnvironment() {
		cfg.loadSystemConfigFiles()
		cfg.loadGlobalConfigFiles()
	}
	cfg.addVariables(cfg.local, c.getCommonGitPath(""), 0, false)
	if enabled, _ := parseBool(cfg.getRepositoryExtension("worktreeconfig")); enabled {
		cfg.loadConfigFile(c.getWorktreeGitPath("config.worktree"), 0, false)
	}
	cfg.loadEnvironmentConfig()
	return cfg
}

func (c *config) loadSystemConfigFiles() {
	if disabled, _ := parseBool(c.Env["GIT_CONFIG_NOSYSTEM"]); disabled {
		return
	}
	if name, set := c.Env["GIT_CONFIG_SYSTEM"]; set {
		c.loadConfigFile(vfs.Abs(c.root, name), 0, false)
		return
	}
	// The location is compiled into git: /etc for a system package, else under the prefix of the installation.
	c.loadConfigFile("/etc/gitconfig", 0, true)
	if program, err := exec.LookPath("git"); err == nil {
		c.loadConfigFile(path.Join(vfs.FromOS(program), "../../etc/gitconfig"), 0, true)
	}
}

func (c *config) loadGlobalConfigFiles() {
	if name, set := c.Env["GIT_CONFIG_GLOBAL"]; set {
		c.loadConfigFile(vfs.Abs(c.root, name), 0, false)
		return
	}
	c.loadConfigFile(c.getXDGPath("config"), 0, false)
	if c.Home != "" {
		c.loadConfigFile(path.Join(c.Home, ".gitconfig"), 0, false)
	}
}

func (c *config) loadEnvironmentConfig() {
	count, _ := strconv.Atoi(c.Env["GIT_CONFIG_COUNT"])
	for i := range min(count, len(c.Env)) {
		key, value := c.Env["GIT_CONFIG_KEY_"+strconv.Itoa(i)], c.Env["GIT_CONFIG_VALUE_"+strconv.Itoa(i)]
		c.addVariables([]variable{{key: strings.ToLower(key), value: value}}, c.root, 0, false)
	}
	// The quoting of "git -c" is internal to git, so only the keys are extracted.
	for _, word := range strings.Split(strings.ToLower(c.Env["GIT_CONFIG_PARAMETERS"]), "'") {
		key, _, _ := strings.Cut(word, "=")
		if strings.HasPrefix(key, "include") {
			key = anyKey
		}
		c.variables = append(c.variables, variable{key: strings.TrimSpace(key), uncertain: true})
	}
}

func (c *config) loadConfigFile(name string, includeDepth int, isConditionalInclude bool) {
	c.addVariables(parseConfig(c.readRawFileText(name)), path.Dir(name), includeDepth, isConditionalInclude)
}

// addVariables expands includes, whose relative paths start at dir.
func (c *config) addVariables(variables []variable, dir string, includeDepth int, isConditionalInclude bool) {
	for _, v := range variables {
		conditional := strings.HasPrefix(v.key, "includeif.") && strings.HasSuffix(v.key, ".path")
		if !conditional && v.key != "include.path" {
			c.variables = append(c.variables, variable{v.key, v.value, isConditionalInclude})
			continue
		}
		c.includeCount++
		if name, ok := c.expandPath(dir, v.value); ok && includeDepth < maxIncludeDepth &&
			c.includeCount <= maxIncludeCount {
			c.loadConfigFile(name, includeDepth+1, isConditionalInclude || conditional)
		} else {
			c.variables = append(c.variables, variable{key: anyKey, uncertain: true})
		}
	}
}

// expandPath fails for the forms that are left to git: "~user/", "%(prefix)/" and ":(optional)".
func (c *config) expandPath(dir, value string) (name string, ok bool) {
	if rest, inHome := strings.CutPrefix(value, "~/"); inHome && c.Home != "" {
		return path.Join(c.Home, rest), true
	} else if strings.IndexAny(value, "~%:") == 0 {
		return "", false
	}
	// ".." applies after symlinks are resolved.
	return vfs.Abs(c.tree.Resolve(dir), value), true
}

// getXDGPath returns the path of a file in the user's XDG directory for git, or "" if there is no such directory.
func (c *config) getXDGPath(name string) string {
	if dir := c.Env["XDG_CONFIG_HOME"]; dir != "" {
		return path.Join(vfs.Abs(c.root, dir), "git", name)
	} else if c.Home != "" {
		return path.Join(c.Home, ".config/git", name)
	}
	return ""
}

// runGitConfigList returns nil if git fails.
func (c *checkout) runGitConfigList() (variables []variable) {
	output, _ := c.Run(c.root, "config", "--list", "-z")
	for record := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == 0 }) {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		variables = append(variables, variable{key: key, value: value})
	}
	return variables
}

func findLastVariable(variables []variable, key string) (variable, bool) {
	for _, v := range slices.Backward(variables) {
		if v.key == key || v.key == anyKey {
			return v, true
		}
	}
	return variable{}, false
}

// getString returns the effective value of key, which is in lower case.
func (c *config) getString(key string) (value string, set bool) {
	found, set := findLastVariable(c.variables, key)
	if found.uncertain {
		variables := c.listedByGit()
		if variables == nil {
			variables = slices.DeleteFunc(slices.Clone(c.variables), func(v variable) bool { return v.uncertain })
		}
		found, set = findLastVariable(variables, key)
	}
	return found.value, set
}

func (c *config) getBool(key string, defaultValue bool) bool {
	text, set := c.getString(key)
	if value, ok := parseBool(text); set && ok {
		return value
	}
	return defaultValue
}

// getPath returns an absolute path, or "" for an empty value.
func (c *config) getPath(key, defaultPath string) string {
	value, set := c.getString(key)
	if !set {
		return defaultPath
	}
	name, ok := c.expandPath(c.root, value)
	if !ok {
		value, _ = c.Run(c.root, "config", "--path", "--get", key)
		name = vfs.Abs(c.root, value)
	}
	if value == "" {
		return ""
	}
	return name
}

func (c *config) getRepositoryExtension(name string) string {
	found, _ := findLastVariable(c.local, "extensions."+name)
	return found.value
}

func (c *config) isPartialClone() bool {
	return c.getRepositoryExtension("partialclone") != "" || slices.ContainsFunc(c.variables, func(v variable) bool {
		return strings.HasPrefix(v.key, "remote.") && strings.HasSuffix(v.key, ".promisor") && c.getBool(v.key, false)
	})
}

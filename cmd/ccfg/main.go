// Command ccfg explains, lints and scaffolds Claude Code configuration.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/fatih/color"

	"ccfg/core/claude"
	"ccfg/core/vfs"
)

// gcPercent lets a typical run finish before the first garbage collection.
const gcPercent = 400

func main() {
	debug.SetGCPercent(gcPercent)
	dir, _ := os.Getwd() // app.initialize reports a missing directory
	os.Exit(run(&app{
		host:     detectHost(),
		disk:     vfs.Disk{WorkDir: dir, AllowMmap: true},
		workDir:  dir,
		stdin:    os.Stdin,
		stdout:   color.Output,
		stderr:   os.Stderr,
		useColor: !color.NoColor,
	}, os.Args[1:]))
}

func detectHost() claude.Host {
	host := claude.Host{Managed: claude.ManagedConfigDir(runtime.GOOS), Env: map[string]string{}}
	if home, err := os.UserHomeDir(); err == nil {
		host.Home = vfs.FromOS(home)
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		host.Env[name] = value
	}
	return host
}

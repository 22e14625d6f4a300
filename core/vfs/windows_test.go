package vfs

import "testing"

func TestWindowsPaths(t *testing.T) {
	for _, c := range []struct{ native, inner, back string }{
		{`C:\src\app`, "/C:/src/app", `C:\src\app`},
		{`c:/src\app\`, "/C:/src/app", `C:\src\app`},
		{`/c:/src`, "/C:/src", `C:\src`},
		{`C:\`, "/C:", `C:\`},
		{`C:\..\src`, "/C:/src", `C:\src`},
		{`\\?\C:\src`, "/C:/src", `C:\src`},
		{`\\server\share`, `/\\server\share`, `\\server\share\`},
		{`\\wsl$\Debian\home\app`, `/\\wsl$\Debian/home/app`, `\\wsl$\Debian\home\app`},
		{`//server/share/app/../..`, `/\\server\share`, `\\server\share\`},
		{`\\?\UNC\server\share\app`, `/\\server\share/app`, `\\server\share\app`},
	} {
		inner := fromWindowsPath(c.native)
		if back := toWindowsPath(inner); inner != c.inner || back != c.back || fromWindowsPath(inner) != inner {
			t.Errorf("%s becomes %s and then %s, want %s and %s", c.native, inner, back, c.inner, c.back)
		}
	}
	if !lacksWindowsVolume("/CLAUDE.md") || lacksWindowsVolume("/") || lacksWindowsVolume("/C:/CLAUDE.md") {
		t.Error("the root directory must contain only volumes")
	}
	if got := toWindowsPath(""); got != "" {
		t.Errorf("no path becomes %q", got)
	}
}

func TestAbsOnWindows(t *testing.T) {
	for _, c := range []struct{ dir, name, want string }{
		{"/C:/repo", `src\api\x.js`, "/C:/repo/src/api/x.js"},
		{"/C:/repo", `.\.claude`, "/C:/repo/.claude"},
		{"/C:/repo", `..\..\..\x`, "/C:/x"},
		{"/C:/repo", `\apart`, "/C:/apart"},
		{"/C:/repo", `d:\apart`, "/D:/apart"},
		{"/C:/repo", "/D:/apart", "/D:/apart"},
		{"/C:/repo", "a:b", "/C:/repo/a:b"},
		{"/C:/repo", `\\server\share\x`, `/\\server\share/x`},
		{`/\\server\share/repo`, "/x", `/\\server\share/x`},
		{"/C:/repo", `/\\server\share/x`, `/\\server\share/x`},
	} {
		if got := absOnWindows(c.dir, c.name); got != c.want {
			t.Errorf("%s from %s is %s, want %s", c.name, c.dir, got, c.want)
		}
	}
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/sanitize"
)

func formatScopedRule(pattern, text string) string {
	return "---\npaths: '" + pattern + "'\n---\n" + text
}

func (s cliRunner) renderMapPage() string {
	s.t.Helper()
	got := s.run("map", "--format", "html")
	if got.status != exitSuccess || got.stderr != "" {
		s.t.Fatalf("exit %d: %s", got.status, got.stderr)
	}
	return got.stdout
}

func renderShopPage(t *testing.T) string {
	return newExampleRunner(t, check.Example{
		{Path: "CLAUDE.md", Text: "Run the tests.\n@docs/style.md\n"},
		{Path: "docs/style.md", Text: "Be brief.\n"},
		{Path: ".claude/rules/always.md", Text: strings.Repeat("Take care. ", 200)},
		{Path: ".claude/rules/tests.md", Text: formatScopedRule("**/*.test.js", "Name tests after behaviour.\n")},
		{Path: ".claude/rules/mobile.md", Text: formatScopedRule("mobile/**", "Use Swift.\n")},
		{Path: "api/CLAUDE.md", Text: "Handlers never throw.\n"},
		{Path: "api/cart.js"}, {Path: "api/cart.test.js"}, {Path: "api/orders.js"}, {Path: "api/v2/orders.js"},
		{Path: "web/home.test.js"}, {Path: "web/home.js"},
	}).renderMapPage()
}

// formatTileExpression returns JavaScript that evaluates to the tile of the path name.
func formatTileExpression(name string) string {
	return fmt.Sprintf(`(function find(tiles) {
		return tiles.flatMap((t) => t.item.path === %q ? [t] : find(t.children));
	})(treemap.tiles)[0]`, name)
}

func (b *browser) clickTile(name string) {
	b.t.Helper()
	b.clickAt(`{ canvas.scrollIntoView({block: 'nearest'});
		const t = ` + formatTileExpression(name) + `, c = canvas.getBoundingClientRect();
		[c.x + t.x + 8, c.y + t.y + 8] }`)
}

// expectTileColor checks that the tile of name has the color of the legend's swatch at that index.
func (b *browser) expectTileColor(name string, swatch int) {
	b.t.Helper()
	swatchElement := fmt.Sprintf("document.querySelectorAll('#legend .swatch')[%d]", swatch)
	b.expectValue(`{ const t = `+formatTileExpression(name)+`;
		const pixel = treemap.context.getImageData(t.x + t.w / 2, t.y + t.h - 4, 1, 1).data;
		'rgb(' + pixel.slice(0, 3).join(', ') + ')' }`, b.eval("getComputedStyle("+swatchElement+").backgroundColor"))
}

func TestMapPageInBrowser(t *testing.T) {
	b, shop := startBrowser(t), renderShopPage(t)
	runOnPage := func(name string, page string, width int, test func()) {
		t.Run(name, func(t *testing.T) {
			b.t = t
			b.openPage(page, width)
			test()
		})
	}
	runOnPage("overview", shop, 1300, func() {
		b.expectText("#launch", "2,237", "3 files", "always.md 550", "98%", "1 rule")
		b.expectText("#headline")
		b.expectText("#sources", "always.md", "CLAUDE.md", "style.md", "mobile.md", "tests.md 7 2")
		b.expectTileColor("web/home.js", 0)
		b.expectTileColor("api/cart.test.js", 6)
	})
	runOnPage("a file is explained", shop, 1300, func() {
		b.clickTile("api/cart.test.js")
		b.expectText("#details", "cart.test.js 574", "CLAUDE.md", "docs/style.md 3", "CLAUDE.md:2 project",
			"always.md", "13", "api/CLAUDE.md", "tests.md 7", "**/*.test.js", "mobile.md")
	})
	runOnPage("a rule highlights its files", shop, 1300, func() {
		b.click("#sources button", "tests.md")
		b.expectText("#details", "**/*.test.js", "2 files", "api/cart.test.js", "web/home.test.js")
		b.expectTileColor("web/home.test.js", 0)
		b.expectTileColor("web/home.js", 1)
		b.clickTile("api/")
		b.expectTileColor("api/cart.test.js", 0)
		b.click("#sources button", "mobile.md")
		b.expectText("#details", "mobile.md", "mobile/**")
		b.click("#bar button", "always.md")
		b.expectText("#details", "98.0%", "12 files")
	})
	runOnPage("zoom", shop, 1300, func() {
		b.clickTile("api/")
		b.expectText("#crumbs", "/ api / 5 files")
		b.click("#crumbs button", "")
		b.expectText("#crumbs", "/ 12 files")
	})
	runOnPage("search", shop, 1300, func() {
		b.pressKeys("/", "V", "2", " ", "o", "r", "d")
		b.expectText("#details", "1 file", "api/v2/orders.js")
		b.expectTileColor("api/v2/orders.js", 0)
		b.pressKeys("Enter")
		b.expectText("#details", "orders.js", "api/CLAUDE.md 6")
		b.expectText("#crumbs", "/ api / v2 /")
		b.pressKeys("Escape", "/", "z", "z")
		b.expectText("#details")
	})
	runOnPage("keyboard", shop, 1300, func() {
		b.pressKeys("Tab", "Tab", "Tab", "Tab", "End", "ArrowUp", "Enter")
		b.expectText("#details h2", "tests.md")
		b.pressKeys("Escape", "Tab", "Tab")
		b.expectText("#tip", "api/", "5 files")
		b.pressKeys("Enter", "Enter")
		b.expectText("#details", "api/cart.test.js")
		b.pressKeys("Backspace")
		b.expectText("#crumbs", "/ 12 files")
		b.pressKeys("ArrowDown", "ArrowRight")
		b.expectValue("tip.innerText.startsWith('api/')", false)
	})
	runOnPage("themes", shop, 1300, func() {
		const isDark = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"
		b.expectValue(isDark, false)
		b.setColorScheme("dark")
		b.expectValue(isDark, true)
		b.expectTileColor("web/home.js", 0)
		b.click("#theme", "")
		b.expectValue(isDark, false)
		b.expectTileColor("web/home.js", 0)
	})
	runOnPage("narrow window", shop, 360, func() {
		b.expectValue("document.documentElement.scrollWidth <= innerWidth", true)
		b.clickTile("web/home.js")
		b.expectText("#details h2", "home.js")
	})
	runOnPage("large repository", renderLargePage(t), 700, func() {
		b.clickAt("{ const c = canvas.getBoundingClientRect(); [c.x + c.width / 3, c.y + c.height / 2] }")
		b.expectText("#crumbs", "/ src / 7,000 files") // a click on a tiny tile opens its directory
		b.pressKeys("ArrowRight", "Enter")
		b.expectText("#details", "rule2.md", "5")
		b.click("#details .more", "5")
		b.expectText("#details", "rule2.md", "rule7.md")
	})
	runOnPage("empty repository", newExampleRunner(t, nil).renderMapPage(), 1300, func() {
		b.expectText("#headline")
		b.expectText("#sources")
		b.expectText("#crumbs", "0 files")
		b.pressKeys("Tab", "Tab", "Tab", "Tab", "ArrowRight", "Enter", "Backspace", "/", "a", "Enter")
		b.expectText("#details")
	})
	runOnPage("markup in names is not interpreted", renderMarkupNamesPage(t), 1300, func() {
		b.click("#sources button", "<b>")
		b.expectText("#details", "<b>rule.md", "</script><img src=x onerror=alert(1)>", "5 files")
		for _, name := range markupNames {
			b.expectText("aside", sanitize.EscapeControlRunes(name))
		}
		b.clickTile("<img src=x onerror=alert(1)>.js")
		b.expectText("#tip", "<img src=x onerror=alert(1)>.js")
		b.expectValue("document.querySelectorAll('img, script').length", 2)
	})
}

func renderLargePage(t *testing.T) string {
	ccfg := newExampleRunner(t, nil)
	write := func(dir, format string, count int) {
		assertNoError(t, os.MkdirAll(filepath.Join(ccfg.dir, dir), 0o755))
		for i := range count {
			name := filepath.Join(ccfg.dir, dir, fmt.Sprintf(format, i))
			assertNoError(t, os.WriteFile(name, []byte("Text.\n"), 0o644))
		}
	}
	write(".claude/rules", "rule%d.md", 8)
	write("src", "file%d.js", 7000)
	return ccfg.renderMapPage()
}

var markupNames = []string{
	"<img src=x onerror=alert(1)>.js", "</script><!--<script>.js", `"'&amp;{{script}}.js`, "a\nb\u2028c.js",
	"__proto__/constructor.js",
}

func renderMarkupNamesPage(t *testing.T) string {
	rule := formatScopedRule("*.js, </script><img src=x onerror=alert(1)>", "Hello.\n")
	example := check.NewExample(".claude/rules/<b>rule.md", rule)
	for _, name := range markupNames {
		example = append(example, check.Example{{Path: name}}...)
	}
	if runtime.GOOS == "linux" { // other systems reject the name
		example = append(example, check.Example{{Path: "bad\xff.txt"}}...)
	}
	return newExampleRunner(t, example).renderMapPage()
}

func TestMapPageOmitsPrivateData(t *testing.T) {
	token := "ghp_" + "Z3kq8Vd1Lm7Xc4Rb9Tn2" + "Hw6Js5Fy0Pg8Ku3D"
	const text = "Private prose.\n"
	rule := formatScopedRule(token+".js", text)
	ccfg := newExampleRunner(t, check.NewExample(token+".js", "", ".claude/rules/js.md", rule))
	home, outside := createTempDir(t), createTempDir(t)
	ccfg.host = claude.Host{Home: home, Managed: outside}
	slug := strings.NewReplacer("/", "-", "_", "-", ".", "-").Replace(ccfg.dir)
	memoryFile := home + "/.claude/projects/" + slug + "/memory/MEMORY.md"
	for name, content := range map[string]string{
		ccfg.dir + "/CLAUDE.md":                 text + "@" + outside + "/notes.md\n@" + outside + "/gone.md\n",
		ccfg.dir + "/.claude/rules/absolute.md": formatScopedRule(ccfg.dir+"/src/**", text),
		ccfg.dir + "/.claude/rules/typo.md":     formatScopedRule(ccfg.dir+"/@(a|b)", text),
		home + "/.claude/CLAUDE.md":             text + "@" + outside + "/notes.md\n",
		memoryFile:                              text,
		outside + "/CLAUDE.md":                  text,
		outside + "/notes.md":                   text,
	} {
		assertNoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		assertNoError(t, os.WriteFile(name, []byte(content), 0o644))
	}
	page := ccfg.renderMapPage()
	for _, private := range []string{token, "Private prose", ccfg.dir, home, outside, slug} {
		if strings.Contains(page, private) {
			t.Errorf("the page contains %q", private)
		}
	}
	for _, part := range []string{
		`"~/.claude/CLAUDE.md"`, `"…/MEMORY.md"`, `"…/notes.md"`, `"/…/src/**"`,
		`content="default-src 'none'; script-src 'sha256-`,
	} {
		if !strings.Contains(page, part) {
			t.Errorf("the page does not contain %s", part)
		}
	}
	if page != ccfg.renderMapPage() {
		t.Error("a second run produces different output")
	}
}

func TestMapPageSizeIsLinearInRuleCount(t *testing.T) {
	size := func(packages int) int {
		var example check.Example
		for i := range packages {
			name := fmt.Sprintf("p%03d", i)
			rule := formatScopedRule(name+"/**", "Take care.\n")
			example = example.WithFiles(".claude/rules/"+name+".md", rule, name+"/a.js", "")
		}
		return len(newExampleRunner(t, example).renderMapPage())
	}
	if none, some, twice := size(0), size(200), size(400); twice-some > (some-none)*11/10 {
		t.Errorf("200 rules add %d bytes, and the next 200 add %d", some-none, twice-some)
	}
}

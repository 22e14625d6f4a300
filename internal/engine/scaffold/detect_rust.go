package scaffold

func detectRustStack(f projectDir) (s stack, _ error) {
	manifest, scope := tomlText(f.readText("Cargo.toml")), ""
	var members []string
	if manifest.hasTable("workspace") {
		scope, members = " --workspace", manifest.readStringArray("workspace", "members")
	}
	s.commands = []command{{build, "cargo build" + scope}, {test, "cargo test" + scope}, {format, "cargo fmt"}}
	if f.hasFile("clippy.toml") || f.hasFile(".clippy.toml") || manifest.hasTable("lints.clippy") ||
		manifest.hasTable("workspace.lints.clippy") {
		s.commands = append(s.commands, command{lintCode, "cargo clippy" + scope})
	}
	const sentence = "This is a workspace. Test one crate with %s, by the name in its Cargo.toml."
	formatting := []guideline{{"Format your changes with %s.", "cargo fmt"}}
	s.rules = []ruleTemplate{
		{"rust", []string{"**/*.rs"}, append(formatting, listLintGuidelines(s)...)},
		{"rust-workspace", buildWorkspaceMemberGlobs(members), []guideline{{sentence, "cargo test -p CRATE"}}},
	}
	return s, nil
}

package lsp

import (
	"flag"
	"fmt"
	"testing"

	"ccfg/core/vfs"
	"ccfg/internal/testing/testrepo"
)

var benchRepo = flag.String("repo", "", "the absolute path of a repository for the benchmarks, which only read it")

// getBenchmarkRepo returns the -repo argument, or creates a repository with 5,000 files, 40 rules and 40 skills.
func getBenchmarkRepo(b *testing.B) string {
	if *benchRepo != "" {
		return vfs.FromOS(*benchRepo)
	}
	dir := writeTempRepo(b, "CLAUDE.md", "Run the tests.\n")
	for i := range 5000 {
		writeFiles(b, dir, fmt.Sprintf("src/p%d/f%d.ts", i%500, i), "")
	}
	for i := range 40 {
		rule := fmt.Sprintf("---\npaths: src/p%d/**\n---\nRule %d.\n", i, i)
		skill := fmt.Sprintf("---\ndescription: Does job %d\n---\nDo it.\n", i)
		writeFiles(b, dir, fmt.Sprintf(".claude/rules/r%d.md", i), rule)
		writeFiles(b, dir, fmt.Sprintf(".claude/skills/s%d/SKILL.md", i), skill)
	}
	return dir
}

// BenchmarkEdit measures the time from an edit of CLAUDE.md until the client has the diagnostics.
func BenchmarkEdit(b *testing.B) {
	c := startSession(b, getBenchmarkRepo(b))
	saved, err := vfs.NewTree(vfs.Disk{}).Read(c.dir + "/CLAUDE.md")
	testrepo.AssertNoError(b, err)
	c.openDocument("CLAUDE.md", saved.Text)
	c.waitForDiagnostics()
	for b.Loop() {
		c.changeDocument("CLAUDE.md", fmt.Sprintf("%s\nSee @docs/gone-%d.md\n", saved.Text, c.version))
		c.readReply()
		c.received = nil
	}
}

// BenchmarkLint measures a full lint without process startup and output. BenchmarkEdit must be faster.
func BenchmarkLint(b *testing.B) {
	dir := getBenchmarkRepo(b)
	for b.Loop() {
		lintDirectory(b, dir)
	}
}

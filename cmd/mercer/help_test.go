package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mercer/mercer/internal/testkit"
)

func TestEveryHelpHasFlagsColumnsAndAnExample(t *testing.T) {
	help := func(args ...string) string {
		return string(testkit.Value(exec.CommandContext(t.Context(), "mercer", append([]string{"help"}, args...)...).Output()))
	}
	overview, _, _ := strings.Cut(help(), "\nDATA is")
	commands := regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(overview, -1)
	if len(commands) < 14 {
		t.Fatalf("the overview lists only %q", commands)
	}
	for _, match := range commands {
		name := match[1]
		page, example, _ := strings.Cut(help(name), "\nExample:\n")
		_, flags, _ := strings.Cut(page, "\nFlags:\n")
		if writesTable := !slices.Contains([]string{"train", "completion"}, name); strings.Contains(page, "\nColumns:") != writesTable {
			t.Errorf("%s: the help and the output disagree on columns", name)
		}
		if !strings.Contains(example, "mercer "+name) || !strings.Contains(flags, "--output") {
			t.Errorf("%s: the help lacks its flags or an example", name)
		}
		example, _, _ = strings.Cut(example, "|")
		for _, flag := range regexp.MustCompile(` --?[a-zA-Z][a-z-]*`).FindAllString(example, -1) {
			if !strings.Contains(flags, flag+" ") && !strings.Contains(flags, flag+",") && !strings.Contains(flags, flag+"[") {
				t.Errorf("%s: the example has%s, which the flags lack", name, flag)
			}
		}
	}
}

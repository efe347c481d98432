package cli

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/model"
)

// release is set by the linker in release archives.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func overview() string {
	var b strings.Builder
	b.WriteString("mercer: kernel methods for sequences and time series\n\nUsage: mercer COMMAND [FLAGS]\n\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  %-11s%s\n", c.name, c.summary)
	}
	b.WriteString(`
DATA is FASTA, FASTQ, .ts, or a table with a label and values in each row; it may
be gzip or zstd, and - is standard input. To start:

  mercer train proteins.fa --label-field 2 -o proteins.mercer
  mercer predict -m proteins.mercer queries.fa

"mercer help COMMAND" gives a command's flags and columns, and "mercer --version" the version.
`)
	return b.String()
}

func (c command) manual(flags *pflag.FlagSet) string {
	return fmt.Sprintf("Usage: %s\n\n%s\n\nFlags:\n%s\nExample:\n  %s\n",
		strings.TrimSpace("mercer "+c.name+" "+c.arguments), c.help, flags.FlagUsagesWrapped(100), c.example)
}

func completionCommand() command {
	return command{
		name: "completion", arguments: "bash|zsh", summary: "print a shell completion script",
		help:    "Prints a script that completes commands, flags, kernels and file names.",
		example: "source <(mercer completion bash)",
		setup: func(a *app, _ *pflag.FlagSet) func(context.Context, []string) error {
			return func(_ context.Context, args []string) error {
				shell := strings.Join(args, " ")
				start, known := map[string]string{"bash": "", "zsh": "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n"}[shell]
				if !known {
					return usageError{suggest.Unknown("shell", shell, []string{"bash", "zsh"})}
				}
				return a.print(start + completionScript())
			}
		},
	}
}

func completionScript() string {
	var names, kernels []string
	var cases strings.Builder
	for _, c := range commands() {
		names = append(names, c.name)
		flags, _ := c.declare(&app{})
		fmt.Fprintf(&cases, "\t\t%s) choices='", c.name)
		flags.VisitAll(func(f *pflag.Flag) { cases.WriteString(" --" + f.Name) })
		cases.WriteString("' ;;\n")
	}
	for _, k := range model.Kernels() {
		kernels = append(kernels, k.Name)
	}
	return fmt.Sprintf(`_mercer() {
	local word="${COMP_WORDS[COMP_CWORD]}" before="${COMP_WORDS[COMP_CWORD-1]}" choices=''
	if [[ $COMP_CWORD == 1 || $before == help ]]; then
		choices='help %s'
	elif [[ $before == -k || $before == --kernel ]]; then
		choices='%s'
	elif [[ $word == -* ]]; then
		case "${COMP_WORDS[1]}" in
%s		esac
	fi
	COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _mercer mercer
`, strings.Join(names, " "), strings.Join(kernels, " "), cases.String())
}

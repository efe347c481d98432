package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/model"
)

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

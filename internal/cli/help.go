package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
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
	const optional = "[=true|false]"
	usages := strings.ReplaceAll(flags.FlagUsagesWrapped(100), optional, strings.Repeat(" ", len(optional)))
	return fmt.Sprintf("Usage: %s\n\n%s\n\nFlags:\n%s\nExample:\n  %s\n",
		strings.TrimSpace("mercer "+c.name+" "+c.arguments), c.help, usages, c.example)
}

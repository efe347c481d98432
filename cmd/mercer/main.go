// Command mercer classifies, regresses and maps sequences and time series with
// kernel methods. Run "mercer help" for its commands.
package main

import (
	"os"

	"github.com/mercer/mercer/internal/cli"
)

func main() { os.Exit(cli.Main()) }

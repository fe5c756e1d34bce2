// Command ravel shows every way an async program can run.
package main

import (
	"github.com/ravel/ravel/cmd"
	"github.com/ravel/ravel/programs"
)

func main() { cmd.Main(programs.All()...) }

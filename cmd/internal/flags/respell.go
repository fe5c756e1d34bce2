package flags

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// goSpellings are the flags that people type with one dash, as they do for go test.
var goSpellings = []string{"-short", "-ldflags", "-tags", "-run", "-skip", "-timeout"}

// Respell rewrites a command line in the habits of go test: a flag such as -short gets
// its second dash, and each word after "--" becomes an --arg.
func Respell(root *cobra.Command, args []string) (respelled []string) {
	c, _, err := root.Find(args)
	if err != nil || c.Flags().Lookup("arg") == nil {
		return args
	}
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case arg == "--" && (i == 0 || args[i-1] == c.Name()): // it comes before a PROGRAM
			return append(respelled, args[i:]...)
		case arg == "--":
			for _, word := range args[i+1:] {
				respelled = append(respelled, "--arg="+word)
			}
			return respelled
		case slices.Contains(goSpellings, name) && (i == 0 || args[i-1] != "--arg"):
			arg = "-" + arg
		}
		respelled = append(respelled, arg)
	}
	return respelled
}

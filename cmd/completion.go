package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/internal/lang"
)

// completeProgram offers built-in programs, and after a colon their parameters.
// Where none fits, the shell offers files. Code on disk is never run to learn its parameters.
func (a *app) completeProgram(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if name, _, ok := strings.Cut(typed, ":"); ok {
		cut := strings.LastIndexAny(typed, ":,") + 1
		return a.paramsOf(name, typed[:cut], typed[cut:]), paramDirective
	}
	var offers []cobra.Completion
	for _, p := range a.programs {
		if startsWith(programName(p), typed) {
			offers = append(offers, cobra.CompletionWithDesc(programName(p), p.About))
		}
	}
	return offers, cobra.ShellCompDirectiveDefault
}

// completeParam offers, for -p, the parameters of the first program named.
func (a *app) completeParam(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, paramDirective
	}
	name, _ := lang.Split(args[0])
	return a.paramsOf(name, "", typed), paramDirective
}

// paramDirective leaves the cursor where the value goes.
const paramDirective = cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp

func (a *app) paramsOf(program, before, typed string) (offers []cobra.Completion) {
	p, _ := a.builtIn(program)
	for _, param := range p.Params {
		if startsWith(param.Name(), typed) {
			offers = append(offers, cobra.CompletionWithDesc(before+param.Name()+"=", fmt.Sprint("default ", param.Default())))
		}
	}
	return offers
}

func startsWith(word, typed string) bool {
	return strings.HasPrefix(strings.ToLower(word), strings.ToLower(typed))
}

func completeFiles(extension string) cobra.CompletionFunc {
	return cobra.FixedCompletions([]string{extension}, cobra.ShellCompDirectiveFilterFileExt)
}

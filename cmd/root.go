package cmd

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ravel/ravel/internal/text"
)

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.EnableCaseInsensitive = true
	root := &cobra.Command{
		Use:   a.name,
		Short: "Show every way an async program can run",
		Long: `Show every way an async program can run: draw its states, compare variants,
and find, explain and replay the schedules that break it.

A PROGRAM is a name from "list" or the path of a Python asyncio file, with
optional parameters: fib2:n=4, bank.py:fixed=true.

Exit codes: 0 done, 1 a violation, 2 bad usage or input, 3 cut short or inconclusive.`,
		Example:       a.examples("list", "explore fib1 --seeds 1000", "compare fib1 fib2", "check lost-update", "check app.py"),
		Version:       currentVersion(),
		Args:          cobra.ArbitraryArgs,
		RunE:          helpOrUnknown,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(&a.stdout)
	root.SetVersionTemplate("ravel {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ToLower(strings.ReplaceAll(name, "_", "-")))
	})
	root.AddCommand(a.list(), a.explore(), a.run(), a.compare(), a.check(), a.replay(), a.render(), a.merge(), a.version())
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, c := range root.Commands() {
		c.Flags().SortFlags = false
		if c.HasSubCommands() {
			c.Args, c.RunE = cobra.ArbitraryArgs, helpOrUnknown
		} else if c.Name() == "help" {
			c.Args = knownTopic
		}
	}
	return root
}

// helpOrUnknown runs a command that only holds others, when none of them was named.
func helpOrUnknown(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		return c.Help()
	}
	var names []string
	for _, sub := range c.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	return fmt.Errorf("unknown command %q%s", args[0], text.Suggest(args[0], names))
}

// knownTopic refuses to give help on a command that there is not.
func knownTopic(c *cobra.Command, args []string) error {
	if topic, rest, _ := c.Root().Find(args); topic.HasSubCommands() && len(rest) > 0 {
		return helpOrUnknown(topic, rest)
	}
	return nil
}

func flagError(c *cobra.Command, err error) error {
	// A mistyped command is the news, not the flags that were meant for it.
	if c.HasSubCommands() && c.Flags().NArg() > 0 {
		return helpOrUnknown(c, c.Flags().Args())
	}
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if errors.Is(err, strconv.ErrSyntax) {
			return fmt.Errorf("--%s takes no value", e.GetFlag().Name)
		}
		return fmt.Errorf("--%s must be %w, not %q", e.GetFlag().Name, e.Unwrap(), e.GetValue())
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok && e.GetSpecifiedShortnames() == "" {
		var names []string
		c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		name := "--" + text.Plain(e.GetSpecifiedName())
		return fmt.Errorf("unknown flag %s%s", name, text.Suggest(name, names))
	}
	return fmt.Errorf("%w; see %s --help", err, c.CommandPath())
}

package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ravel/ravel/internal/lang"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/sim"
)

// needs checks the number of arguments. With most below 0, any number will do.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s needs %s; see %s --help", c.Name(), what, c.CommandPath())
		case most >= 0 && len(args) > most && strings.Contains(args[most], "="):
			return fmt.Errorf("%s takes %s; to set a parameter, write -p %s", c.Name(), what, text.Plain(args[most]))
		case most >= 0 && len(args) > most:
			return fmt.Errorf("%s takes %s, so %q is one too many", c.Name(), what, args[most])
		}
		return nil
	}
}

// helpOrUnknown runs a command that only holds others, when none of them was named.
func (a *app) helpOrUnknown(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		return c.Help()
	}
	name, _ := lang.Split(args[0])
	if _, err := a.find(name, new(lang.Flags)); err == nil && !c.HasParent() {
		return fmt.Errorf("a command comes first, as in: %s check %s", a.name, text.ShellWord(args[0]))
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
func (a *app) knownTopic(c *cobra.Command, args []string) error {
	if topic, rest, _ := c.Root().Find(args); topic.HasSubCommands() && len(rest) > 0 {
		return a.helpOrUnknown(topic, rest)
	}
	return nil
}

func (a *app) flagError(c *cobra.Command, err error) error {
	// A mistyped command is the news, not the flags that were meant for it.
	if c.HasSubCommands() && c.Flags().NArg() > 0 {
		return a.helpOrUnknown(c, c.Flags().Args())
	}
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if errors.Is(err, strconv.ErrSyntax) {
			return fmt.Errorf("--%s takes no value", e.GetFlag().Name)
		}
		return fmt.Errorf("--%s must be %w, not %q", e.GetFlag().Name, e.Unwrap(), e.GetValue())
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok && e.GetSpecifiedShortnames() == "" {
		if a.isParam(c.Flags().Arg(0), e.GetSpecifiedName()) {
			return fmt.Errorf("%[1]s is a parameter, not a flag; write -p %[1]s=VALUE", e.GetSpecifiedName())
		}
		var names []string
		c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		name := "--" + text.Plain(e.GetSpecifiedName())
		return fmt.Errorf("unknown flag %s%s", name, text.Suggest(name, names))
	}
	return fmt.Errorf("%w; see %s --help", err, c.CommandPath())
}

// isParam reports whether a built-in program has the parameter. A file is not run to find out.
func (a *app) isParam(arg, param string) bool {
	name, _ := lang.Split(arg)
	p, _ := a.builtIn(name)
	return slices.ContainsFunc(p.Params, func(known sim.Param) bool { return strings.EqualFold(known.Name(), param) })
}

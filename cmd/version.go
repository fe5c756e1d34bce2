package cmd

import (
	"reflect"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

func (a *app) version() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print ravel's version",
		Args:  needs("no arguments", 0, 0),
		Run:   func(*cobra.Command, []string) { a.stdout.Say("ravel %s", currentVersion()) },
	}
}

// currentVersion is that of ravel's module, also when a user's module is the main one.
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath() && module.Version != "" {
				return module.Version
			}
		}
		return "(devel)"
	}
	return version
}

func modulePath() string { return strings.TrimSuffix(reflect.TypeFor[app]().PkgPath(), "/cmd") }

package kernel

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// code identifies the executable that a program is compiled into. Builds for different platforms
// differ in any case, so the platform is part of the name, and they are not compared.
// The command ravel itself has no code of the user's, and saves the same bytes on every platform.
func code() model.Code {
	module := strings.TrimSuffix(reflect.TypeFor[program]().PkgPath(), "/sim/internal/kernel")
	if build, known := debug.ReadBuildInfo(); known && build.Path == module {
		return nil
	}
	sum, err := hash.Executable()
	if err != nil {
		return nil
	}
	return model.Code{"the executable for " + runtime.GOOS + "/" + runtime.GOARCH: sum.Lo}
}

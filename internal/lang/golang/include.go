package golang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// included returns the trusted libraries that some packages name. A package names the
// library that it is part of, those below it, and those whose path ends as it does.
func included(packages string) (set wire.Libraries, err error) {
	all := wire.AllLibraries.List()
	for name := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(packages, ",", " "))) {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "..."), "/")
		named := slices.DeleteFunc(slices.Clone(all), func(l wire.Library) bool {
			path := l.Path()
			return !strings.HasPrefix(name+"/", path+"/") && !strings.HasPrefix(path, name+"/") && !strings.HasSuffix(path, "/"+name)
		})
		if len(named) == 0 {
			var paths []string
			for _, l := range all {
				paths = append(paths, l.Path())
			}
			return 0, fmt.Errorf("include: %q is searched in full already; the trusted libraries are %s", name, strings.Join(paths, ", "))
		}
		for _, l := range named {
			set |= l.Set()
		}
	}
	return set, nil
}

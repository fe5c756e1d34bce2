package cmd

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
)

const promisesFile = "testdata/promises.txt"

// TestPromisesOnlyGrow compares the exported Go API, the flags and the JSON keys
// with a kept list. -update adds to the list, but never takes from it.
func TestPromisesOnlyGrow(t *testing.T) {
	now := promises{}
	now.addGoAPI(t)
	now.addFlags()
	t.Run("JSON", now.addJSONKeys)
	kept := string(readFile(t, promisesFile))
	for line := range strings.Lines(kept) {
		if !now[line] {
			t.Errorf("removed or changed: %s", line)
			now[line] = true
		}
	}
	lines := slices.Sorted(maps.Keys(now))
	for _, line := range lines {
		if !strings.Contains("\n"+kept, "\n"+line) {
			t.Logf("new: %s", line)
		}
	}
	testenv.Golden(t, promisesFile, []byte(strings.Join(lines, "")))
}

// promises is a set of lines.
type promises map[string]bool

// add passes over what names the internal model, which no user's code can.
func (p promises) add(format string, args ...any) {
	if line := fmt.Sprintf(format+"\n", args...); !strings.Contains(line, "(model.") {
		p[line] = true
	}
}

func (p promises) addFlags() {
	for _, c := range new(app).root().Commands() {
		p.add("command %s", c.Name())
		c.Flags().VisitAll(func(f *pflag.Flag) {
			p.add("flag %s --%s", c.Name(), f.Name)
			if f.Shorthand != "" {
				p.add("flag %s -%s", c.Name(), f.Shorthand)
			}
		})
	}
}

func (p promises) addJSONKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, run := range []struct {
		exit    int
		command string
	}{
		{exit.Done, "list"},
		{exit.Done, "run lost-update"},
		{exit.Done, "explore lost-update --shard 0/2 -o a.ravel -o a.svg"},
		{exit.Done, "explore fib1 --exhaustive --view tasks"},
		{exit.Cut, "explore fib2:n=6 --exhaustive --max-states 10"},
		{exit.Done, "render a.ravel"},
		{exit.Done, "merge a.ravel"},
		{exit.Done, "compare lost-update lost-update:fixed=true"},
		{exit.Done, "compare fib1 fib2 --sweep n=2..3"},
		{exit.Violated, "check lost-update -o a.replay"},
		{exit.Violated, "check lost-update --seeds 100"},
		{exit.Done, "check lost-update:fixed=true"},
		{exit.Cut, "check two-phase:n=5 --max-states 10"},
		{exit.Violated, "replay a.replay"},
	} {
		args := strings.Fields(run.command)
		stdout, _ := inProcess(t, 0, run.exit, append(args, "--json")...)
		p.addKeys("json "+args[0]+" ", decode[any](t, stdout))
	}
}

func (p promises) addKeys(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			p.addKeys(path+"."+key, member)
		}
	case []any:
		p.add("%s array", path)
		for _, item := range value {
			p.addKeys(path+"[]", item)
		}
	case nil:
		p.add("%s", path)
	case float64:
		p.add("%s number", path)
	default:
		p.add("%s %T", path, value)
	}
}

func (p promises) addGoAPI(t *testing.T) {
	listed, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}", "../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		exports[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for path := range exports {
		if !strings.HasPrefix(path, modulePath()+"/") || strings.Contains(path+"/", "/internal/") {
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() && pkg.Name() != "main" {
				p.addObject("go "+strings.TrimPrefix(path, modulePath()+"/")+"."+name, object)
			}
		}
	}
}

func (p promises) addObject(name string, object types.Object) {
	named, ok := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !ok {
		p.add("%s %s", name, spell(types.Unalias(object.Type())))
		return
	}
	if fields, ok := named.Underlying().(*types.Struct); ok {
		if types.Comparable(named) { // a new field that is a slice would break == and map keys
			p.add("%s is comparable", name)
		}
		p.add("%s struct", name)
		for field := range fields.Fields() {
			if field.Exported() {
				p.add("%s.%s %s", name, field.Name(), spell(field.Type()))
			}
		}
	} else {
		p.add("%s %s", name, spell(named.Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if method.Obj().Exported() {
			p.add("%s.%s %s", name, method.Obj().Name(), spell(method.Type()))
		}
	}
}

// spell leaves out the names of parameters and results, on which no caller depends.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var words []string
		for v := range tuple.Variables() {
			words = append(words, spell(v.Type()))
		}
		return strings.Join(words, ", ")
	}
	var generic string
	for param := range signature.TypeParams().TypeParams() {
		generic += fmt.Sprintf("[%s %s]", param, spell(param.Constraint()))
	}
	params := list(signature.Params())
	if signature.Variadic() {
		params += "..."
	}
	return strings.TrimSpace(fmt.Sprintf("func%s(%s) %s", generic, params, list(signature.Results())))
}

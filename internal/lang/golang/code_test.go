package golang_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
)

// The edit is in a test file, and changes no state of any run.
func TestShardsOfAnEditedProgramDoNotMerge(t *testing.T) {
	testenv.Go(t)
	const source = "package app\nimport \"testing\"\nfunc TestApp(t *testing.T) { if t.Failed() { t.Log(%d) } }\n"
	folder := t.TempDir()
	var shards []*graph.Graph
	for shard := range 2 {
		for name, content := range map[string]string{"go.mod": "module app\ngo 1.25\n", "app_test.go": fmt.Sprintf(source, shard)} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		options := explore.Options{Seeds: 2, Shard: shard, Shards: 2, Workers: 1}
		found, err := explore.Explore(t.Context(), golang.Program{Package: folder, Test: "TestApp"}, options)
		if err != nil {
			t.Fatal(err)
		}
		shards = append(shards, found.Graph)
	}
	if _, err := graph.Merge(shards...); err == nil || !strings.Contains(err.Error(), "the package app has changed") {
		t.Errorf("got %v, want a refusal that names the package", err)
	}
}

// One choice has two edges in this graph, which must not be taken for a sign of an edit.
func TestShardsOfSpinningGoroutinesMerge(t *testing.T) {
	testenv.Go(t)
	program := golang.Program{Package: "testdata/cases/primitives", Test: "TestBuggySpinForEachOther"}
	found, err := explore.Explore(t.Context(), program, explore.Options{Seeds: 10, Shards: 2, MaxSteps: 300, Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := graph.Merge(found.Graph); err != nil {
		t.Error(err)
	}
	table.Of(found.Graph).Code = nil
	if _, err := graph.Merge(found.Graph); err == nil {
		t.Error("no choice has two edges, so this test shows nothing")
	}
}

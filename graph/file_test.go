package graph_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func saved(t rapid.TB, g *graph.Graph) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := g.Save(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func load(t rapid.TB, file []byte) *graph.Graph {
	t.Helper()
	g, err := graph.Load(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

const magic = "\x89ravel\r\n"

// frame makes a file as file.go describes it, with a checksum that holds.
func frame(content []byte) []byte {
	packed := packer.EncodeAll(content, nil)
	file := binary.LittleEndian.AppendUint64(append([]byte(magic+"\x03\x00\x00\x00"), packed...), uint64(len(packed)))
	return append(binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file)), magic...)
}

var packer, _ = zstd.NewWriter(nil, zstd.WithWindowSize(1<<20), zstd.WithEncoderConcurrency(1))

// content undoes frame.
func content(t testing.TB, file []byte) []byte {
	t.Helper()
	unpacked, err := zstd.DecodeTo(nil, file[12:][:binary.LittleEndian.Uint64(file[len(file)-20:])])
	if err != nil {
		t.Fatal(err)
	}
	return unpacked
}

func TestLoadGivesWhatWasSaved(t *testing.T) {
	for _, p := range append(programs.All(), plainRace) {
		for _, o := range []explore.Options{{MaxStates: 2000}, {MaxSteps: 3}, {Seeds: 30, MaxSteps: 100}, {Seeds: 30, MaxStates: 5}} {
			g := search(p, o)
			loaded := load(t, saved(t, g))
			if dump(loaded) != dump(g) || !reflect.DeepEqual(loaded.Summary(), g.Summary()) {
				t.Errorf("%s with %+v has changed", p.Name, o)
			}
		}
	}
}

// onlyForChecks are fields that go into a verdict, which a saved graph does not have.
var onlyForChecks = []string{
	"Assumes", "Hints", "WithdrawnHints", "Duty", "Excuse", "Stall", "MaxStall", "Variation", "Holders",
	"Library", "Routine", "Idle", "Killed", "LeadsUp", "Told", "Output",
}

// Any other field that is added to a step or an origin must be added to the file too.
func TestEveryFieldIsSaved(t *testing.T) {
	g := builtin("fib1", explore.Options{Seeds: 1})
	original := table.Of(g)
	step := &original.Steps[0]
	step.Picks, step.Vars = []model.Pick{{Value: 1, Of: 2, Fault: 0.5}}, []model.Var{{}}
	step.Traceback, original.Limit = []string{"line"}, table.Timeout
	step.Messages = []model.Message{{From: model.Party{Task: "1"}, To: model.Party{Node: "b"}, Skip: 1}}
	message := &step.Messages[0]
	for _, part := range []any{step, message, &message.From, &message.To, &step.Picks[0], &step.Tasks[0], &step.Vars[0], &original.Args[0], &original.Origin} {
		for field, value := range reflect.ValueOf(part).Elem().Fields() {
			switch {
			case !value.IsZero() || field.Name == "Exhaustive" || slices.Contains(onlyForChecks, field.Name):
			case value.Kind() == reflect.Bool:
				value.SetBool(true)
			default:
				value.SetString(field.Name)
			}
		}
	}
	if got := dump(load(t, saved(t, g))); got != dump(g) {
		t.Errorf("got %.600s, want %.600s", got, dump(g))
	}
}

// dump spells all of a table but what it knows of properties, and nil and empty lists alike.
func dump(g *graph.Graph) string {
	t := *table.Of(g)
	tree := t.Tree
	t.Tree, t.Properties, t.Loaded = nil, nil, false
	return fmt.Sprint(t, tree)
}

// The sample must never be written again: it stands for the files that users have.
func TestVersion1Loads(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.ravel")
	if err != nil {
		t.Fatal(err)
	}
	g := load(t, file)
	s := g.Summary()
	got := fmt.Sprintln(s.Program, s.States, s.Transitions, s.Schedules, s.Seeds, *s.Outcomes[1].Probability, g.Missing(), g.State(0).Vars)
	if want := "lost-update 13 14 6 50 0.5 [0/2] [{counter 0}]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !bytes.Equal(content(t, saved(t, g)), content(t, file)) {
		t.Error("the graph is saved with other bytes than version 1 had")
	}
}

// This sample must never be written again either.
func TestVersion2Loads(t *testing.T) {
	file, err := os.ReadFile("testdata/v2.ravel")
	if err != nil {
		t.Fatal(err)
	}
	g := load(t, file)
	first := table.Of(g).Setup.Messages[0]
	got := fmt.Sprintln(g.Summary().Program, first.Event, first.From.Node, first.To.Node, first.Text)
	if want := "paxos:n=1 sent p1 a1 {Kind:\"prepare\" Ballot:1 Voted:0 Value:0}\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !bytes.Equal(content(t, saved(t, g)), content(t, file)) {
		t.Error("the graph is saved with other bytes than version 2 had")
	}
}

// Nor must this one. It is of a Python program whose task fails.
func TestVersion3Loads(t *testing.T) {
	file, err := os.ReadFile("testdata/v3.ravel")
	if err != nil {
		t.Fatal(err)
	}
	g := load(t, file)
	full := table.Of(g)
	if got := fmt.Sprintln(slices.Collect(maps.Keys(full.Code)), full.Steps[0].Tasks[0].Failed); got != "[app.py] true\n" {
		t.Errorf("got %q", got)
	}
	if !bytes.Equal(content(t, saved(t, g)), content(t, file)) {
		t.Error("the graph is saved with other bytes than version 3 had")
	}
}

func TestOldVersionsShowWhichTasksFailed(t *testing.T) {
	g := search(sim.Program{Setup: func(s *sim.Scheduler, _ sim.Args) {
		s.Spawn("fails", func(t *sim.Task) { t.Failf("no") })
		s.Spawn("returns", func(*sim.Task) {})
	}}, explore.Options{})
	table.Of(g).OldVersion = 1
	if got := dump(load(t, saved(t, g))); got != dump(g) {
		t.Errorf("got %s, want %s", got, dump(g))
	}
}

func TestShardsOfTwoVersionsMerge(t *testing.T) {
	var shards []*graph.Graph
	for _, name := range []string{"testdata/v1-messages.ravel", "testdata/v2.ravel"} {
		file, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		shards = append(shards, load(t, file))
	}
	merged, err := graph.Merge(shards...)
	if err != nil {
		t.Fatal(err)
	}
	if s := merged.Summary(); s.Seeds != 20 || s.Transitions != 45 {
		t.Errorf("got %d seeds and %d transitions, want 20 and 45, as in one sample", s.Seeds, s.Transitions)
	}
}

func refused(t *testing.T, file []byte, want string) {
	t.Helper()
	if _, err := graph.Load(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
}

func TestDamageIsNamed(t *testing.T) {
	file := saved(t, whole("lost-update"))
	refused(t, nil, "empty")
	refused(t, []byte(`{"format":"ravel-graph"}`), "not a saved graph")
	refused(t, bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")), "not a saved graph")
	refused(t, slices.Concat(file[:8], []byte{4}, file[9:]), "newer ravel")
	refused(t, slices.Concat(file, file), "checksum")
	for n := 1; n < len(file); n++ {
		refused(t, file[:n], "truncated")
		flipped := slices.Clone(file)
		flipped[n] ^= 1
		refused(t, flipped, "saved graph")
	}
	inner := content(t, file)
	load(t, frame(inner))
	refused(t, frame(append(inner, 0)), "more follows")
	for n := range inner {
		refused(t, frame(inner[:n]), "corrupt")
	}
}

func TestForgedLengthsTakeLittleMemory(t *testing.T) {
	// With all zeros, the number at one of these places is the length of each list in turn.
	for place := range 40 {
		forged := frame(slices.Concat(make([]byte, place), binary.AppendUvarint(nil, 2<<20), make([]byte, 3<<20)))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused(t, forged, "corrupt")
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 32<<20 {
			t.Errorf("a file of %d bytes took %d", len(forged), after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestAGraphThatCompressesVeryWellStillLoads(t *testing.T) {
	g := whole("fib1")
	table.Of(g).Steps[0].Text = strings.Repeat("a", 20<<20)
	file := saved(t, g)
	if got := table.Of(load(t, file)).Steps[0].Text; len(got) != 20<<20 {
		t.Errorf("loaded %d bytes", len(got))
	}
	refused(t, frame(content(t, file)), "more than a file of its size can")
}

type fullDisk struct{ room int }

var errFull = errors.New("full")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestErrorsOfFilesAreReturned(t *testing.T) {
	g := whole("fib2")
	file := saved(t, g)
	for _, n := range []int{0, 100, len(file) - 15, len(file) - 1} {
		_, err := graph.Load(io.MultiReader(bytes.NewReader(file[:n]), iotest.ErrReader(errFull)))
		for i, err := range []error{err, g.Save(&fullDisk{n}), g.WriteJSON(&fullDisk{n})} {
			if !errors.Is(err, errFull) {
				t.Errorf("call %d after %d bytes: got %v", i, n, err)
			}
		}
	}
}

// FuzzLoad changes the content, which a checksum would shield, and uses whatever loads.
// Run it with -fuzzminimizetime 0, or it spends its time on shrinking harmless inputs.
func FuzzLoad(f *testing.F) {
	for _, g := range []*graph.Graph{
		whole("fib1:n=2"), whole("two-phase:n=1"), search(plainRace, explore.Options{}),
		builtin("lost-update", explore.Options{Seeds: 6, Shards: 2}), builtin("deposit-retry", explore.Options{Seeds: 2}),
	} {
		f.Add(content(f, saved(f, g)))
		f.Add(saved(f, g))
	}
	other := whole("fib1:n=2")
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, frame(data)} {
			if g, err := graph.Load(bytes.NewReader(file)); err == nil {
				use(t, g, other)
			}
		}
	})
}

func use(t *testing.T, g, other *graph.Graph) {
	for _, v := range []*graph.Graph{g, g.TasksView()} {
		if err := v.WriteJSON(io.Discard); err != nil {
			t.Error(err)
		}
		v.State(int64(v.Nodes().Len() - 1))
		v.To(0)
		table.Of(v).AllContents()
	}
	g.Missing()
	graph.Compare(g, other)
	table.Overlay(table.Of(g.TasksView()), table.Of(other.TasksView()))
	load(t, saved(t, g))
	if merged, err := graph.Merge(g, g); err == nil {
		load(t, saved(t, merged))
	}
}

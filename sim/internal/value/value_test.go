package value

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

type record struct {
	name  string
	next  *record
	marks map[string][]int
	extra any
}

func sample() record {
	return record{"a", &record{name: "b"}, map[string][]int{"x": {1, 2}, "y": nil, "z": {3}}, &[1][]int{{4}}}
}

type handle struct {
	id     uint64
	inside func()
}

func (h *handle) HandleHash() uint64 { return h.id }

func of(t *testing.T, x any) *Value {
	t.Helper()
	v, err := Of(x)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// distinct returns values that a program can tell apart, at new addresses each time.
func distinct() []any {
	type count int
	return []any{
		nil, 0, 1, int64(1), uint(1), count(1), "", "1", false, true, 0.0, math.Copysign(0, -1), math.NaN(), 1i,
		[]int(nil), []int{}, []int{0}, []int{0, 0}, []int{1, 2}, []int{2, 1}, [][]int{{1}, {2}}, [][]int{{1, 2}},
		[]string{"ab", "c"}, []string{"a", "bc"}, []any{nil}, []any{0}, []any{""},
		[1]float64{0}, [1]float64{math.Copysign(0, -1)},
		map[int]int(nil), map[int]int{}, map[int]int{0: 0}, map[int]int{1: 2, 3: 4}, map[int]int{1: 4, 3: 2},
		(*int)(nil), new(0), new(1), record{}, sample(), errors.New("a"), errors.New("b"), fmt.Errorf("a: %w", io.EOF),
		&handle{1, func() {}}, &handle{id: 2}, time.Unix(1, 0).UTC(), time.Unix(2, 0),
	}
}

func TestHashesFollowContent(t *testing.T) {
	for i, x := range distinct() {
		for j, y := range distinct() {
			if same := of(t, x).Hash == of(t, y).Hash; same != (i == j) {
				t.Errorf("%#v and %#v: equal hashes is %v", x, y, same)
			}
		}
	}
}

func TestValuesShareNoMemory(t *testing.T) {
	spoil := func(r record) {
		r.next.name, r.marks["x"][0], r.marks["w"], r.extra.(*[1][]int)[0][0] = "spoilt", 9, nil, 9
	}
	original := sample()
	v := of(t, original)
	spoil(original)
	spoil(v.Get().(record))
	if got := v.Get(); !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %v", of(t, got))
	}
	if got := of(t, make([]int, 1, 8)).Get().([]int); cap(got) != 1 {
		t.Errorf("a copy has the capacity %d", cap(got))
	}
}

func TestErrorsAndHandlesKeepTheirIdentity(t *testing.T) {
	h := &handle{id: 1}
	if got := of(t, []any{io.EOF, h}).Get().([]any); got[0] != any(io.EOF) || got[1] != any(h) {
		t.Errorf("got copies: %v", got)
	}
}

func TestRefusesWhatHasNoContent(t *testing.T) {
	ring := &record{}
	ring.next = ring
	for want, x := range map[string]any{
		"holds a func": record{extra: func() {}}, "holds a chan": []chan int{make(chan int)}, "contains itself": ring,
	} {
		if _, err := Of(x); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPrintsWithoutAddresses(t *testing.T) {
	for want, x := range map[string]any{
		`nil`: nil, `bare`: "bare", `7`: new(new(7)), `[EOF 1s]`: []any{io.EOF, time.Second},
		`{"a" {"b" nil map[] nil} map["x":[1 2] "y":[] "z":[3]] [[4]]}`: sample(),
	} {
		if got := of(t, x).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := Sprintf("%v %x %q %03d %v", []*int{new(1)}, []byte{255}, "a", 7, nil); got != `[1] ff "a" 007 <nil>` {
		t.Errorf("got %s", got)
	}
}

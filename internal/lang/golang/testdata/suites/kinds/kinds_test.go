package kinds

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
)

var early = os.Stdout

func Test(t *testing.T)      {}
func Testify(t *testing.T)   { t.Fatal("is no test") }
func TestTwice(t *testing.T) {}

func FuzzCorpus(f *testing.F) {
	f.Add("good")
	f.Fuzz(func(t *testing.T, s string) {
		if t.Parallel(); s == "bad" {
			t.Fatal("from the corpus")
		}
	})
}

func FuzzGood(f *testing.F) {
	f.Add(1)
	f.Add(2)
	f.Cleanup(func() {})
	f.Fuzz(func(*testing.T, int) {})
}

func FuzzSkipped(f *testing.F) { f.Skip("later") }

func two() {
	var wg sync.WaitGroup
	wg.Go(func() { fmt.Println("a") })
	wg.Go(func() { fmt.Println("b") })
	wg.Wait()
}

func Example_unordered() {
	two()
	// Unordered output:
	// a
	// b
}

func Example_ordered() {
	two()
	// Output:
	// b
	// a
}

func Example_late() {
	go fmt.Println("late")
	// Output:
}

func Example_captured() {
	fmt.Fprintln(early, "this is not captured")
	fmt.Fprintln(os.Stderr, "nor is this")
	io.Copy(os.Stdout, io.LimitReader(strings.NewReader("copied"), 4))
	// Output: copi
}

func Example_onlyCompiled() { panic("has no output, so it is not run") }

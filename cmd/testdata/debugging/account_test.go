package debugging

import (
	"fmt"
	"log"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
)

func init() { fmt.Println("loaded") }

func TestDeposits(t *testing.T) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	balance := 100
	for _, amount := range []int{1, 20} {
		wg.Go(func() {
			mu.Lock()
			seen := balance
			mu.Unlock()
			_ = os.WriteFile("journal.txt", nil, 0o600)
			mu.Lock()
			balance = seen + amount // the breakpoint
			mu.Unlock()
		})
	}
	wg.Wait()
	if balance != 121 {
		t.Errorf("a deposit is lost")
	}
}

func TestNobodySends(t *testing.T) {
	answers := make(chan int)
	<-answers // the wait
}

func TestEachKindOfOutput(t *testing.T) {
	log.SetFlags(0)
	done := make(chan bool, 1)
	go func() {
		fmt.Println("stdout", os.Getenv("MY_TOKEN"))
		fmt.Fprintln(os.Stderr, "stderr \x1b[2J")
		log.Print("log")
		slog.Info("slog")
		println("println", 1)
		done <- true
	}()
	<-done
	t.Log("Log")
	fmt.Fprintln(t.Output(), "Output")
	close(done)
	for i := range 200 {
		fmt.Println("line", i, strings.Repeat(".", 100))
	}
	t.Fail()
}

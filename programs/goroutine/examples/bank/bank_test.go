package bank

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestWithdraw(t *testing.T) {
	var balance atomic.Int64
	balance.Store(10)
	withdraw := func() {
		if balance.Load() >= 10 {
			balance.Add(-10)
		}
	}
	var wg sync.WaitGroup
	wg.Go(withdraw)
	withdraw()
	wg.Wait()
	if left := balance.Load(); left < 0 {
		t.Fatalf("the balance is %d", left)
	}
}

func TestDeposit(t *testing.T) {
	var balance atomic.Int64
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() { balance.Add(10) })
	}
	wg.Wait()
	if total := balance.Load(); total != 30 {
		t.Fatalf("the balance is %d", total)
	}
}

package kinds_test

import "testing"

func TestTwice(t *testing.T) { t.Fatal("the second ", t.Name()) }

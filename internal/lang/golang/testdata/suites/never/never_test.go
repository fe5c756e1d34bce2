package never

import "testing"

func TestMain(*testing.M)   {}
func TestIdle(t *testing.T) { t.Fatal("is never run") }

//go:build !race

package norace

import "testing"

func TestPasses(*testing.T)  {}
func TestFails(t *testing.T) { t.Fail() }

package norace

import "testing"

func TestBoth(*testing.T) {}

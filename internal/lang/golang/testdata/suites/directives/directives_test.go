package directives

import "testing"

func wait() { select {} }

// TestSkipped has an ordinary comment too.
//
//ravel:skip needs a printer
func TestSkipped(t *testing.T) { t.Fatal("was run") }

//ravel:allow-leak \.wait$
func TestAllowed(*testing.T) { go wait() }

func TestLeaks(*testing.T) { go wait() }

//ravel:timeout 1ns
func TestNoTime(*testing.T) {}

//ravel:skipp
func TestTypo(*testing.T) {}

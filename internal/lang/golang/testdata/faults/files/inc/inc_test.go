package inc

import (
	"os"
	"testing"
)

// Go and C see each other's changes.
func TestWrites(t *testing.T) {
	if b := firstByte(); b != 'o' {
		t.Fatal(b)
	}
	os.WriteFile("data.txt", []byte("go"), 0o644)
	if b := firstByte(); b != 'g' {
		t.Fatal(b)
	}
	status := moveAndAppend()
	if content, err := os.ReadFile("made/data.txt"); status != 0 || string(content) != "go!" {
		t.Errorf("%d, %q, %v", status, content, err)
	}
}

func TestSubprocess(t *testing.T) { touch() }

package teardown

import (
	"log"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	m.Run()
	if _, err := os.Stat("left"); err == nil {
		log.Fatal("a test has left a file")
	}
}

func TestTidy(t *testing.T) {}

func TestUntidy(t *testing.T) { os.WriteFile("left", nil, 0o600) }

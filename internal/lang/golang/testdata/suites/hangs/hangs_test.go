package hangs

import (
	"log"
	"os"
	"testing"
	"time"
)

func hang(stage string) {
	switch os.Getenv(stage) {
	case "block":
		<-make(chan int)
	case "sleep":
		for {
			time.Sleep(time.Second)
		}
	case "exit":
		log.Fatal("no database")
	case "spin":
		for {
		}
	}
}

func init() { hang("IN_INIT") }

func TestMain(m *testing.M) {
	hang("IN_MAIN")
	m.Run()
}

func TestNothing(*testing.T) {}

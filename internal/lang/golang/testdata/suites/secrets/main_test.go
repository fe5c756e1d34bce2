package main

import (
	"flag"
	"os"
	"testing"
)

var key = flag.String("key", "", "")

func TestLeaks(t *testing.T) {
	if *key != os.Getenv("MY_TOKEN") {
		return
	}
	t.Run(*key, func(t *testing.T) {
		t.Fatalf("%s %q %#v", *key, *key, map[string]string{"key": *key})
	})
}

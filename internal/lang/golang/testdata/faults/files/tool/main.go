// Tool makes changes that can be made only once.
package main

import (
	"log"
	"os"
	"sync"
)

func main() {
	var wg sync.WaitGroup
	for _, name := range []string{"go.mod", "restore/config.txt"} {
		wg.Go(func() {
			if err := os.Remove(name); err != nil {
				log.Fatal(err)
			}
		})
	}
	wg.Wait()
	if err := os.Rename("teardown", "moved"); err != nil {
		log.Fatal(err)
	}
}

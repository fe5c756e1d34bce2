package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// interpret runs a script such as "add,err get,add cancel". Its first word is what the
// handler does, and each other is a goroutine. Each notes what it sees.
func interpret(script string) {
	var counter atomic.Int32
	var s *service
	ctx, cancel := context.WithCancel(context.Background())
	tokens := make(chan bool, 1)
	run := func(ops string, ctx context.Context) (seen []any) {
		for op := range strings.SplitSeq(ops, ",") {
			switch op {
			case "add":
				seen = append(seen, counter.Add(1))
			case "load":
				seen = append(seen, counter.Load())
			case "err":
				seen = append(seen, ctx.Err() != nil)
			case "cancel":
				cancel()
			case "give":
				select {
				case tokens <- true:
				default:
				}
			case "take":
				select {
				case <-tokens:
					seen = append(seen, "token")
				case <-ctx.Done():
				}
			case "get":
				seen = append(seen, s.call(ctx, "/", nil))
			case "close":
				s.Close()
			}
		}
		return seen
	}
	words := strings.Fields(script)
	s = serve(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, fmt.Sprint(run(words[0], r.Context())))
	})
	seen := make([][]any, len(words)-1)
	var parts []func()
	for i := range seen {
		parts = append(parts, func() { seen[i] = run(words[i+1], ctx) })
	}
	together(parts...)
	fmt.Println(seen)
}

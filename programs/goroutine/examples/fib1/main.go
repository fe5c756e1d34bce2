// Fib1 waits for each call before it makes the next.
package main

import "fmt"

func fib(n int) int {
	if n < 2 {
		return 1
	}
	left := <-start(n - 1)
	right := <-start(n - 2)
	return left + right
}

// start calls fib in a new goroutine.
func start(n int) <-chan int {
	result := make(chan int, 1)
	go func() { result <- fib(n) }()
	return result
}

func main() { fmt.Println(fib(3)) }

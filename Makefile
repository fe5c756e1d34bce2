.PHONY: test

test:
	go test ./...

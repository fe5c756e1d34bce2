//go:build !linux

package hash

func preferHugePages([]bucket) {}

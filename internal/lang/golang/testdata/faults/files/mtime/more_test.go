package mtime

import (
	"os"
	"testing"
	"time"
)

func age(path string) time.Duration {
	info, _ := os.Stat(path)
	return time.Since(info.ModTime()).Round(time.Minute)
}

func TestFilesAgeWithTheClock(t *testing.T) {
	os.WriteFile("old", nil, 0o600)
	f, _ := os.Create("new")
	time.Sleep(3 * time.Minute)
	f.WriteString("x")
	if old, fresh, folder := age("old"), age("new"), age("."); old != 3*time.Minute || fresh != 0 || folder != old {
		t.Errorf("the ages are %v, %v and %v", old, fresh, folder)
	}
}

func TestNoFileIsFromTheFuture(t *testing.T) {
	if info, _ := os.Stat("more_test.go"); info.ModTime().After(time.Now()) {
		t.Error(info.ModTime())
	}
}

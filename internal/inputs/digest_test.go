package inputs

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDigestFollowsEachKindOfChange(t *testing.T) {
	write := func(name, content string) error { return os.WriteFile(name, []byte(content), 0o600) }
	for name, c := range map[string]struct {
		change  func() error
		matters bool
	}{
		"content":  {func() error { return write("data", "other") }, true},
		"mode":     {func() error { return os.Chmod("data", 0o400) }, true},
		"removal":  {func() error { return os.Remove("data") }, true},
		"creation": {func() error { return write("absent", "") }, true},
		"entry":    {func() error { return write("listed/new", "") }, true},
		"link":     {func() error { _ = os.Remove("link"); return os.Symlink("listed", "link") }, true},
		"variable": {func() error { return os.Setenv("READ", "") }, true},

		"entry of a folder that was not listed": {func() error { return write("new", "") }, false},
		"another variable":                      {func() error { return os.Setenv("UNREAD", "1") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			t.Chdir(folder)
			t.Setenv("READ", "")
			t.Setenv("UNREAD", "")
			must(t, os.Unsetenv("READ"))
			must(t, write("data", "one"))
			must(t, os.Mkdir("listed", 0o700))
			must(t, os.Symlink("data", "link"))
			_, set := Collect(context.Background())
			for _, path := range []string{"data", "absent", "listed", "link"} {
				set.AddPath(path)
			}
			set.Add(File, folder)
			set.Add(Variable, "READ")

			later := time.Now().Add(time.Hour)
			before, ok := Digest(set.List(), later)
			must(t, c.change())
			if after, _ := Digest(set.List(), later); !ok || (after != before) != c.matters {
				t.Errorf("the digest was %q, and is %q", before, after)
			}
		})
	}
}

func TestAFileThatChangedDuringTheCheckHasNoDigest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	must(t, os.WriteFile(path, nil, 0o600))
	if _, ok := Digest([]Input{Input(File + path)}, time.Now().Add(-time.Hour)); ok {
		t.Error("it has one")
	}
}

func TestOfTheKernelsFilesOnlyThoseWithoutDataHaveADigest(t *testing.T) {
	for path, want := range map[string]bool{
		"/dev/null": true, "/dev/urandom": true, "/proc": true, "/proc/self/exe": true, "/proc/12/fd/3": true,
		"/proc/cpuinfo": false, "/proc/self/status": false, "/sys/fs/cgroup/cpu.max": false, "/dev/nullb0": false,
	} {
		if _, ok := Digest([]Input{Input(File + path)}, time.Now()); ok != want {
			t.Errorf("%s has a digest: %v", path, ok)
		}
	}
}

func TestLog(t *testing.T) {
	folder := t.TempDir()
	_, set := Collect(context.Background())
	must(t, os.WriteFile(filepath.Join(folder, LogName), []byte("vHOME\x00f/a\nb\x00f/half"), 0o600))
	if set.AddLog(folder); !slices.Equal(set.List(), []Input{"f/a\nb", "vHOME"}) {
		t.Errorf("got %q", set.List())
	}
	set.AddLog(t.TempDir())
	if _, ok := Digest(set.List()[1:], time.Now()); ok {
		t.Error("a process without a log has left a digest")
	}
}

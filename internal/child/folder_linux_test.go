package child

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestTheFolderOfAKilledProcessIsRemoved(t *testing.T) {
	if os.Getenv("CHILD_TEST_HOLDS_FOLDER") != "" {
		folder, err := NewFolder()
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(folder.Path)
		time.Sleep(time.Hour)
	}
	command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), "CHILD_TEST_HOLDS_FOLDER=1", "TMPDIR="+t.TempDir())
	output, _ := command.StdoutPipe()
	process, err := Start(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	path := strings.TrimSpace(line)
	if !exists(path) {
		t.Fatalf("there is no folder %q", path)
	}
	process.Kill()
	for exists(path) { // if it stays, the test times out
		time.Sleep(time.Millisecond)
	}
}

func TestOnlyAbandonedFoldersAreRemoved(t *testing.T) {
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	inUse, err1 := NewFolder()
	abandoned, err2 := NewFolder()
	foreign := filepath.Join(parent, "ravel-notes")
	if err := os.Mkdir(foreign, 0o700); err != nil || err1 != nil || err2 != nil {
		t.Fatal(err, err1, err2)
	}
	abandoned.release()
	removeAbandoned(parent)
	if !exists(inUse.Path) || exists(abandoned.Path) || !exists(foreign) {
		t.Errorf("in use: %t, abandoned: %t, foreign: %t", exists(inUse.Path), exists(abandoned.Path), exists(foreign))
	}
	if inUse.Remove(); exists(inUse.Path) {
		t.Error("Remove has left the folder")
	}
}

func TestAConfinedProcessWritesOnlyInItsFolder(t *testing.T) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 || version < 2 {
		t.Skip("needs Landlock")
	}
	inside, outside := t.TempDir(), t.TempDir()
	const script = `mkdir "$0/d" && echo >"$0/a" && mv "$0/a" "$0/d/b" && echo >/dev/null && echo >"$0/c"; echo >"$1/a"`
	process, err := StartConfined(t.Context(), exec.Command("sh", "-c", script, inside, outside), inside)
	if err != nil {
		t.Fatal(err)
	}
	<-process.Ended()
	if !exists(inside+"/c") || exists(outside+"/a") {
		t.Errorf("inside: %t, outside: %t", exists(inside+"/c"), exists(outside+"/a"))
	}
	if err := os.WriteFile(outside+"/b", nil, 0o600); err != nil {
		t.Errorf("the parent is confined too: %v", err)
	}
}

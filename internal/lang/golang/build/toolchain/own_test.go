package toolchain

import "testing"

func TestAWorkspaceIsTheUsersOwn(t *testing.T) {
	for workFile, want := range map[string]string{"": "/src/app", "off": "/src/app", "/src/go.work": "/src", "/sr/go.work": "/src/app"} {
		if got := (&Toolchain{workFile: workFile}).Own("/src/app"); got != want {
			t.Errorf("with GOWORK=%s: got %s, want %s", workFile, got, want)
		}
	}
}

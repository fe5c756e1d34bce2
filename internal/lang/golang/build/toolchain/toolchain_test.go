package toolchain

import (
	"runtime"
	"strings"
	"testing"
)

func TestMissingGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Find(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "there is none on the PATH") {
		t.Error(err)
	}
}

func TestOtherReleasesAreRefusedByName(t *testing.T) {
	for version, release := range map[string]string{"go1.25.3": "go1.25", "go1.28rc1": "go1.28"} {
		err := (&Toolchain{Version: version, Release: release}).supported(runtime.GOOS, runtime.GOARCH)
		if err == nil || !strings.Contains(err.Error(), "this module uses "+version) {
			t.Errorf("%s: %v", version, err)
		}
	}
}

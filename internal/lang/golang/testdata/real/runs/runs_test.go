package runs

import (
	"crypto/sha256"
	"hash/maphash"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// No schedule fails, as computing takes no virtual time. No machine is quick enough.
func TestSlowWork(t *testing.T) {
	start := time.Now()
	sha256.Sum256(make([]byte, 1<<20))
	if time.Since(start) > 10*time.Microsecond {
		t.Error("too\nslow")
	}
}

func TestOrdinary(t *testing.T) {
	if err := os.Remove("../go.mod"); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	for _, name := range []string{"one", "other"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			request, _ := http.NewRequestWithContext(t.Context(), "GET", server.URL, nil)
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			io.Copy(io.Discard, response.Body)
			response.Body.Close()
		})
	}
}

func TestTable(t *testing.T) {
	t.Run("good", func(*testing.T) {})
	t.Run("bad", func(*testing.T) { panic("bad") })
}

func TestMachine(t *testing.T) {
	order := ""
	for letter := range map[rune]int{'a': 0, 'b': 0, 'c': 0, 'd': 0, 'e': 0, 'f': 0, 'g': 0, 'h': 0} {
		order += string(letter)
	}
	t.Error(runtime.GOMAXPROCS(0), maphash.String(maphash.MakeSeed(), ""), order)
}

func TestSubprocess(t *testing.T) { exec.Command("touch", "touched").Run() }

// The test that runs this one listens at the address.
func TestOutsideServer(t *testing.T) {
	if _, err := net.Dial("tcp", os.Getenv("SERVER")); err == nil {
		t.Error("it has reached the server")
	}
}

func TestForever(t *testing.T) { time.Sleep(time.Hour) }

func Example() {
	os.Stdout.WriteString("said\n")
	// Output: expected
}

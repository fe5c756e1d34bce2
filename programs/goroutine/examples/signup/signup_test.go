package signup

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func askTwice(t *testing.T, path string) {
	server := httptest.NewServer(new(Service).Handler())
	defer server.Close()
	granted := make(chan bool)
	ask := func() {
		reply, err := http.Post(server.URL+path, "", nil)
		if err != nil {
			t.Error(err)
		} else {
			defer reply.Body.Close()
		}
		granted <- err == nil && reply.StatusCode == http.StatusOK
	}
	go ask()
	go ask()
	if first, second := <-granted, <-granted; first && second {
		t.Error("two users got the same name")
	}
}

func TestRegister(t *testing.T) { askTwice(t, "/register/ada") }
func TestClaim(t *testing.T)    { askTwice(t, "/claim/ada") }

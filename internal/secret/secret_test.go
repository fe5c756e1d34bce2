package secret

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
)

func use(t *testing.T, environment ...string) {
	latest.Store(newMasker(environment))
	t.Cleanup(Refresh)
}

func TestWhatCouldBeASecret(t *testing.T) {
	for pair, want := range map[string]bool{
		"MY_TOKEN=FAKE-0123456789abcdef":       true,
		"ANYTHING=swordfish":                   true,
		"ACCOUNT=83920175":                     true,
		"DB_PASSWORD=postgres":                 true,
		"BLOB=/9j4AAQSkZJRg/ABAQ":              true,
		"HOOK=https://example.com/a/FAKE":      true,
		"GOPROXY=https://u:FAKE@example.com":   true,
		"GITHUB_TOKEN_NAME=fakefakefake":       true,
		"MY_TOKEN=1234567":                     false,
		"KEY_FILE=" + os.TempDir() + "/key":    false,
		"DATA=./no/such/folder":                false,
		"MY_LOCALE=en_US.UTF-8":                false,
		"TERM=xterm-256color":                  false,
		"USER=somebody":                        false,
		"GITHUB_REF_NAME=fix-the-deadlock":     false,
		"APP_ENV=production":                   false,
		"SERVER=http://localhost:8080":         false,
		"MAX_BYTES=10000000":                   false,
		"TOOL_VERSION=3.11.10":                 false,
		"GOFLAGS=-ldflags=-X=main.version=1.0": false,
	} {
		if got := len(find([]string{pair})) > 0; got != want {
			t.Errorf("%s: got %v", pair, got)
		}
	}
}

func TestEverySpellingIsMasked(t *testing.T) {
	const value = "a\"b'c\\d<é> e\nf&g"
	use(t, "X="+value)
	asJSON, _ := json.Marshal(value)
	for _, spelled := range []string{
		value, fmt.Sprintf("%q", value), fmt.Sprintf("%+q", value), fmt.Sprintf("%x", value), string(asJSON),
		fmt.Sprintf("%q", fmt.Sprintf("%q", value)), fmt.Sprintf("%v", []byte(value)), fmt.Sprintf("%#v", []byte(value))[len("[]byte"):],
		url.QueryEscape(value), `'a"b\'c\\d<é> e\nf&g'`,
	} {
		if got := Mask("(" + spelled + ")"); strings.Trim(got, `()[]{}"'\`) != "$X" {
			t.Errorf("%s became %s", spelled, got)
		}
	}
}

func TestPartsOfASecret(t *testing.T) {
	use(t, "KEY=FAKE-0123456789abcdefghijklmnop", "DB=postgres://ann:swordfish@localhost:5432/orders")
	for given, want := range map[string]string{
		"'FAKE-0123456...defghijklmnop' == 'x'":           "'$KEY...$KEY' == 'x'",
		"wrong password swordfish":                        "wrong password $DB",
		"postgres://ann:swordfish@localhost:5432/orders!": "$DB!",
		"cannot reach localhost:5432/orders":              "cannot reach localhost:5432/orders",
	} {
		if got := Mask(given); got != want {
			t.Errorf("%s became %s", given, got)
		}
	}
}

func TestRevealUndoesHide(t *testing.T) {
	use(t, "KEY=FAKE-one-1234", "KEY2=FAKE-two-1234", "DB=postgres://ann:swordfish@host/db")
	const given = "FAKE-one-1234x FAKE-two-1234 swordfish $HOME"
	hidden := Hide(given)
	if hidden != "$KEYx $KEY2 swordfish $HOME" || Reveal(hidden) != given {
		t.Errorf("hidden as %q, and revealed as %q", hidden, Reveal(hidden))
	}
}

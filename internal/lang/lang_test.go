package lang

import (
	"os"
	"testing"
)

func TestSplit(t *testing.T) {
	for arg, want := range map[string][2]string{
		"fib2":                     {"fib2", ""},
		"fib2:n=4,m=a::b":          {"fib2", "n=4,m=a::b"},
		`C:\my code\App.PY`:        {`C:\my code\App.PY`, ""},
		`C:\é\app.py:n=1`:          {`C:\é\app.py`, "n=1"},
		"12:30/a.py:b/c.py:":       {"12:30/a.py:b/c.py", ""},
		"test_x.py::C::test[a:b]":  {"test_x.py::C::test[a:b]", ""},
		"./cache::TestGet/key=a:b": {"./cache::TestGet/key=a:b", ""},
	} {
		if name, params := Split(arg); [2]string{name, params} != want {
			t.Errorf("%s: got %q and %q", arg, name, params)
		}
	}
}

func TestStemIsAFileName(t *testing.T) {
	for name, want := range map[string]string{"src/App.PY": "App", "t/test_x.py::C::test[a/b]": "C__test[a_b]"} {
		if got := new(Flags).Find(name).Stem; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestATestOfAFolderIsNotPython(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("tool.py", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if !isPython(".") || isPython(".::TestGet") {
		t.Errorf("the folder is Python: %v; its test is: %v", isPython("."), isPython(".::TestGet"))
	}
}

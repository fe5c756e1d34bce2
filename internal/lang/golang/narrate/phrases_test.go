package narrate

import "testing"

func TestFunctionName(t *testing.T) {
	for function, want := range map[string]string{
		"example.com/p.(*T).run.func1":                                "p.T.run.func1",
		"example.com/p.(*Cache[...]).Start":                           "p.Cache.Start",
		"example.com/p.(*Cache[go.shape.[]example.com/q.Item]).Start": "p.Cache.Start",
	} {
		if got := FunctionName(function); got != want {
			t.Errorf("%s: got %s, want %s", function, got, want)
		}
	}
}

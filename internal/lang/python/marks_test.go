package python_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

const marked = `import threading
import pytest

pytestmark = pytest.mark.ravel(timeout="1m30s")

def poll(): threading.Event().wait()
def leak(**options): threading.Thread(target=poll, **options).start()

@pytest.mark.ravel(skip="too large")
class TestSkipped:
    def test_it(self): leak()
    @pytest.mark.ravel(skip=False, timeout=2.5)
    def test_leak(self): leak()

@pytest.mark.ravel(allow_leak=r"marked\.poll$")
def test_by_function(): leak()
@pytest.mark.ravel(allow_leak="^reaper")
def test_by_name(): leak(name="reaper 1")
@pytest.mark.ravel(allow_leak="^reaper")
def test_other_leak(): leak()

@pytest.mark.ravel(allow_leak="(")
def test_bad_pattern(): pass
@pytest.mark.ravel(timeout=True)
def test_bad_time(): pass
@pytest.mark.ravel(allow_leaks="x")
def test_bad_name(): pass
@pytest.mark.ravel("skip")
def test_no_keyword(): pass
`

func TestServicesMarksSetATestsFlags(t *testing.T) {
	t.Parallel()
	file := save(t, filepath.Join(t.TempDir(), "test_marked.py"), marked)
	save(t, filepath.Join(filepath.Dir(file), "pytest.ini"), "[pytest]\naddopts = --strict-markers\nfilterwarnings = error\n")
	python := testenv.ServicesPython(t)
	wantSuite(t, python, file, map[string][]string{
		"TestSkipped::test_it":   {"skipped", "too large"},
		"TestSkipped::test_leak": {"violated", "deadlock"},
		"test_by_function":       {"proved"},
		"test_by_name":           {"proved"},
		"test_other_leak":        {"violated", "deadlock"},
		"test_bad_pattern":       {"refused", "(allow_leak='('): it needs a regular expression"},
		"test_bad_time":          {"refused", "(timeout=True): it needs a length of time"},
		"test_bad_name":          {"refused", "did you mean allow_leak?"},
		"test_no_keyword":        {"refused", "('skip') needs a keyword"},
	})

	both := listTests(t, py.Program{Path: file + "::TestSkipped", Python: python})
	if both[0].Timeout != 90*time.Second || both[1].Timeout != 2500*time.Millisecond {
		t.Errorf("the timeouts are %v and %v", both[0].Timeout, both[1].Timeout)
	}
	alone, err := py.Program{Path: both[0].Name, Python: python}.Tests(model.Settings{Context: t.Context()})
	if !errors.Is(err, model.ErrNoSuite) || alone[0].Timeout != 90*time.Second {
		t.Errorf("named alone, it is %+v, %v", alone, err)
	}
	wantWords(t, verdictOf(t, alone[0].Program), "skipped: ", "too large")
}

package secret

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Secret is a value of the environment, or the password within one.
type Secret struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// shortest is the length below which a value is never taken for a secret, as it would occur by chance.
const shortest = 8

var (
	// A variable with such a name is a secret whatever its value looks like, unless that is a path.
	secretName = regexp.MustCompile(`(?i)token|secret|pass(w|phrase|_|$)|key|credential|auth(_|$)|cookie|salt|.pwd|_pin$`)

	// The system, terminals, compilers and CI services describe themselves in these.
	harmlessName = regexp.MustCompile(`^(` +
		`_|USER|USERNAME|LOGNAME|HOSTNAME|SHELL|EDITOR|VISUAL|PAGER|LESS\w*|LS_COLORS|PS[1-4]|TZ|LANG|LANGUAGE|LC_\w+|` +
		`TERM\w*|COLORTERM|DISPLAY|XDG_\w+|DESKTOP_SESSION|DEBIAN_FRONTEND|MAKEFLAGS|MFLAGS|CC|CXX|CGO_\w+|` +
		`GO(DEBUG|EXPERIMENT|FLAGS|PRIVATE|NOPROXY|NOSUMDB|RACE|TOOLCHAIN|TRACEBACK)|RAVEL_\w+|` +
		`PYTEST_\w+|PYTHON(WARNINGS|IOENCODING|PATH)|VIRTUAL_ENV_PROMPT|CONDA_DEFAULT_ENV|` +
		`(GITHUB|CI|RUNNER)_(\w+_)?(NAME|NAMESPACE|SLUG|REF|BRANCH|TAG|TITLE|MESSAGE|JOB|STAGE|SOURCE|PATH|` +
		`ACTION|ACTOR|OWNER|REPOSITORY|WORKFLOW|ENVIRONMENT))$`)

	harmlessValue = regexp.MustCompile(`^(` +
		`[a-z]{2}_[A-Z]{2}([.@][\w@.-]+)?|` + // a locale
		`(v|go)?\d+(\.\d+)+(:\d+)?|` + // a version, or an address
		`\d{1,3}0+|` + // a round number
		`localhost(:\d+)?|[a-z]+://[\w.-]+(:\d+)?/?|` + // a server, with neither a password nor a path
		`(?i:production|development|integration|disabled|required|readonly|critical|postgres|postgresql|container))$`)
)

// find returns the secrets among some NAME=VALUE pairs, the longest first.
func find(environment []string) (found []Secret) {
	for _, pair := range environment {
		name, value, _ := strings.Cut(pair, "=")
		value = strings.TrimSpace(value)
		if len(value) < shortest || isPathList(value) {
			continue
		}
		if secretName.MatchString(name) || !harmlessName.MatchString(name) && !harmlessValue.MatchString(value) {
			found = append(found, Secret{name, value})
		}
	}
	for _, whole := range found {
		if password := passwordIn(whole.Value); len(password) >= shortest && !harmlessValue.MatchString(password) {
			found = append(found, Secret{whole.Name, password})
		}
	}
	slices.SortStableFunc(found, func(a, b Secret) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	return found
}

func passwordIn(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	password, _ := parsed.User.Password()
	return password
}

func isPathList(value string) bool {
	return !slices.ContainsFunc(filepath.SplitList(value), func(path string) bool { return path != "" && !isPath(path) })
}

// isPath asks that the first folder of a path exists, since a key in base64 may also start with a slash.
func isPath(value string) bool {
	first, rest, _ := strings.Cut(filepath.ToSlash(value), "/")
	if first == "" {
		first, _, _ = strings.Cut(rest, "/")
		first = "/" + first
	}
	_, err := os.Stat(first)
	return err == nil || first == "~"
}

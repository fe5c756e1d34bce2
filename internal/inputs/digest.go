package inputs

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Digest returns a hash of what some inputs are now. It returns false if that may not be what a check
// has read: an input is unknown, has come or gone, or was changed after the check began.
func Digest(list []Input, began time.Time) (digest string, ok bool) {
	sum := sha256.New()
	for _, input := range list {
		fmt.Fprintf(sum, "\n%q ", input)
		if !input.describe(sum, began) {
			return "", false
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), true
}

func (i Input) describe(w io.Writer, began time.Time) (ok bool) {
	kind, name := string(i[:min(len(i), 1)]), string(i[min(len(i), 1):])
	switch kind {
	case File, Missing, Listing:
		if isOfKernel(name) {
			return withoutData.MatchString(name)
		}
		return describePath(w, kind, name, began)
	case Variable:
		value, isSet := os.LookupEnv(name)
		fmt.Fprintf(w, "%q %t", value, isSet)
	case Environment:
		fmt.Fprintf(w, "%q", slices.Sorted(slices.Values(os.Environ())))
	case Date:
		fmt.Fprint(w, time.Now().Format(time.DateOnly), time.Now().UTC().Format(time.DateOnly))
	default:
		return false
	}
	return true
}

// isOfKernel reports whether a path is a device or describes the running system. Such a file changes
// with no trace in its size or times, so a verdict that rests on it cannot be kept.
func isOfKernel(path string) bool {
	isBelow := func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
	return isBelow("/proc") || isBelow("/sys") || isBelow("/dev") && !isBelow("/dev/shm")
}

// withoutData matches the kernel's files that are the same each time, are only random, or lead to files that are logged.
var withoutData = regexp.MustCompile(`^(/dev(/(null|zero|full|u?random|tty|std(in|out|err)|fd(/.*)?))?` +
	`|/proc(/(self|\d+)(/(exe|fd(/.*)?))?)?|/sys)$`)

// describePath goes by a file's size and times, as go test does, since a test may read those too.
func describePath(w io.Writer, kind, path string, began time.Time) (ok bool) {
	info, err := os.Stat(path)
	target, _ := os.Readlink(path)
	fmt.Fprintf(w, "%q ", target)
	if err != nil {
		return kind == Missing || target != ""
	}
	fmt.Fprint(w, info.Mode(), " ")
	switch {
	case kind == Missing:
		return false
	case kind == Listing:
		entries, _ := os.ReadDir(path) // one that cannot be read has another mode
		for _, entry := range entries {
			fmt.Fprintf(w, "%q %v ", entry.Name(), entry.Type())
		}
	case info.IsDir(): // its times change with each of its entries
		return true
	default:
		fmt.Fprint(w, info.Size(), info.ModTime().UnixNano(), changed(info).UnixNano())
	}
	return changed(info).Before(began)
}

package suite

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/cache"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/inputs"
	"github.com/ravel/ravel/internal/secret"
)

// maxCacheSize is how many bytes of verdicts are kept.
const maxCacheSize = 64_000_000

// A Cache keeps the verdicts of tests that have passed. A nil one keeps none.
// It only saves time, so whatever goes wrong with it counts as a verdict that is not there.
type Cache struct {
	folder string
	common string    // what all keys are made from
	began  time.Time // before any test was loaded
}

// Kept is all that a suite shows of a test that has passed.
type Kept struct {
	Title, Verdict, Size, Remark, Details string
	JSON                                  json.RawMessage
}

// A cached verdict holds while its inputs have the same digest.
type cached struct {
	Inputs []inputs.Input
	Digest string
	Group  string
	Kept   Kept
}

// OpenCache returns the cache for this build of ravel and this working folder.
func OpenCache(began time.Time) *Cache {
	folder, err1 := cache.Folder("verdicts")
	working, err2 := os.Getwd()
	self, err3 := hash.Executable()
	if err1 != nil || err2 != nil || err3 != nil {
		return nil
	}
	return &Cache{folder, fmt.Sprint(self, working, os.Getuid()), began}
}

// Close removes the verdicts that were used longest ago, if there are too many.
func (c *Cache) Close() {
	if c != nil {
		cache.Trim(c.folder, maxCacheSize)
	}
}

func (c *Cache) path(key string) string {
	return filepath.Join(c.folder, fmt.Sprintf("%x", sha256.Sum256([]byte(c.common+key))))
}

// Restore gives a test the verdict that was kept under a key, if that still holds.
func (c *Cache) Restore(t *Test, key string) {
	if c == nil || key == "" {
		return
	}
	packed, _ := cache.Read(c.path(key))
	content, _ := zstd.DecodeTo(nil, packed)
	var entry cached
	// A value may have become a secret since it was kept.
	if json.Unmarshal(content, &entry) != nil || hasSecret(entry.Kept.Details+string(entry.Kept.JSON)) {
		return
	}
	if digest, ok := inputs.Digest(entry.Inputs, time.Now()); ok && digest == entry.Digest {
		t.Kept, t.Group = &entry.Kept, entry.Group
	}
}

// Keep stores the verdict of a test that has read some inputs, if it has passed.
// Its command is the one that a report shows before "replay".
func (c *Cache) Keep(t *Test, key string, read []inputs.Input, command string) {
	if c == nil || key == "" {
		return
	}
	digest, ok := "", false
	if t.Verdict() == explore.Proved || t.Verdict() == explore.Timed {
		digest, ok = inputs.Digest(read, c.began)
	}
	if !ok || slices.ContainsFunc(read, func(i inputs.Input) bool { return hasSecret(string(i)) }) {
		_ = os.Remove(c.path(key)) // an earlier verdict must not outlive a later failure
		return
	}
	object, err1 := json.Marshal(t)
	kept := Kept{t.title(), t.Verdict(), t.size(), t.remark(), t.details(command), object}
	content, err2 := json.Marshal(cached{read, digest, t.Group, kept})
	if err1 == nil && err2 == nil {
		_ = cache.Write(c.path(key), zstd.EncodeTo(nil, content))
	}
}

func hasSecret(text string) bool { return secret.Mask(text) != text }

package overlay

import "fmt"

// randomEdits are for random numbers and hash seeds.
func randomEdits(release string) map[string]edit {
	maphash := "hash/maphash/maphash.go"
	if release == "go1.26" {
		maphash = "hash/maphash/maphash_runtime.go"
	}
	source := func(function string) edit {
		return replace("//go:linkname runtime_rand runtime.rand", "//go:linkname runtime_rand runtime."+function)
	}
	draw := func(source, result string) string {
		return fmt.Sprintf("if _, ok := r.src.(%s); ok && n > 0 { if v := hook.Call(hook.Draw, nil, nil, uint64(n), 0); v != 0 { return %s(v - 1) } }", source, result)
	}
	// A generator that is seeded with the time gives other numbers in each real run. That counts from its first use.
	fromClock := func(seed string) string { return with("Seed", "nil", seed) + " != 0" }
	reseed := func(generator, how string) string {
		return "if " + generator + ".ravelTimed { if change := " + plain("Reseed") + "; change != 0 { " + how + " } }"
	}
	return map[string]edit{
		"runtime/rand.go": all(
			before("globalRand.state.Init(*seed)", "if !ravelFindReal() { clear(seed[:]) }"), // the keys of the hash functions come from here
			enter("rand", "if getg().ravel { return ravelMapSeed }"),
			enter("legacy_fastrand", "if true { return uint32(ravelRandom()) }"),
			enter("legacy_fastrandn", "if true { return uint32(ravelRandom() >> 32 * uint64(n) >> 32) }"),
			enter("legacy_fastrand64", "if true { return ravelRandom() }"),
		),
		"math/rand/rand.go": all(
			source("ravelRandom"),
			enter("Seed", "if "+fromClock("seed")+" { globalRandGenerator.Store(nil); return }"), // as if it had never been seeded
			enter("Rand.Int63n", draw("*runtimeSource", "int64")), enterEach("Rand.Int31n Rand.int31n", draw("*runtimeSource", "int32")),
		),
		"math/rand/rng.go": all(
			replace("type rngSource struct {", "type rngSource struct { ravelTimed bool; ravelSeed int64;"),
			enter("rngSource.Seed", "rng.ravelTimed, rng.ravelSeed = "+fromClock("seed")+", seed"),
			enter("rngSource.Uint64", reseed("rng", "rng.Seed(rng.ravelSeed + int64(change))")),
		),
		"math/rand/v2/pcg.go": all(
			replace("type PCG struct {", "type PCG struct { ravelTimed bool;"),
			replace("return &PCG{seed1, seed2}", "p := new(PCG); p.Seed(seed1, seed2); return p"),
			enter("PCG.Seed", "p.ravelTimed = "+fromClock("seed1")+" || "+fromClock("seed2")),
			enter("PCG.next", reseed("p", "p.ravelTimed, p.hi = false, p.hi+change")),
		),
		"math/rand/v2/rand.go":         all(source("ravelRandom"), enter("Rand.uint64n", draw("runtimeSource", "uint64"))),
		"crypto/internal/rand/rand.go": enter("reader.Read", "if !hook.Real { for i := range b { b[i] = byte("+plain("Random")+") }; return len(b), nil }"),
		maphash:                        source("ravelSeed"),
		"os/tempfile.go":               source("ravelRealRandom"),
	}
}

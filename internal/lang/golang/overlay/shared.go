package overlay

// sharedEdits are for the objects and registries of the standard library that keep state under a lock of their own, and
// that a program's goroutines can share. Their locks end no step, so each call that reads or changes the state does.
//
// Reading a setting is very common and changing it is rare, so such a read is a step only in a program that is seen
// to do both in different goroutines.
func sharedEdits() map[string]edit {
	reads := func(functions, object string) edit { return enterEach(functions, on("SharedRead", object)) }
	writes := func(functions, object string) edit { return enterEach(functions, on("SharedWrite", object)) }
	frequent := func(op, functions, object string) edit { return enterEach(functions, with(op, object, "1")) }
	setting := func(readers, writers, object string) edit {
		return all(frequent("SharedRead", readers, object), writes(writers, object))
	}
	return map[string]edit{
		"net/http/cookiejar/jar.go": all(reads("Jar.Cookies", "j"), writes("Jar.SetCookies", "j")),
		"net/textproto/pipeline.go": all(writes("Pipeline.Next", "p"), writes("sequencer.Start sequencer.End", "s")),
		"crypto/tls/common.go":      writes("lruSessionCache.Get lruSessionCache.Put", "c"),
		"encoding/gob/encoder.go":   writes("Encoder.EncodeValue", "enc"),
		"encoding/gob/decoder.go":   writes("Decoder.DecodeValue", "dec"),
		"go/token/position.go": all(
			reads("FileSet.Base FileSet.Iterate", "s"),
			setting("FileSet.file", "FileSet.AddFile FileSet.AddExistingFiles FileSet.RemoveFile", "s"),
		),
		"math/rand/rand.go": frequent("SharedWrite", "lockedSource.Int63 lockedSource.Uint64 lockedSource.read lockedSource.seedPos", "r"),

		"log/log.go": setting("Logger.output Logger.Flags Logger.Prefix Logger.Writer", "Logger.SetOutput Logger.SetFlags Logger.SetPrefix", "l"),

		"log/slog/logger.go":        setting("Default", "SetDefault", "&defaultLogger"),
		"log/slog/level.go":         setting("LevelVar.Level", "LevelVar.Set", "v"),
		"net/http/server.go":        setting("ServeMux.findHandler", "ServeMux.registerErr", "mux"),
		"text/template/template.go": setting("Template.Lookup Template.Templates", "Template.AddParseTree Template.Funcs", "t.common"),
		"html/template/template.go": setting("Template.Lookup Template.Templates Template.lookupAndEscapeTemplate",
			"Template.Parse Template.AddParseTree Template.New", "t.nameSpace"),
		"image/format.go": setting("sniff", "RegisterFormat", "&atomicFormats"),
		"archive/zip/register.go": all(
			setting("compressor", "RegisterCompressor", "&compressors"),
			setting("decompressor", "RegisterDecompressor", "&decompressors"),
		),
		"encoding/gob/type.go":   writes("RegisterName", "&nameToConcreteType"),
		"encoding/gob/encode.go": frequent("SharedRead", "Encoder.encodeInterface", "&nameToConcreteType"),
		"encoding/gob/decode.go": frequent("SharedRead", "Decoder.decodeInterface", "&nameToConcreteType"),

		"runtime/debug.go": inRuntime(enter("GOMAXPROCS",
			"if n > 0 { "+on("SharedWrite", "&gomaxprocs")+" } else { "+with("SharedRead", "&gomaxprocs", "1")+" }")),
		"runtime/debug/garbage.go": all(
			writes("SetGCPercent SetMaxStack SetMaxThreads SetMemoryLimit", "&ravelSettings"), extend("var ravelSettings byte"),
		),
		"runtime/mprof.go": inRuntime(enter("Stack", "if all { "+with("CountGoroutines", "nil", "1")+" }")),

		// These two registries are slow to fill, so they are not put back after each run. A run that changes one gets a
		// process of its own.
		"mime/type.go": all(
			setting("TypeByExtension ExtensionsByType", "AddExtensionType", "&mimeTypes"),
			enter("AddExtensionType", plain("Dirty")),
		),
		"crypto/x509/root.go": enter("SetFallbackRoots", plain("Dirty")),
	}
}

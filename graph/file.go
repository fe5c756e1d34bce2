package graph

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/ravel/ravel/internal/table"
)

// The frame of a .ravel file. Numbers are little-endian.
//
//	bytes      content
//	8          magic
//	4          the version: 3, or that of the files from which the graph was loaded
//	n          the graph, as a zstd stream with a window of at most 1 MiB; format.go gives its fields
//	0 or more  zeros, which keep a graph that packs unusually well within the cost of loading it
//	8          n
//	4          the CRC-32 of all that comes before
//	8          magic
const (
	magic       = "\x89ravel\r\n" // like PNG's, it does not survive being treated as text
	fileVersion = 3
	headerSize  = len(magic) + 4
	trailerSize = 8 + 4 + len(magic)
	zstdWindow  = 1 << 20
)

// Loading a file may take freeCost bytes of memory, plus costPerByte times its size.
// Save pads a graph that compresses better than that, so only a forged file is refused.
const (
	freeCost    = 16 << 20
	costPerByte = 64
)

var order = binary.LittleEndian

// Save writes the graph as a .ravel file, which is enough to draw, compare and
// merge it without the program. Equal graphs give equal bytes. Of a view it
// saves the full graph.
func (g *Graph) Save(w io.Writer) error {
	sum := crc32.NewIEEE()
	file := &countingWriter{Writer: io.MultiWriter(w, sum)}
	t := table.Of(g).Whole()
	version := cmp.Or(t.OldVersion, fileVersion)
	if _, err := file.Write(order.AppendUint32([]byte(magic), version)); err != nil {
		return err
	}
	cost, err := compress(file, t)
	if err != nil {
		return err
	}
	compressed := file.written - int64(headerSize)
	padding := make([]byte, max(0, (cost-freeCost)/costPerByte+1-file.written))
	if _, err := file.Write(order.AppendUint64(padding, uint64(compressed))); err != nil {
		return err
	}
	_, err = w.Write(append(order.AppendUint32(nil, sum.Sum32()), magic...))
	return err
}

type countingWriter struct {
	io.Writer
	written int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.written += int64(n)
	return n, err
}

// compress writes a table compressed, and returns what it will cost to load.
func compress(w io.Writer, t *table.Table) (cost int64, err error) {
	compressor, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstdWindow))
	if err != nil {
		return 0, err
	}
	c := codec{out: bufio.NewWriterSize(compressor, 1<<16)}
	c.table(t)
	return c.cost, cmp.Or(c.out.Flush(), compressor.Close())
}

// Load reads a graph that [Graph.Save] wrote. Whatever the input, it takes memory
// only in proportion to its size.
func Load(r io.Reader) (*Graph, error) {
	header := make([]byte, headerSize)
	n, err := io.ReadFull(r, header)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if err := checkHeader(header[:n]); err != nil {
		return nil, err
	}
	file, err := io.ReadAll(io.MultiReader(bytes.NewReader(header), r))
	if err != nil {
		return nil, err
	}
	compressed, err := unframe(file)
	if err != nil {
		return nil, err
	}
	t, err := decompress(compressed, order.Uint32(file[len(magic):]), freeCost+costPerByte*int64(len(file)))
	if err != nil {
		return nil, fmt.Errorf("the saved graph is corrupt: %w", err)
	}
	return table.As[Graph](t), nil
}

var errTruncated = errors.New("the saved graph is truncated: its end is missing")

func checkHeader(header []byte) error {
	switch {
	case len(header) == 0:
		return errors.New("not a saved graph: the file is empty")
	case !bytes.HasPrefix([]byte(magic), header[:min(len(header), len(magic))]):
		return errors.New("not a saved graph: ravel writes one with -o FILE.ravel")
	case len(header) < headerSize:
		return errTruncated
	}
	switch version := order.Uint32(header[len(magic):]); {
	case version > fileVersion:
		return fmt.Errorf("the saved graph is from a newer ravel: it has format version %d, and this one reads up to %d", version, fileVersion)
	case version == 0:
		return errors.New("the saved graph is corrupt: it has format version 0")
	}
	return nil
}

// unframe checks a whole file, and returns its compressed part.
func unframe(file []byte) ([]byte, error) {
	if len(file) < headerSize+trailerSize || !bytes.HasSuffix(file, []byte(magic)) {
		return nil, errTruncated
	}
	end := len(file) - trailerSize
	size, sum := order.Uint64(file[end:]), order.Uint32(file[end+8:])
	if sum != crc32.ChecksumIEEE(file[:end+8]) || size > uint64(end-headerSize) {
		return nil, errors.New("the saved graph is corrupt: its checksum does not match")
	}
	return file[headerSize:][:size], nil
}

func decompress(compressed []byte, version uint32, budget int64) (*table.Table, error) {
	decompressor, err := zstd.NewReader(bytes.NewReader(compressed), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	if err != nil {
		return nil, err
	}
	defer decompressor.Close()
	t := &table.Table{Loaded: true}
	if version < fileVersion {
		t.OldVersion = version
	}
	c := codec{in: bufio.NewReaderSize(decompressor, 1<<16), budget: budget}
	if c.table(t); c.err != nil {
		return nil, c.err
	}
	if _, err := c.in.ReadByte(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more follows the graph")
	}
	if t.OldVersion != 0 {
		markFailedTasks(t)
	}
	return t, t.Validate()
}

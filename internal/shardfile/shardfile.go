// Package shardfile writes the parts of a kernel matrix, and joins them.
//
// A shard is the magic, the format version in 4 bytes and the length of the header in
// 8; the header, in CBOR; its rows as float64; and the CRC-32C of all that. Numbers
// are little-endian. A row of a triangle stops at the diagonal.
package shardfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"math"
	"os"

	"github.com/fxamacker/cbor/v2"
	"gonum.org/v1/gonum/mat"
)

const (
	magic         = "\x89MSHARD\n"
	formatVersion = 1
	preambleSize  = int64(len(magic) + 4 + 8)
	// maxItems keeps every size within 63 bits.
	maxItems = 1 << 28
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Run is what all the shards of one matrix have in common.
type Run struct {
	// Digest is that of the data and the kernel, whose expression is Kernel.
	Digest               [32]byte
	Kernel               string
	Count, Height, Width int
	// Triangle says that the matrix is symmetric, and Center that it is to be centred.
	Triangle, Center bool
}

// Header is all of a shard but its values. Its field names are part of the format.
type Header struct {
	Run Run
	// Index counts from 0, and From is the place of the first row.
	Index, From int
	// Rows has the id of each row, and Targets any labels for LIBSVM. The first shard of a
	// matrix that is no triangle has the Columns.
	Rows, Targets, Columns []string
	// Format is the one to merge to, if any was asked for.
	Format string
}

// before returns the number of the shard's values before a row of the matrix.
func (h *Header) before(row int) int64 {
	from, to := int64(h.From), int64(row)
	if h.Run.Triangle {
		return (to*(to+1) - from*(from+1)) / 2
	}
	return (to - from) * int64(h.Run.Width)
}

func (h *Header) end() int { return h.From + len(h.Rows) }

// encode returns the bytes before the values.
func (h *Header) encode() ([]byte, error) {
	body, err := cbor.Marshal(h)
	start := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32([]byte(magic), formatVersion), uint64(len(body)))
	return append(start, body...), err
}

// Write writes a shard from the blocks of its rows, which may reach past the diagonal.
func Write(w io.Writer, h Header, blocks iter.Seq2[*mat.Dense, error]) error {
	// The header waits for the first block, so that a refusal leaves nothing.
	pending, err := h.encode()
	if err != nil {
		return err
	}
	sum, next := crc32.New(castagnoli), h.From
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), 1<<16)
	for block, err := range blocks {
		for i := 0; err == nil && i < block.RawMatrix().Rows; i, next = i+1, next+1 {
			for _, v := range block.RawRowView(i)[:h.before(next+1)-h.before(next)] {
				pending = binary.LittleEndian.AppendUint64(pending, math.Float64bits(v))
			}
			_, err = out.Write(pending)
			pending = pending[:0]
		}
		if err != nil {
			return err
		}
	}
	if _, err = out.Write(pending); err == nil {
		err = out.Flush()
	}
	if err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

// shard is a file whose header has been read.
type shard struct {
	Header
	path string
	// offset is where the values start, and size is that of the file.
	offset, size int64
}

var (
	errDamaged   = errors.New("the shard is damaged; compute it again")
	errTruncated = errors.New("the shard is truncated; copy or compute it again")
)

// readHeader checks the header against the size of the file, before allocating by either.
func readHeader(r io.ReaderAt, size int64) (*shard, error) {
	preamble := make([]byte, preambleSize)
	n, err := r.ReadAt(preamble, 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case n == 0 || !bytes.HasPrefix([]byte(magic), preamble[:min(n, len(magic))]):
		return nil, errors.New("this is not a shard; give the files that gram --shard wrote, uncompressed")
	case n < len(preamble):
		return nil, errTruncated
	}
	if version := binary.LittleEndian.Uint32(preamble[len(magic):]); version != formatVersion {
		return nil, fmt.Errorf("the shard has format version %d, and this release reads %d; upgrade mercer", version, formatVersion)
	}
	length := binary.LittleEndian.Uint64(preamble[len(magic)+4:])
	if length > uint64(size-preambleSize) {
		return nil, errTruncated
	}
	s := &shard{offset: preambleSize + int64(length), size: size}
	mode, err := cbor.DecOptions{MaxArrayElements: maxItems, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err != nil {
		return nil, err
	}
	if mode.NewDecoder(io.NewSectionReader(r, preambleSize, int64(length))).Decode(&s.Header) != nil || !s.sound() {
		return nil, errDamaged
	}
	switch want := s.offset + 8*s.before(s.end()) + crc32.Size; {
	case size < want:
		return nil, errTruncated
	case size > want:
		return nil, errDamaged
	}
	return s, nil
}

func (h *Header) sound() bool {
	r := h.Run
	return 0 <= h.Index && h.Index < r.Count && 0 < r.Width && r.Width <= maxItems && 0 < r.Height && r.Height <= maxItems &&
		0 <= h.From && h.From <= r.Height-len(h.Rows) && (h.Targets == nil || len(h.Targets) == len(h.Rows)) &&
		(!r.Triangle || r.Height == r.Width) && (r.Triangle || h.Index > 0 || len(h.Columns) == r.Width)
}

// use passes the open file to read, and names it in any error.
func use(path string, read func(f *os.File) error) error {
	f, err := os.Open(path)
	if err == nil {
		err = read(f)
		_ = f.Close()
	}
	if bad, ok := errors.AsType[*os.PathError](err); ok {
		err = bad.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func openShard(path string) (s *shard, err error) {
	if info, err := os.Stat(path); path == "-" || (err == nil && !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s: a shard is read out of order, so it must be a plain file", path)
	}
	err = use(path, func(f *os.File) error {
		info, err := f.Stat()
		if err != nil {
			return err
		}
		if s, err = readHeader(f, info.Size()); err == nil {
			s.path = path
		}
		return err
	})
	return s, err
}

func (s *shard) verify() error {
	return use(s.path, func(f *os.File) error {
		var want uint32
		sum := crc32.New(castagnoli)
		_, err := io.CopyN(sum, f, s.size-crc32.Size)
		if err == nil {
			err = binary.Read(f, binary.LittleEndian, &want)
		}
		if err == nil && sum.Sum32() != want {
			err = errors.New("the shard was altered and fails its checksum; copy or compute it again")
		}
		return err
	})
}

// Finished reports whether a file is the whole shard with this header.
func Finished(path string, h Header) bool {
	s, err := openShard(path)
	if err != nil {
		return false
	}
	have, errHave := s.encode()
	want, errWant := h.encode()
	return errHave == nil && errWant == nil && bytes.Equal(have, want) && s.verify() == nil
}

package model

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/mercer/mercer/internal/atomicfile"
)

// A model file is the magic, the format version in 4 bytes and the length of the
// body in 8, both little-endian; the body, in CBOR; and the SHA-256 of all that.
const (
	magic         = "\x89MERCER\n"
	formatVersion = 1
	headerSize    = len(magic) + 4 + 8
)

var errDamaged = errors.New("the model file is damaged; copy it again or retrain")

// Write writes the model. The same model always gives the same bytes.
func (m *Model) Write(w io.Writer) error {
	encoder, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return err
	}
	body, err := encoder.Marshal(m.contents)
	if err != nil {
		return err
	}
	header := binary.LittleEndian.AppendUint32([]byte(magic), formatVersion)
	header = binary.LittleEndian.AppendUint64(header, uint64(len(body)))
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, sum), io.MultiReader(bytes.NewReader(header), bytes.NewReader(body))); err != nil {
		return err
	}
	_, err = w.Write(sum.Sum(nil))
	return err
}

// Save writes the model to a file, which holds its old contents until the new
// are complete.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Write) }

// Load reads a model file.
func Load(ctx context.Context, path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := Read(ctx, f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Read reads a model that this or an earlier release wrote, to the end of r. It
// decodes nothing until the checksum holds.
func Read(ctx context.Context, r io.Reader) (*Model, error) {
	body, version, err := readBody(r)
	if err != nil {
		return nil, err
	}
	// Ids and labels are kept byte for byte, whatever their encoding.
	decoder, err := cbor.DecOptions{
		MaxArrayElements: math.MaxInt32, UTF8: cbor.UTF8DecodeInvalid,
		NaN: cbor.NaNDecodeForbidden, Inf: cbor.InfDecodeForbidden,
	}.DecMode()
	if err != nil {
		return nil, err
	}
	m := &Model{version: version}
	if decoder.Unmarshal(body, &m.contents) != nil || !m.contents.sound() {
		return nil, errDamaged
	}
	if m.kernel, err = compile(ctx, m.contents.Recipe, m.contents.Form, nil, ledger{}); err != nil {
		// The fault is not in the caller's options, so it is not passed on as one.
		return nil, errors.Join(ctx.Err(), errors.New("the model's kernel cannot be built; a newer release may be needed: "+err.Error()))
	}
	if c := m.contents; !c.Witness.sound(len(c.Items), len(c.Classes), !m.kernel.tabulable()) {
		return nil, errDamaged
	}
	return m, nil
}

func readBody(r io.Reader) (body []byte, version int, err error) {
	var file bytes.Buffer
	if _, err := file.ReadFrom(io.LimitReader(r, int64(headerSize))); err != nil {
		return nil, 0, err
	}
	header := file.Bytes()
	switch {
	case len(header) == 0 || !bytes.HasPrefix([]byte(magic), header[:min(len(header), len(magic))]):
		return nil, 0, errors.New("this is not a mercer model; give a file that training wrote")
	case len(header) < headerSize:
		return nil, 0, errors.New("the model file is truncated within its header; copy it again or retrain")
	}
	version, size := int(binary.LittleEndian.Uint32(header[len(magic):])), binary.LittleEndian.Uint64(header[len(magic)+4:])
	if version > formatVersion {
		return nil, 0, fmt.Errorf("the model has format version %d, newer than the %d that this release reads; upgrade mercer", version, formatVersion)
	}
	if size > math.MaxInt64/2 || version < 1 {
		return nil, 0, errDamaged
	}
	// The buffer grows with what is there, not with what the header claims.
	want := int64(size) + sha256.Size
	got, err := file.ReadFrom(io.LimitReader(r, want+1))
	if err != nil {
		return nil, 0, err
	}
	if got < want {
		return nil, 0, fmt.Errorf("the model file is truncated, %d bytes short; copy it again or retrain", want-got)
	}
	end := headerSize + int(size)
	if sum := sha256.Sum256(file.Bytes()[:end]); !bytes.Equal(sum[:], file.Bytes()[end:]) {
		return nil, 0, errors.New("the model file was altered and fails its checksum; copy it again or retrain")
	}
	return file.Bytes()[headerSize:end], version, nil
}

// sound reports whether the contents hang together, so that using them cannot panic.
func (c *contents) sound() bool {
	classes := len(c.Classes)
	functions, known := map[Task]int{Classify: classes, Regress: 1, Novelty: 1, Project: len(c.Explained)}[c.Task]
	if labels := c.Task == Classify || c.Task == Novelty; !known || functions < 1 || labels != (classes >= 2) || classes == 1 {
		return false
	}
	if classes == 2 {
		functions = 1
	}
	broken := func(x *item) bool {
		if x == nil {
			return true
		}
		if (c.Form.Kind == Precomputed || len(c.Columns) > 0) && (x.Column < 0 || x.Column >= len(c.Columns)) {
			return true
		}
		return c.Form.Kind.numeric() && (x.Series.Validate() != nil || len(x.Series) != c.Form.Channels)
	}
	for _, anchors := range c.Recipe.Anchors {
		if slices.ContainsFunc(anchors, broken) {
			return false
		}
	}
	return !slices.ContainsFunc(c.Items, broken) && c.Head.sound(len(c.Items), classes, functions) &&
		(c.Task != Novelty || classes == 2) && (c.Form.Kind != Precomputed || len(c.Columns) == c.Form.Length)
}

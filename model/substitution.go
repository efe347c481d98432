package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/internal/suggest"
	"github.com/mercer/mercer/internal/textfile"
	"github.com/mercer/mercer/seqkernel"
)

// substitutionMatrix returns nil for match and mismatch scores.
func (b *builder) substitutionMatrix(n *expr.Node) (*seqkernel.Matrix, error) {
	protein := b.form.Alphabet == Protein
	if n.Text("matrix") == expr.Auto {
		if n.Set("matrix", "match"); protein {
			n.Set("matrix", "BLOSUM62")
		}
	}
	name := n.Text("matrix")
	if name == "match" && protein {
		return nil, badOption(errors.New("la: matrix=match is for DNA, RNA and text; give a BLOSUM matrix or a file"))
	}
	if name == "match" {
		return nil, nil
	}
	if identity, err := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(name), "BLOSUM")); err == nil {
		if matrix, err := seqkernel.BLOSUM(identity); err == nil {
			return matrix, nil
		}
	}
	text, err := b.remember("matrix "+name, func() ([]byte, error) { return readMatrixFile(name) })
	if errors.Is(err, os.ErrNotExist) && strings.HasPrefix(strings.ToUpper(name), "BL") && !strings.ContainsAny(name, "./") {
		return nil, badOption(fmt.Errorf("la: %w", suggest.Unknown("matrix", name, []string{"BLOSUM62", "BLOSUM45", "BLOSUM80"})))
	}
	if err != nil {
		return nil, fmt.Errorf("la: the matrix is not BLOSUM45, BLOSUM62, BLOSUM80 or a file that can be read: %w", err)
	}
	matrix, err := seqkernel.ReadMatrix(bytes.NewReader(text))
	if err != nil {
		return nil, &fs.PathError{Op: "substitution matrix", Path: name, Err: err}
	}
	return matrix, nil
}

func readMatrixFile(path string) ([]byte, error) {
	const limit = 1 << 20
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := textfile.Unpack(f)
	if err == nil {
		r, err = textfile.NewReader(r)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	text, err := io.ReadAll(io.LimitReader(r, limit))
	if len(text) == limit {
		err = errors.New("it is larger than any substitution matrix")
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return text, nil
}

package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/mercer/mercer/internal/atomicfile"
	"github.com/mercer/mercer/internal/matrixfile"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/kpca"
	"github.com/mercer/mercer/model"
	"github.com/mercer/mercer/svm"
)

const (
	proteins    = "scop153/sequences.fa"
	remoteTrain = "scop40/remote.train.fa"
	remoteTest  = "scop40/remote.test.fa"
	dnaTrain    = "dna/ctcf.train.fa"
	dnaTest     = "dna/ctcf.test.fa"
	arrowHeads  = "series/ArrowHead_TEST.ts"
	bothStrands = "gapped(l=10,k=6,rc=true)"
)

// row is one piece of work, done by mercer and by a peer.
type row struct {
	name, peerName        string
	prepare, mercer, peer side
	judge                 judge
}

// side does some work, saves its result, and returns the seconds that count.
type side func(t trial) (float64, error)

func rows() []row {
	exact, subsequence := within(0, 1), gram(proteins, "subsequence(k=5,lambda=0.5)", true, 200)
	return []row{
		{"spectrum", "SciPy", nil, gram(proteins, "spectrum(k=3)", true, 0), python("spectrum", proteins), exact},
		{"mismatch", "SciPy", nil, gram(proteins, "mismatch(k=5,m=1)", true, 0), python("mismatch", proteins), exact},
		{"spectrum-r", "KeBABS", nil, gram(proteins, "spectrum(k=3)", true, 0), python("kebabs_spectrum", proteins), exact},
		{"mismatch-r", "KeBABS", nil, gram(dnaTrain, "mismatch(k=8,m=1)", true, 500), python("kebabs_mismatch", dnaTrain), exact},
		{"subsequence", "strkernels", nil, subsequence, python("strkernels", proteins), within(1e-6, 0)},
		{"subsequence-r", "kernlab", nil, subsequence, python("kernlab", proteins), within(1e-6, 0)},
		{"la", "parasail", nil, gram(proteins, "la", true, 0), parasail, atLeast},
		{"gapped", "FastSK", nil, gram(dnaTrain, "gapped(l=10,k=6)", false, 0), python("fastsk", dnaTrain), within(1e-6, 0)},
		{"dna-train", "LS-GKM", nil, trainDNA, gkmTrain, within(0.01, 1)},
		{"dna-predict", "LS-GKM", prepareDNA, predictDNA(dnaTest), gkmPredict(dnaTest), within(0.01, 1)},
		{"gak", "tslearn", nil, gram(arrowHeads, "gak(sigma=10)", true, 0), python("gak", arrowHeads), within(1e-6, 0)},
		{"dtw", "tslearn", nil, gram(arrowHeads, "dtw", true, 0), python("dtw", arrowHeads), within(1e-6, 1e-9)},
		{"svm", "scikit-learn", once("remote.npy", "gram", remoteTrain), trainSVM, python("svm", remoteTrain), within(0.01, 1)},
		{"kpca", "scikit-learn", once("scop153.npy", "gram", proteins), findComponents, python("kpca", proteins), within(1e-6, 1)},
		{"predict", "blastp", prepareProteins, predictProteins(), blastp, moreOften},
		{"predict-fast", "blastp", prepareProteins, predictProteins("--fast"), blastp, moreOften},
		{"predict-fast-mmseqs", "MMseqs2", prepareProteins, predictProteins("--fast"), mmseqs, moreOften},
		{"write-npy", "a plain write", once("scop153.npy", "gram", proteins), write(matrixfile.NPY), plainWrite, exact},
		{"write-tsv", "a plain write", once("scop153.npy", "gram", proteins), write(matrixfile.TSV), plainWrite, exact},
	}
}

// trial is one run of a side, with a directory that outlasts it.
type trial struct {
	ctx         context.Context
	dir, result string
}

func (t trial) path(name string) string { return filepath.Join(t.dir, name) }

func (t trial) writeMatrix(path string, format matrixfile.Format, m *mat.Dense) error {
	r, c := m.Dims()
	return atomicfile.Write(path, func(w io.Writer) error {
		layout := matrixfile.Layout{Format: format, Rows: slices.Repeat([]string{"id"}, r), Columns: slices.Repeat([]string{"id"}, c)}
		writer, err := matrixfile.NewWriter(w, layout, 0)
		if err != nil {
			return err
		}
		return writer.Write(t.ctx, m)
	})
}

func (t trial) save(m *mat.Dense) error { return t.writeMatrix(t.result, matrixfile.NPY, m) }

func (t trial) saveValues(values []float64) error {
	return t.save(mat.NewDense(1, len(values), values))
}

func timed(work func() error) (float64, error) {
	start := time.Now()
	err := work()
	return time.Since(start).Seconds(), err
}

// mercer times the command, from the start of its process to the end.
func (t trial) mercer(args ...string) (out string, seconds float64, err error) {
	seconds, err = timed(func() error {
		out, _, err = self(t.ctx, runtime.GOMAXPROCS(0), append([]string{"mercer"}, args...)...)
		return err
	})
	return out, seconds, err
}

// once makes a file with a command on some data, unless it is there already.
func once(file, command, data string, flags ...string) side {
	return func(t trial) (float64, error) {
		if _, err := os.Stat(t.path(file)); err == nil {
			return 0, nil
		}
		_, _, err := t.mercer(append([]string{command, dataPath(data), "-o", t.path(file)}, flags...)...)
		return 0, err
	}
}

// gram times the matrix of the first items of a file, or all for 0.
func gram(data, expression string, raw bool, first int) side {
	return func(t trial) (float64, error) {
		d, err := load(data)
		if err != nil {
			return 0, err
		}
		if d.Labels = nil; first > 0 {
			d.Sequences = d.Sequences[:first]
		}
		var m *mat.Dense
		seconds, err := timed(func() error {
			space, err := model.NewSpace(t.ctx, d, model.Options{Kernel: expression, Raw: raw})
			if err != nil {
				return err
			}
			if space.IsDistance() {
				space = space.Distances()
			}
			m, err = space.Gram(t.ctx)
			return err
		})
		if err != nil {
			return 0, err
		}
		return seconds, t.save(m)
	}
}

// trainSVM leaves the first 200 items' scores for every class.
func trainSVM(t trial) (float64, error) {
	d, err := load(remoteTrain)
	if err != nil {
		return 0, err
	}
	var classifier *svm.Classifier[string]
	m, seconds, err := t.onMatrix("remote.npy", func(rows kernel.Rows) (err error) {
		classifier, err = svm.Classify(t.ctx, rows, d.Labels, svm.Options{C: 10})
		return err
	})
	if err != nil {
		return 0, err
	}
	var scores []float64
	for i := range 200 {
		scores = append(scores, classifier.Scores(m.RawRowView(i))...)
	}
	return seconds, t.saveValues(scores)
}

func findComponents(t trial) (float64, error) {
	var coordinates *mat.Dense
	_, seconds, err := t.onMatrix("scop153.npy", func(rows kernel.Rows) (err error) {
		_, coordinates, err = kpca.Fit(t.ctx, rows, 10, kernel.Options{})
		return err
	})
	if err != nil {
		return 0, err
	}
	return seconds, t.save(coordinates)
}

func (t trial) onMatrix(name string, learn func(kernel.Rows) error) (*mat.Dense, float64, error) {
	m, err := readMatrix(t.path(name))
	if err != nil {
		return nil, 0, err
	}
	seconds, err := timed(func() error {
		rows, err := kernel.Stored(m)
		if err != nil {
			return err
		}
		return learn(rows)
	})
	return m, seconds, err
}

// write times a matrix on its way to the disk. Its result is the file's size.
func write(format matrixfile.Format) side {
	return func(t trial) (float64, error) {
		m, err := readMatrix(t.path("scop153.npy"))
		if err != nil {
			return 0, err
		}
		return t.timeFile("written", func(path string) error { return t.writeMatrix(path, format, m) })
	}
}

func plainWrite(t trial) (float64, error) {
	data, err := os.ReadFile(t.path("written"))
	if err != nil {
		return 0, err
	}
	return t.timeFile("copied", func(path string) error {
		return atomicfile.Write(path, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	})
}

func (t trial) timeFile(name string, write func(path string) error) (float64, error) {
	if err := os.RemoveAll(t.path(name)); err != nil {
		return 0, err
	}
	seconds, err := timed(func() error { return write(t.path(name)) })
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(t.path(name))
	if err != nil {
		return 0, err
	}
	return seconds, t.saveValues([]float64{float64(info.Size())})
}

package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

//go:embed peers.py
var peersScript string

// python runs one function of peers.py, with $PYTHON or else python3.
func python(function, data string) side {
	return func(t trial) (float64, error) {
		out, err := output(exec.CommandContext(t.ctx, cmp.Or(os.Getenv("PYTHON"), "python3"), "-c", peersScript, function, dataPath(data), t.dir))
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(out[strings.LastIndexByte(out, '\n')+1:], 64)
	}
}

func threads() string { return strconv.Itoa(runtime.GOMAXPROCS(0)) }

func (t trial) command(name string, args ...string) (out string, seconds float64, err error) {
	seconds, err = timed(func() error {
		out, err = output(exec.CommandContext(t.ctx, name, args...))
		return err
	})
	return out, seconds, err
}

func parasail(t trial) (float64, error) {
	d, err := load(proteins)
	if err != nil {
		return 0, err
	}
	// It reads queries from its standard input unless that is silent.
	silent, writer, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer writer.Close()
	cmd := exec.CommandContext(t.ctx, "parasail_aligner", "-x", "-a", "sw_striped_16", "-o", "12", "-e", "1", "-t", threads(), "-f", dataPath(proteins), "-g", t.path("parasail.csv"))
	cmd.Stdin = silent
	seconds, err := timed(func() error { _, err := output(cmd); return err })
	if err != nil {
		return 0, err
	}
	text, err := os.ReadFile(t.path("parasail.csv"))
	if err != nil {
		return 0, err
	}
	scores := mat.NewDense(len(d.Sequences), len(d.Sequences), nil)
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(line, ",")
		i, errI := strconv.Atoi(fields[0])
		j, errJ := strconv.Atoi(fields[1])
		score, err := strconv.ParseFloat(fields[4], 64)
		if err := errors.Join(errI, errJ, err); err != nil {
			return 0, err
		}
		scores.Set(i, j, score)
	}
	return seconds, t.save(scores)
}

// saveColumn saves the numbers in one column of a table.
func (t trial) saveColumn(table string, column int) error {
	var values []float64
	for line := range strings.Lines(table) {
		if v, err := strconv.ParseFloat(strings.Fields(line)[column], 64); err == nil {
			values = append(values, v)
		}
	}
	return t.saveValues(values)
}

// checkSet is a few sequences on which two trained models are compared.
const checkSet = "../reference/dna.fa"

func trainDNA(t trial) (float64, error) {
	_, seconds, err := t.mercer("train", dataPath(dnaTrain), "--label-field", "2", "-k", bothStrands, "-o", t.path("dna.mercer"))
	if err == nil {
		_, err = predictDNA(checkSet)(t)
	}
	return seconds, err
}

func predictDNA(data string) side {
	return func(t trial) (float64, error) {
		out, seconds, err := t.mercer("predict", "-m", t.path("dna.mercer"), dataPath(data))
		if err != nil {
			return 0, err
		}
		return seconds, t.saveColumn(out, 3)
	}
}

func prepareDNA(t trial) (_ float64, err error) {
	if _, missing := os.Stat(t.path("gkm.model.txt")); missing != nil {
		_, err = gkmTrain(t)
	}
	if err != nil && !errors.Is(err, errAbsent) {
		return 0, err
	}
	return trainDNA(t)
}

// gkmThreads rounds up to a number that LS-GKM accepts.
func gkmThreads() string {
	return map[bool]string{true: "1", false: "4"}[runtime.GOMAXPROCS(0) == 1]
}

func gkmTrain(t trial) (float64, error) {
	d, err := load(dnaTrain)
	if err != nil {
		return 0, err
	}
	files := map[string][]byte{}
	for i, s := range d.Sequences {
		files[d.Labels[i]] = fmt.Appendf(files[d.Labels[i]], "%a\n", s)
	}
	for label, text := range files {
		if err := os.WriteFile(t.path(label), text, 0o600); err != nil {
			return 0, err
		}
	}
	_, seconds, err := t.command("gkmtrain", "-t", "0", "-l", "10", "-k", "6", "-d", "4", "-m", "4000", "-T", gkmThreads(), t.path("bound"), t.path("unbound"), t.path("gkm"))
	if err == nil {
		_, err = gkmPredict(checkSet)(t)
	}
	return seconds, err
}

func gkmPredict(data string) side {
	return func(t trial) (float64, error) {
		_, seconds, err := t.command("gkmpredict", "-T", gkmThreads(), dataPath(data), t.path("gkm.model.txt"), t.path("gkm.scores"))
		if err != nil {
			return 0, err
		}
		text, err := os.ReadFile(t.path("gkm.scores"))
		if err != nil {
			return 0, err
		}
		return seconds, t.saveColumn(string(text), 1)
	}
}

var prepareProteins = once("remote.mercer", "train", remoteTrain, "--label-field", "2")

func predictProteins(flags ...string) side {
	return func(t trial) (float64, error) {
		out, seconds, err := t.mercer(append([]string{"predict", "-m", t.path("remote.mercer"), dataPath(remoteTest)}, flags...)...)
		if err != nil {
			return 0, err
		}
		return seconds, t.saveOutcomes(out, func(label string) string { return label })
	}
}

// saveOutcomes marks the test proteins whose first row in a table gives the right class.
func (t trial) saveOutcomes(table string, class func(answer string) string) error {
	d, err := load(remoteTest)
	if err != nil {
		return err
	}
	answers := map[string]string{}
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		answers[fields[0]] = cmp.Or(answers[fields[0]], fields[1])
	}
	right := make([]float64, len(d.Sequences))
	for i, s := range d.Sequences {
		if class(answers[s.Name()]) == d.Labels[i] {
			right[i] = 1
		}
	}
	return t.saveValues(right)
}

// topHits labels each test protein by the training protein that a table names first.
func (t trial) topHits(table string) error {
	d, err := load(remoteTrain)
	if err != nil {
		return err
	}
	classes := map[string]string{}
	for i, s := range d.Sequences {
		classes[s.Name()] = d.Labels[i]
	}
	return t.saveOutcomes(table, func(id string) string { return classes[id] })
}

// blastp is not timed while it builds its database.
func blastp(t trial) (float64, error) {
	if _, _, err := t.command("makeblastdb", "-in", dataPath(remoteTrain), "-dbtype", "prot", "-out", t.path("blast")); err != nil {
		return 0, err
	}
	out, seconds, err := t.command("blastp", "-query", dataPath(remoteTest), "-db", t.path("blast"), "-outfmt", "6 qseqid sseqid", "-num_threads", threads())
	if err != nil {
		return 0, err
	}
	return seconds, t.topHits(out)
}

func mmseqs(t trial) (float64, error) {
	if err := os.RemoveAll(t.path("mmseqs")); err != nil {
		return 0, err
	}
	_, seconds, err := t.command("mmseqs", "easy-search", dataPath(remoteTest), dataPath(remoteTrain), t.path("hits"), t.path("mmseqs"), "-s", "7.5", "-e", "10", "--threads", threads())
	if err != nil {
		return 0, err
	}
	hits, err := os.ReadFile(t.path("hits"))
	if err != nil {
		return 0, err
	}
	return seconds, t.topHits(string(hits))
}

package model_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/io/seqio"
	"github.com/biogo/biogo/io/seqio/fasta"
	"github.com/biogo/biogo/seq"
	"github.com/biogo/biogo/seq/linear"

	"github.com/mercer/mercer/model"
)

// readFASTA takes each protein's label from the rest of its header.
func readFASTA(path string) (data model.Data) {
	f, err := os.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	records := seqio.NewScanner(fasta.NewReader(f, linear.NewSeq("", nil, alphabet.Protein)))
	for records.Next() {
		data.Sequences = append(data.Sequences, records.Seq())
		data.Labels = append(data.Labels, records.Seq().Description())
	}
	return data
}

func Example() {
	ctx := context.Background()
	m, err := model.Train(ctx, readFASTA("../testdata/proteins.train.fa"), model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	predictions, err := m.Predict(ctx, readFASTA("../testdata/proteins.test.fa"), model.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	last := predictions[len(predictions)-1]
	fmt.Println(last.ID, last.Label, last.Confidence > 0.95)
	// Output: HBB_SPECI globin true
}

func ExampleTune() {
	grid := model.Grid{Kernels: []string{"spectrum(k=[3,8])"}, C: []float64{10}}
	tuning, err := model.Tune(context.Background(), readFASTA("../testdata/proteins.train.fa"), grid, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tuning.Model.Info().Kernel, "has the best", tuning.Metric)
	// Output: spectrum(k=3) has the best accuracy
}

func ExampleLoad() {
	m, err := model.Load(context.Background(), "../testdata/models/v1.la.mercer")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Info().Classes)
	// Output: [Pkinase RRM_1 fn3 globin]
}

func ExampleCrossValidate() {
	data := readFASTA("../testdata/proteins.train.fa")
	v, err := model.CrossValidate(context.Background(), data, model.Folds{Count: 3}, model.Options{Learner: model.Ridge})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Predictions[0].Label, data.Labels[0])
	// Output: fn3 fn3
}

func ExamplePCA() {
	m, coordinates, err := model.PCA(context.Background(), readFASTA("../testdata/proteins.train.fa"), 2, model.Options{Landmarks: 50})
	if err != nil {
		log.Fatal(err)
	}
	items, components := coordinates.Dims()
	fmt.Println(items, "points in", components, "dimensions, through", m.Info().Held, "landmarks")
	// Output: 104 points in 2 dimensions, through 50 landmarks
}

func ExampleSpace_Blocks() {
	ctx, opts := context.Background(), model.Options{Runtime: model.Runtime{Memory: 50_000}}
	space, err := model.NewSpace(ctx, readFASTA("../testdata/proteins.train.fa"), opts)
	if err != nil {
		log.Fatal(err)
	}
	for block, err := range space.Blocks(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(block.Dims())
	}
	// Output:
	// 60 104
	// 44 104
}

// A stream is predicted in constant memory, however many batches it has.
func ExampleModel_Stream() {
	ctx := context.Background()
	m, err := model.Load(ctx, "../testdata/models/v1.la.mercer")
	if err != nil {
		log.Fatal(err)
	}
	batches := func(yield func(model.Data, error) bool) {
		for batch := range slices.Chunk(readFASTA("../testdata/proteins.test.fa").Sequences, 20) {
			if !yield(model.Data{Sequences: batch}, nil) {
				return
			}
		}
	}
	for predictions, err := range m.Stream(ctx, batches, model.PredictOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(predictions), "predictions")
	}
	// Output:
	// 20 predictions
	// 6 predictions
}

func ExampleModel_Explain() {
	ctx, data := context.Background(), model.Data{Labels: []string{"pos", "pos", "neg", "neg"}}
	for _, letters := range []string{"CCTATACC", "GGTATAGG", "CCGCGCCC", "GGCGCGGG"} {
		data.Sequences = append(data.Sequences, linear.NewSeq("", []alphabet.Letter(letters), alphabet.DNA))
	}
	m, err := model.Train(ctx, data, model.Options{Kernel: "spectrum(k=4)"})
	if err != nil {
		log.Fatal(err)
	}
	query := model.Data{Sequences: []seq.Sequence{linear.NewSeq("query", []alphabet.Letter("AATATAA"), alphabet.DNA)}}
	explanations, err := m.Explain(ctx, query, model.ExplainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for p, contribution := range explanations[0].Contributions {
		if contribution > 0 {
			fmt.Printf("%c", explanations[0].Residues[p])
		}
	}
	// Output: TATA
}

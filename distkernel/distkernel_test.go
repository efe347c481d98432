package distkernel_test

import (
	"cmp"
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/mercer/mercer/distkernel"
	"github.com/mercer/mercer/internal/testkit"
	"github.com/mercer/mercer/kernel"
	"github.com/mercer/mercer/kpca"
	"github.com/mercer/mercer/svm"
)

type vectorKernel = kernel.Kernel[[]float64]

func euclidean(x, z []float64) float64 { return floats.Distance(x, z, 2) }

func verdict(k vectorKernel, points [][]float64) kernel.Verdict {
	rows, _ := testkit.Rows(k, points)
	return testkit.Value(kernel.Check(context.Background(), rows, kernel.Options{})).Verdict
}

func TestPowersOfDistanceAreCPDAndNotPD(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		points := testkit.Points(rapid.Uint64().Draw(t, "seed"), 25, 3)
		cpd := testkit.Value(distkernel.CPD(distkernel.Euclidean(), rapid.Float64Range(0.05, 2).Draw(t, "beta")))
		cube := kernel.Transform(distkernel.Euclidean(), func(d float64) float64 { return -d * d * d })
		got := []kernel.Verdict{
			verdict(cpd, points), verdict(distkernel.Origin(cpd, []float64{5, 0, 1}), points),
			verdict(testkit.Value(distkernel.MeanOrigin(t.Context(), cpd, points[:9], kernel.Options{})), points),
			verdict(cube, points), verdict(distkernel.Origin(cube, points[0]), points),
		}
		if !slices.Equal(got, []kernel.Verdict{kernel.CPD, kernel.PD, kernel.PD, kernel.Indefinite, kernel.Indefinite}) {
			t.Fatalf("verdicts %v", got)
		}
	})
}

// answers returns an SVM's value and two kernel PCA coordinates for some points.
func answers(k vectorKernel, points [][]float64) *mat.Dense {
	ctx, training, others := context.Background(), points[:30], points[30:]
	labels := make([]int, len(training))
	for i := range labels {
		labels[i] = i % 2
	}
	rows, _ := testkit.Rows(k, training)
	machine := testkit.Value(svm.Classify(ctx, rows, labels, svm.Options{C: 10, Tolerance: 1e-9})).Machines[0]
	pca, _, err := kpca.Fit(ctx, rows, 2, kernel.Options{})
	if err != nil {
		panic(err)
	}
	cross, all := testkit.Pairwise(others, training, k.Eval), mat.NewDense(len(others), 3, nil)
	for i := range others {
		all.SetRow(i, append(pca.Project(cross.RawRowView(i)), machine.Value(cross.RawRowView(i))))
	}
	return all
}

func TestLearnersIgnoreTheOriginAndTranslation(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		points := testkit.Points(rapid.Uint64().Draw(t, "seed"), 35, 3)
		elsewhere := rapid.SliceOfN(rapid.Float64Range(-20, 20), 3, 3).Draw(t, "elsewhere")
		cpd := testkit.Value(distkernel.CPD(distkernel.Euclidean(), rapid.Float64Range(0.3, 1.7).Draw(t, "beta")))
		want := answers(cpd, points)
		mean := testkit.Value(distkernel.MeanOrigin(t.Context(), cpd, points[:30], kernel.Options{}))
		for _, pd := range []vectorKernel{distkernel.Origin(cpd, elsewhere), mean} {
			// The pd form is half of the cpd kernel, up to terms that drop out.
			testkit.Absolute(t, answers(testkit.Value(kernel.Scale(pd, 2)), points), want, 1e-6)
		}
		for _, p := range points {
			floats.Add(p, elsewhere)
		}
		testkit.Absolute(t, answers(cpd, points), want, 1e-6)
	})
}

func TestDistancesAndKernelsRoundTrip(t *testing.T) {
	rows, columns := testkit.Points(1, 4, 20), testkit.Points(2, 9, 20)
	square := testkit.Value(distkernel.CPD(distkernel.Euclidean(), 2))
	testkit.Agree(t, distkernel.Origin(square, make([]float64, 20)), rows, columns, testkit.Pairwise(rows, columns, floats.Dot), 1e-10)
	testkit.Agree(t, distkernel.Induced(kernel.Linear()), rows, columns, testkit.Pairwise(rows, columns, euclidean), 1e-12)
	testkit.Agree(t, testkit.Value(distkernel.Gaussian(distkernel.Euclidean(), 4)), rows, columns,
		testkit.Pairwise(rows, columns, testkit.Value(kernel.Gaussian(4)).Eval), 1e-12)
	if got := testkit.Value(distkernel.MedianDistance(t.Context(), distkernel.Euclidean(), [][]float64{{0}, {0}, {1}, {5}}, kernel.Options{})); got != 4 {
		t.Errorf("median distance %v, want 4", got)
	}
	testkit.Refusals(t, map[string]error{
		"beta must":  testkit.Err(distkernel.CPD(distkernel.Euclidean(), 2.5)),
		"sigma must": testkit.Err(distkernel.Gaussian(distkernel.Euclidean(), 0)),
		"no spread":  testkit.Err(distkernel.MedianDistance(t.Context(), distkernel.Euclidean(), [][]float64{{1}, {1}}, kernel.Options{})),
	})
}

func TestNearestSortsByDistance(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		points, count := testkit.Points(rapid.Uint64().Draw(t, "seed"), 10, 2), rapid.IntRange(1, 12).Draw(t, "count")
		rows, gram := testkit.Rows(kernel.Linear(), points)
		want := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
		slices.SortFunc(want, func(i, j int) int {
			return cmp.Compare(euclidean(points[0], points[i]), euclidean(points[0], points[j]))
		})
		if got := distkernel.Nearest(gram.RawRowView(0), rows.Diagonal(), count); !slices.Equal(got, want[:min(10, count)]) {
			t.Fatalf("got %v, want the first %d of %v", got, count, want)
		}
	})
	if winner, share := distkernel.Vote([]int{4, 3, 2, 1, 0}, []string{"a", "b", "a", "b", "c"}); winner != "b" || share != 0.4 {
		t.Errorf("%s won with %v", winner, share)
	}
}

func TestKMeansEndsWithEachItemAtItsNearestMean(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		points, count := testkit.Points(rapid.Uint64().Draw(t, "seed"), 30, 2), rapid.IntRange(1, 30).Draw(t, "clusters")
		rows, _ := testkit.Rows(kernel.Linear(), points)
		got := testkit.Value(distkernel.KMeans(t.Context(), rows, count, distkernel.KMeansOptions{Restarts: 2}))
		means, sizes := mat.NewDense(count, 2, nil), make([]float64, count)
		for _, c := range got.Cluster {
			sizes[c]++
		}
		for i, c := range got.Cluster {
			floats.AddScaled(means.RawRowView(c), 1/sizes[c], points[i])
		}
		for i, p := range points {
			nearest := math.Inf(1)
			for c := range count {
				nearest = min(nearest, euclidean(p, means.RawRowView(c)))
			}
			testkit.Absolute(t, testkit.Vector(got.Distance[i]), testkit.Vector(nearest), 1e-6)
		}
		if slices.Contains(sizes, 0) || !got.Converged {
			t.Fatalf("sizes %v, converged %v", sizes, got.Converged)
		}
	})
}

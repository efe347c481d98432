package distkernel

// Lloyd's algorithm on kernel values, from k-means++ seeds (Arthur and
// Vassilvitskii 2007). Each item's sum of values against each cluster is kept
// up to date, so a round reads only the rows of the items that moved.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mercer/mercer/internal/linalg"
	"github.com/mercer/mercer/internal/parallel"
	"github.com/mercer/mercer/internal/simd"
	"github.com/mercer/mercer/kernel"
)

const maxRounds = 300

// KMeansOptions control [KMeans]. The zero value is usable.
type KMeansOptions struct {
	// Restarts is the number of random starts to take the best of; 0 means 10.
	Restarts int
	Seed     uint64
	// Threads is the most starts to run at once; 0 means GOMAXPROCS.
	Threads int
}

// Clustering is a partition of items.
type Clustering struct {
	// Cluster has each item's cluster. They are numbered from 0 in order of their
	// first items, and none is empty.
	Cluster []int
	// Distance has each item's distance from the mean of its cluster.
	Distance []float64
	// Inertia is the sum of the squared distances.
	Inertia float64
	// Converged is false if items still moved after 300 rounds, as an indefinite
	// kernel can make them.
	Converged bool
}

// KMeans partitions items into clusters around means in feature space.
func KMeans(ctx context.Context, gram kernel.Rows, clusters int, opts KMeansOptions) (Clustering, error) {
	if n := len(gram.Diagonal()); clusters < 1 || clusters > n {
		return Clustering{}, fmt.Errorf("cannot make %d clusters of %d items", clusters, n)
	}
	tries := make([]Clustering, max(1, cmp.Or(opts.Restarts, 10)))
	err := parallel.For(ctx, opts.Threads, len(tries), func(try int) (err error) {
		tries[try], err = lloyd(ctx, gram, clusters, rand.New(rand.NewPCG(opts.Seed, uint64(try))))
		return err
	})
	if err != nil {
		return Clustering{}, err
	}
	best := slices.MinFunc(tries, func(a, b Clustering) int { return cmp.Compare(a.Inertia, b.Inertia) })
	numbers := map[int]int{}
	for i, c := range best.Cluster {
		if _, seen := numbers[c]; !seen {
			numbers[c] = len(numbers)
		}
		best.Cluster[i] = numbers[c]
	}
	return best, nil
}

type partition struct {
	gram    kernel.Rows
	cluster []int // -1 before an item's first move
	sizes   []float64
	sums    [][]float64 // by cluster and item
}

func (p *partition) move(ctx context.Context, i, to int) error {
	row, err := p.gram.Row(ctx, i)
	if err != nil {
		return err
	}
	if from := p.cluster[i]; from >= 0 {
		simd.Axpy(p.sums[from], -1, row)
		p.sizes[from]--
	}
	simd.Axpy(p.sums[to], 1, row)
	p.sizes[to]++
	p.cluster[i] = to
	return ctx.Err()
}

// squaredDistances returns the function from an item and a cluster to the
// squared distance between the item and the cluster's mean.
func (p *partition) squaredDistances() func(i, c int) float64 {
	within, diagonal := make([]float64, len(p.sizes)), p.gram.Diagonal()
	for i, c := range p.cluster {
		if c >= 0 {
			within[c] += p.sums[c][i] / (p.sizes[c] * p.sizes[c])
		}
	}
	return func(i, c int) float64 { return diagonal[i] - 2*p.sums[c][i]/p.sizes[c] + within[c] }
}

// seed gives each cluster one item, drawn by its squared distance from the seeds so far.
func (p *partition) seed(ctx context.Context, random *rand.Rand) error {
	nearest := slices.Repeat([]float64{math.Inf(1)}, len(p.cluster))
	for c := range p.sizes {
		pick, soonest := -1, math.Inf(1)
		for i, d := range nearest {
			// The first of exponential clocks to ring is drawn in proportion to its rate.
			if t := random.ExpFloat64() / min(max(d, 1e-300), 1e300); p.cluster[i] < 0 && (pick < 0 || t < soonest) {
				pick, soonest = i, t
			}
		}
		if err := p.move(ctx, pick, c); err != nil {
			return err
		}
		distance := p.squaredDistances()
		for i := range nearest {
			nearest[i] = min(nearest[i], distance(i, c))
		}
	}
	return nil
}

func lloyd(ctx context.Context, gram kernel.Rows, clusters int, random *rand.Rand) (Clustering, error) {
	n := len(gram.Diagonal())
	p := partition{gram, slices.Repeat([]int{-1}, n), make([]float64, clusters), linalg.NewRows(clusters, n)}
	if err := p.seed(ctx, random); err != nil {
		return Clustering{}, err
	}
	result := Clustering{Cluster: p.cluster, Distance: make([]float64, n)}
	wanted := make([]int, n)
	for round := 0; round < maxRounds && !result.Converged; round++ {
		distance := p.squaredDistances()
		for i := range wanted {
			wanted[i] = max(0, p.cluster[i])
			best := distance(i, wanted[i])
			for c := range clusters {
				if d := distance(i, c); d < best-1e-12*math.Abs(best) {
					wanted[i], best = c, d
				}
			}
		}
		result.Converged = true
		for i, to := range wanted {
			if from := p.cluster[i]; from == to || (from >= 0 && p.sizes[from] == 1) {
				continue
			}
			result.Converged = false
			if err := p.move(ctx, i, to); err != nil {
				return Clustering{}, err
			}
		}
	}
	distance := p.squaredDistances()
	for i, c := range p.cluster {
		result.Distance[i] = math.Sqrt(max(0, distance(i, c)))
		result.Inertia += distance(i, c)
	}
	return result, nil
}

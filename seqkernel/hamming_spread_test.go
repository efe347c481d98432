package seqkernel

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/biogo/biogo/alphabet"

	"github.com/mercer/mercer/internal/footprint"
	"github.com/mercer/mercer/internal/testkit"
)

func TestOnlyLongRowsAreSpread(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	long := func() string { return randomString(r, strings.Repeat("AACGT", 9)+"N", 900) }
	rows, columns := []string{"ACGTACGTA", long(), long(), "", "TTTTTTTTTTT", long()}, []string{long(), "ACGTAC", long(), ""}
	k := testkit.Value(Gapped(alphabet.DNA, 7, 5, true))
	h, shape := k.(coded).method.(*hamming), footprint.Of(k.(coded).encodeAll(sequences(columns...)))
	_, cycles := h.choose(shape, 0)
	if h.spreads(h.rowLength(9), shape.Total, cycles) || !h.spreads(h.rowLength(900), shape.Total, cycles) {
		t.Fatal("the example does not mix the routes")
	}
	agree(t, k, rows, columns, testkit.Pairwise(rows, columns, naiveGapped(7, 5, true)), 0)
}

func TestSpreadingAtTheEdgeOfItsIntegers(t *testing.T) {
	// Every 11-mer but the 3^11 that differ everywhere is within 10 of a window.
	weight := float64(power(4, 11) - power(3, 11))
	k := testkit.Value(Mismatch(alphabet.DNA, 11, 10))
	h := k.(coded).method.(*hamming)
	h.route = bySpreading
	const most, others = 1_094_000, 5_000_000
	if !h.spreads(most+10, others, 0) || h.spreads(most+1000, others, 0) || most*weight*others < 0x1p64 {
		t.Fatal("the example is not at the edge")
	}
	x := sequences(strings.Repeat("A", most+10), strings.Repeat("A", others+10))
	testkit.Relative(t, testkit.Vector(k.Eval(x[0], x[1])), testkit.Vector(most*weight*others), 1e-15)
}

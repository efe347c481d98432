package model

import (
	"github.com/mercer/mercer/internal/expr"
	"github.com/mercer/mercer/kernel"
)

// catalog is the one table of kernels. Parsing, validation and help all read it.
func catalog() []entry {
	return []entry{
		localAlignmentEntry(), spectrumEntry(), mismatchEntry(), gappedEntry(), gappyPairEntry(),
		weightedDegreeEntry(), subsequenceEntry(), editEntry(),
		rocketEntry(), gakEntry(), signatureEntry(), dtwEntry(), msmEntry(),
		linearEntry(), polyEntry(), euclideanEntry(),
		gaussianEntry(), cpdEntry(), originEntry(), expEntry(), precomputedEntry(),
	}
}

type itemKernel = kernel.Kernel[*item]

// entry is one name that an expression can call.
type entry struct {
	expr.Function
	summary string
	// takes is empty for a function that wraps another.
	takes Kind
	// A distance is not a kernel. A normalized kernel is made a cosine unless
	// Raw is set. An indefinite one is not known to be cpd.
	distance, normalized, indefinite bool
	// countsWords says that a weight table may stand in for the kernel.
	countsWords bool
	// maxLength is the longest item, if there is a limit, and sameLength says
	// that all items need one length.
	maxLength  int
	sameLength bool
	// cost is for series of so many channels. A sequence kernel knows its own.
	cost  func(n *expr.Node, channels int) costFunc
	build func(b *builder, n *expr.Node) (itemKernel, error)
}

func function(name string, parameters ...expr.Parameter) expr.Function {
	return expr.Function{Name: name, Parameters: parameters}
}

func wrapper(name, defaultOperand string, parameters ...expr.Parameter) expr.Function {
	return expr.Function{Name: name, Wraps: true, DefaultOperand: defaultOperand, Parameters: parameters}
}

func parameter(name string, t expr.Type, byDefault string) expr.Parameter {
	return expr.Parameter{Name: name, Type: t, Default: byDefault}
}

// KernelInfo describes a name that kernel expressions can use.
type KernelInfo struct {
	Name string
	// Usage shows the parameters with their defaults.
	Usage   string
	Summary string
	// Takes is the kind of item, or empty if the function wraps another.
	Takes Kind
	// Distance is true of a distance, which cpd and gaussian make kernels of.
	Distance bool
}

// Kernels lists every kernel, distance and wrapper.
func Kernels() []KernelInfo {
	var all []KernelInfo
	for _, e := range catalog() {
		all = append(all, KernelInfo{e.Name, e.Usage(), e.summary, e.takes, e.distance})
	}
	return all
}

func parse(expression string) (*expr.Node, error) {
	var functions []*expr.Function
	for _, e := range catalog() {
		functions = append(functions, &e.Function)
	}
	return expr.Parse(expression, functions)
}

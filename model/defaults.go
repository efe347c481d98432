package model

func defaultKernel(f form) string {
	switch {
	case f.Kind == Precomputed:
		return "precomputed"
	case f.Kind == Vectors:
		return "gaussian"
	case f.Kind == Series:
		return "rocket"
	case f.Alphabet == Protein:
		return "la"
	case f.Alphabet == Text:
		return "spectrum(k=4)"
	}
	return "gapped(rc=true)"
}

// otherKernels are what tuning tries beside the default.
func otherKernels(f form) []string {
	switch {
	case f.Kind == Precomputed:
		return nil
	case f.Kind == Vectors:
		return []string{"linear", "cpd(beta=[0.5,1])", "gaussian^[4,16]"}
	case f.Kind == Series:
		return []string{"gak", "gaussian([dtw,msm])^[1,4]", "signature"}
	case f.Alphabet == Protein:
		return []string{"la(beta=0.5,open=11,extend=1)", "mismatch(k=5,m=1)", "spectrum(k=[2,3])", "gappypair(k=1,gap=8)"}
	case f.Alphabet == Text:
		return []string{"spectrum(k=[2,3,5,6])"}
	}
	return []string{"gapped(l=[8,10],k=6,rc=true)", "gapped(l=14,k=7,rc=true)", "gapped(rc=false)", "spectrum(k=[4,6])"}
}

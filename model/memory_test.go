package model

import (
	"testing"

	"github.com/mercer/mercer/internal/footprint"
)

// A kernel compares its own estimate with what it is granted, so that must not be rounded down.
func TestAnIndexIsGrantedWholeOrNotAtAll(t *testing.T) {
	const bytes = 50e6 + 0.5
	granted := func(memory int64) float64 {
		return float64(ledger{Runtime{Memory: memory}, footprint.Cost{Optional: bytes}}.leaving(0).stage("").Memory)
	}
	if ample, tight := granted(1<<30), granted(60e6); ample < bytes || tight != 1 {
		t.Errorf("granted %v with room and %v without", ample, tight)
	}
}

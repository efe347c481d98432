package parallel

import "sync"

// Meter adds up work finished by many goroutines and reports the running
// total, one call at a time.
type Meter struct {
	mu          sync.Mutex
	done, total int64
	report      func(done, total int64)
}

// NewMeter returns a meter that calls report, which may be nil.
func NewMeter(total int64, report func(done, total int64)) *Meter {
	return &Meter{total: total, report: report}
}

// Add records n more units of finished work.
func (m *Meter) Add(n int64) {
	if m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done += n
	m.report(m.done, m.total)
}

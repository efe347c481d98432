package model

import (
	"maps"
	"slices"
	"sync"

	"github.com/mercer/mercer/internal/calibrate"
)

// Model is a trained classifier, regression, novelty detector or kernel PCA. It
// is safe for concurrent use.
type Model struct {
	contents contents
	kernel   *compiled
	// version is that of the file it came from, if any.
	version int

	mu     sync.Mutex
	scorer *scorer
}

// contents is the body of a model file, so its field names are part of the format.
type contents struct {
	Task    Task
	Learner Learner `cbor:",omitempty"`
	Form    form
	Recipe  recipe
	// Items are the training items that the head reads.
	Items   []*item
	Head    head
	Classes []string `cbor:",omitempty"`
	Curve   calibrate.Curve
	Witness witness
	// Columns are the ids of all training items, if their matrix was given.
	Columns []string `cbor:",omitempty"`

	// The rest only describe the model.
	Trained   int
	Converged bool
	Repair    Repair             `cbor:",omitempty"`
	Settings  map[string]float64 `cbor:",omitempty"`
	Explained []float64          `cbor:",omitempty"`
	Notes     map[string]string  `cbor:",omitempty"`
}

// Info describes a model.
type Info struct {
	// Format is the version of the model's file.
	Format  int
	Task    Task
	Learner Learner
	// Kernel is the expression, with every parameter as it was given or chosen.
	Kernel          string
	Raw, ZNormalize bool
	Repair          Repair
	Kind            Kind
	Alphabet        Alphabet
	Channels        int
	// Settings holds the learner's C, epsilon, nu, penalty or neighbors, and landmarks.
	Settings map[string]float64
	// Classes are in the order of [Prediction.Scores]. Of two, the second is positive.
	Classes []string
	// Items counts the training items, and Held those that the model keeps.
	Items, Held int
	// Converged is false if a solver ended at its iteration cap.
	Converged bool
	// Explained is each principal component's share of the variance.
	Explained []float64
	// Columns are the ids that a precomputed row's values belong to, in order. A model
	// takes such rows if it has any.
	Columns []string
	Notes   map[string]string
}

// Info describes the model.
func (m *Model) Info() Info {
	c := m.contents
	info := Info{
		Format: m.version, Task: c.Task, Learner: c.Learner,
		Kernel: c.Recipe.Expression, Raw: c.Recipe.Raw, ZNormalize: c.Form.ZNormalize, Repair: c.Repair,
		Kind: c.Form.Kind, Alphabet: c.Form.Alphabet, Channels: c.Form.Channels,
		Settings: maps.Clone(c.Settings), Classes: slices.Clone(c.Classes),
		Items: c.Trained, Held: len(c.Items), Converged: c.Converged,
		Explained: slices.Clone(c.Explained), Columns: slices.Clone(c.Columns), Notes: maps.Clone(c.Notes),
	}
	if info.Format == 0 {
		info.Format = formatVersion
	}
	return info
}

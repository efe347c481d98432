package cli

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/mercer/mercer/model"
)

// preflight refuses wrong options and outputs before the data are read, which may take long.
func (j *job) preflight(ctx context.Context, inputs []string, outputs ...string) error {
	// The library checks its options first, and only then misses the items.
	_, err := model.NewSpace(ctx, model.Data{}, j.opts)
	if _, wrong := errors.AsType[*model.OptionError](err); wrong {
		return err
	}
	return j.checkOutputs(append(inputs, matrixFiles(j.opts.Kernel)...), outputs...)
}

// matrixArgument finds the matrix of la, by its name or its place.
var matrixArgument = regexp.MustCompile(`(?i)(?:\bmatrix\s*=|\bla\s*\((?:[^,()]*,){3}(?:\s*matrix\s*=)?)\s*(?:"([^"]*)"|'([^']*)'|([^,()]+))`)

// matrixFiles returns the files that a kernel expression may read.
func matrixFiles(expression string) (paths []string) {
	for _, match := range matrixArgument.FindAllStringSubmatch(expression, -1) {
		paths = append(paths, match[1]+match[2]+strings.TrimSpace(match[3]))
	}
	return paths
}

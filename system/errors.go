package system

import (
	"errors"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Errors of a system's calls, for use with errors.Is.
var (
	// ErrCache means that a type cannot be a cache.
	ErrCache = errors.New("bad cache")
	// ErrOption means that an option's argument is out of range, or does not suit the event.
	ErrOption = errors.New("bad option")
	// ErrRendering means that a Render handler tried to change the simulation.
	ErrRendering = ecs.ErrRendering
	// ErrParallel means that a function passed to [Cache.Parallel] used more than it may.
	ErrParallel = dispatch.ErrParallel
)

var errNoScene = errors.New("an installed system has no scene")

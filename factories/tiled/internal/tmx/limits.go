package tmx

import (
	"errors"
	"fmt"
	"math"
)

// An error from [Read] may wrap one of these.
var (
	ErrLimit       = errors.New("past a limit")
	ErrUnsupported = errors.New("not supported")
)

// The limits on a map, together with the files that it refers to.
const (
	MaxBytes      = 256 << 20
	MaxElements   = 4_000_000  // in one file: XML tags, or JSON values other than cells
	MaxItems      = 10_000_000 // objects, points, properties and tiles, counted each time that they are inherited or copied
	MaxDepth      = 64         // of groups, of properties, and of files that refer to files
	MaxSide       = 1 << 16    // of a map, a layer or a chunk in cells, and of a tile in pixels
	MaxCells      = 1 << 26    // in all layers, empty ones included
	MaxChunks     = 1 << 17    // render.Tilemap chunks, of 32 by 32 cells, that the layers touch
	MaxTile       = 1<<20 - 1  // the highest GID
	MaxCoordinate = 1 << 28    // in pixels or cells
)

// Budget counts the items used so far, against [MaxItems]. Templates and prefabs are copied
// for each object that uses them, so without it a small file could take unbounded memory.
type Budget int

// Spend counts more items, and returns an [ErrLimit] once the total passes MaxItems.
func (b *Budget) Spend(items int) error {
	if *b += Budget(min(items, MaxItems+1)); *b > MaxItems { // the min keeps the sum from overflowing
		return fmt.Errorf("%w: there are more than %d objects, points, properties and tiles", ErrLimit, MaxItems)
	}
	return nil
}

func checkDepth(what string, depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("%w: %s are nested more than %d deep", ErrLimit, what, MaxDepth)
	}
	return nil
}

// checkSize refuses a width or a height that is below least or above MaxSide.
func checkSize(what string, least, width, height int) error {
	switch {
	case min(width, height) < least:
		return fmt.Errorf("%s is %d by %d, and must be at least %d by %[4]d", what, width, height, least)
	case max(width, height) > MaxSide:
		return fmt.Errorf("%w: %s is %d by %d, and a side may be %d", ErrLimit, what, width, height, MaxSide)
	}
	return nil
}

// checkRange refuses a number beyond MaxCoordinate. The comparison is negated so that it refuses NaN too.
func checkRange[N int | float32](what string, values ...N) error {
	for _, v := range values {
		if !(math.Abs(float64(v)) <= MaxCoordinate) {
			return fmt.Errorf("%w: %s has the number %v, which must be within %d of 0", ErrLimit, what, v, MaxCoordinate)
		}
	}
	return nil
}

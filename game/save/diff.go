package save

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/binary"
)

// MaxDifferences is the number of differences at which a comparison stops.
const MaxDifferences = 100

// Difference is one place where two states differ.
type Difference struct {
	Of     string    // such as `entity "ship" (3v1)`, `scene "desert"` or "resource"
	Entity entity.ID // zero unless the difference is in an entity
	Type   string    // the component, resource, scene state or event, as in "motion.Velocity"; or empty
	Field  string    // such as "Linear[0]"; with no Type, a property such as "parent"
	A, B   string    // the two values, or "absent"
}

func (d Difference) String() string {
	where := d.Type + "." + d.Field
	if d.Type == "" || d.Field == "" || d.Field[0] == '[' {
		where = d.Type + d.Field
	}
	return fmt.Sprintf("%s: %s is %s, against %s", d.Of, cmp.Or(where, "it"), d.A, d.B)
}

// Divergence is the error that says when two runs first differed.
type Divergence struct {
	Tick uint64
	// Differences lists what differs. Side A is the recording in a [Replay], and the first game in [Diverge].
	// A replay can list entities and fields only if the recording is [Detailed].
	Differences []Difference
}

func (d *Divergence) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "the runs diverge at tick %d", d.Tick)
	if len(d.Differences) == 0 {
		b.WriteString("; to see where, record with save.Detailed, or save each run at that tick for save.DiffSaves")
	}
	for _, difference := range d.Differences {
		b.WriteString("\n\t" + difference.String())
	}
	return b.String()
}

// Diff lists where two games differ: entities first, by ID. Neither game may be in the middle of a tick.
func Diff(a, b *game.Game) ([]Difference, error) { return diff(a, b, stateOf) }

// DiffSaves is [Diff] for two saves, as from two machines. It needs neither a game nor the Go types of the saved values.
func DiffSaves(a, b io.Reader) ([]Difference, error) {
	return diff(a, b, func(r io.Reader) (savedState, error) { return readSave(r, &binary.TypeChanges{}) })
}

// diff compares the states that load returns for a and for b.
func diff[T any](a, b T, load func(T) (savedState, error)) ([]Difference, error) {
	left, leftErr := load(a)
	right, rightErr := load(b)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return nil, err
	}
	return compare(left, right)
}

// Diverge steps two games side by side for at most the given number of ticks. It returns a
// [*Divergence] as soon as their hashes differ, or the error of either game's Step, and otherwise nil.
func Diverge(a, b *game.Game, ticks int) error {
	if a == nil || b == nil || a == b || ticks < 0 {
		return fmt.Errorf("%w: Diverge needs two games, and ticks that are not negative", game.ErrArgument)
	}
	for ; a.Hash() == b.Hash(); ticks-- {
		if ticks == 0 {
			return nil
		}
		if err := cmp.Or(a.Step(1), b.Step(1)); err != nil {
			return err
		}
	}
	differences, err := Diff(a, b)
	if err != nil {
		return fmt.Errorf("%w: %w", &Divergence{Tick: a.Engine().Tick()}, err)
	}
	return &Divergence{a.Engine().Tick(), differences}
}

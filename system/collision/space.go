package collision

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// ErrNoSystem means that a scene without the collision system was queried.
var ErrNoSystem = errors.New("the scene has no collision system")

// Space answers questions about one scene's colliders.
//
// A query sees each collider where its GlobalTransform puts it: where it was
// when the tick began, until the Propagate phase. During a tick,
// the first query of a handler fixes what the rest of them see, except that a
// removed entity is never found. A bad argument fails the game.
// Queries allocate nothing, and must not be made inside Cache.Parallel.
type Space struct {
	caller *system.Context // the first system to ask for the space; a bad query fails the game in its name

	// These are nil until the collision system is set up.
	sync      *colliderSync
	colliders *colliderSet
	contacts  *contacts
	index3d   *index3d

	watchers []func(Cast)
	probe    narrowphase.Probe // scratch: the shape of a query
	points   []mgl32.Vec2      // scratch for Parts
}

// SpaceOf returns the space of a system's scene, which is good for as long as
// the scene. The collision system may be added later, but before the first query.
func SpaceOf(c *system.Context) *Space {
	s := system.Transient[Space](c)
	if s.caller == nil {
		s.caller = c
	}
	return s
}

// beginQuery brings the colliders up to date, once in each handler. It fails the game
// and reports false if one of the query's numbers is out of range, or if the scene has no collision system.
func (s *Space) beginQuery(name string, numbers ...float32) bool {
	if !inRange(numbers...) {
		s.caller.Fail(fmt.Errorf("%s: %w: %v must be finite and within %g", name, ErrRange, slices.Clone(numbers), MaxCoordinate))
		return false
	}
	if s.sync == nil {
		s.caller.Fail(ErrNoSystem)
		return false
	}
	if handler := intrinsic.HandlerSerial(s.sync.c); handler == 0 || handler != s.sync.refreshedIn {
		s.sync.refresh()
	}
	return true
}

// beginShapeQuery is beginQuery for a shape and its transform. It also reports false, without failing, if that has a scale of 0.
func (s *Space) beginShapeQuery(name string, shape *Shape, t transform.Transform2d) (narrowphase.Pose, bool) {
	if err := shape.Validate(); err != nil {
		s.caller.Fail(fmt.Errorf("%s: %w", name, err))
		return narrowphase.Pose{}, false
	}
	matrix := matrixOfLocal(t)
	pose := narrowphase.PoseOf(&matrix)
	return pose, s.beginQuery(name, matrix[:]...) && pose.Determinant() != 0
}

// search is [colliderSet.search] through a query's filter.
func (s *Space) search(sweep spatial.Sweep, limit float64, f Filter, visit partVisitor) {
	accept := func(c *broadphase.Collider) bool { return f.accepts(c.ID, Layers(c.Layer), c.Sensor) }
	s.colliders.search(sweep, limit, accept, func(part convexPart) float64 {
		if !f.Solid || !part.oneWay {
			limit = visit(part)
		}
		return limit
	})
}

// searchArea is search for a box that does not move. It visits each part once.
func (s *Space) searchArea(area spatial.Rect64, f Filter, visit func(convexPart)) {
	s.search(spatial.Sweep{Box: area}, 0, f, func(part convexPart) float64 {
		visit(part)
		return 0
	})
}

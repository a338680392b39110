package collision

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// ErrNoSystem means that a scene without the collision system was queried.
var ErrNoSystem = errors.New("the scene has no collision system")

// Poses and shapes have a cache each, so that a move does not have the shape compared.
type (
	colliders struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []Collider
		_      []renderdata.Tilemap `cache:"without"`
	}
	shapes struct {
		ID       []entity.ID
		Collider []Collider           `cache:"read"`
		_        []renderdata.Tilemap `cache:"without"`
	}
	tilemaps struct {
		ID     []entity.ID
		Global []transform.GlobalTransform `cache:"read"`
		_      []renderdata.Tilemap
	}
	tiles struct {
		ID       []entity.ID
		Tilemap  []renderdata.Tilemap `cache:"read"`
		Collider []Collider           `cache:"read,optional"`
	}
)

// Space answers questions about one scene's colliders.
//
// A query sees each collider where its GlobalTransform puts it: where it was
// when the tick began, until the Propagate phase. During a tick,
// the first query of a handler fixes what the rest of them see, except that a
// removed entity is never found. A bad argument fails the game.
// Queries allocate nothing, and must not be made inside Cache.Parallel.
type Space struct {
	asker *system.Context // the first to ask for the space
	c     *system.Context // the collision system's; nil without one
	index

	colliders *system.Cache[colliders]
	shapes    *system.Cache[shapes]
	tilemaps  *system.Cache[tilemaps]
	tiles     *system.Cache[tiles]
	solids3d  *system.Cache[colliders3d]
	index3d   index3d
	tilemap   entity.Access[renderdata.Tilemap]
	turn      uint64      // of the last refresh
	unplaced  []entity.ID // members whose GlobalTransform has never been computed

	follower follower
	tester   pairTester
	contacts contactFinder
	travel   travel
	history  poseHistory
	sweeper  sweeper
	isBody   func(entity.ID) bool
	watchers []func(Cast)
	// Scratch memory.
	hulls
	points []mgl32.Vec2
}

// SpaceOf returns the space of a system's scene, which is good for as long as
// the scene. The collision system may be added later, but before the first query.
func SpaceOf(c *system.Context) *Space {
	s := system.Transient[Space](c)
	if s.asker == nil {
		s.asker = c
	}
	return s
}

func (s *Space) attach(c *system.Context) {
	s.c, s.tilemap = c, entity.Of[renderdata.Tilemap](c.World())
	s.colliders, s.shapes = system.NewCache[colliders](c), system.NewCache[shapes](c)
	s.tilemaps, s.tiles = system.NewCache[tilemaps](c), system.NewCache[tiles](c)
	s.solids3d = system.NewCache[colliders3d](c)
	s.index3d = index3d{cache: system.NewCache[colliders3d](c)}
	s.index3d.cache.OnLeave(s.index3d.evict)
	s.follower.do, s.tester.do = s.doErrand, s.testPairs
	s.contacts.state = system.State[contacts](c)
	s.travel.attach(s)
	s.history.attach(s)
	s.sweeper = sweeper{space: s}
	leave := func(id entity.ID) {
		s.history.forget(id)
		s.evict(id)
	}
	s.colliders.OnLeave(leave)
	s.tilemaps.OnLeave(leave)
	s.index, s.unplaced, s.turn, s.contacts.known = index{}, nil, 0, false
}

// restored drops the members that a restore has taken away, or that a failure may
// have left half made. The caches then yield everything, which mends the rest.
func (s *Space) restored() {
	for slot := range s.members {
		m := &s.members[slot]
		if m.id != 0 && (m.absent || m.tiled || !s.colliders.Has(m.id)) {
			s.evict(m.id)
		}
	}
	s.contacts.known = false
	s.endTick()
	s.history.restored()
	s.index3d.reset()
}

// endTick drops what is known about the moves of one tick.
func (s *Space) endTick() {
	s.travel.forget()
	s.contacts.impacts, s.sweeper.requested = s.contacts.impacts[:0], s.sweeper.requested[:0]
}

func (s *Space) holds(id entity.ID) bool { return s.colliders.Has(id) || s.tilemaps.Has(id) }

// ready brings the index up to date for a query, and reports whether there is one.
func (s *Space) ready() bool {
	if s.c == nil {
		s.asker.Fail(ErrNoSystem)
		return false
	}
	if turn := intrinsic.HandlerSerial(s.c); turn == 0 || turn != s.turn {
		s.refresh()
	}
	return true
}

package save

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
)

// comparison gathers the differences between two states.
type comparison struct {
	a, b  *side
	found []Difference
	err   error
}

func compare(a, b state) ([]Difference, error) {
	var c comparison
	var errs [2]error
	c.a, errs[0] = a.index()
	c.b, errs[1] = b.index()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	c.entities()
	c.singles(Difference{Of: "resource"}, a.World.Resources, b.World.Resources)
	c.scenes()
	c.posted()
	whole := Difference{Of: "the game"}
	c.property(whole, "tick", a.Tick, b.Tick)
	c.property(whole, "tick rate", a.TickRate, b.TickRate)
	c.property(whole, "seed", a.World.Seed, b.World.Seed)
	c.property(whole, "random generator", a.Stage.Random, b.Stage.Random)
	if len(c.found) == 0 { // these differ whenever the entities do
		c.order()
	}
	return c.found, c.err
}

func (c *comparison) full() bool { return len(c.found) == MaxDifferences || c.err != nil }

// add notes a difference, and reports whether there is room for more.
func (c *comparison) add(d Difference, field, a, b string) bool {
	if !c.full() {
		d.Field, d.A, d.B = strings.TrimPrefix(field, "."), a, b
		c.found = append(c.found, d)
	}
	return !c.full()
}

func (c *comparison) property(d Difference, name string, a, b any) {
	if left, right := fmt.Sprintf("%+v", a), fmt.Sprintf("%+v", b); left != right {
		c.add(d, name, left, right)
	}
}

func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// values compares a row of each of the named columns.
func (c *comparison) values(d Difference, names []string, a map[string]*binary.Tree, i int, b map[string]*binary.Tree, j int) {
	for _, name := range names {
		report := func(field, left, right string) bool {
			base, arguments, generic := strings.Cut(name, "[")
			if d.Type = path.Base(base); generic {
				d.Type = strings.TrimPrefix(d.Type, ".") + "[" + arguments
			}
			return c.add(d, field, left, right)
		}
		switch left, right := a[name], b[name]; {
		case left == nil:
			report("", binary.Absent, right.Format(j))
		case right == nil:
			report("", left.Format(i), binary.Absent)
		default:
			binary.Compare(left, i, right, j, report)
		}
	}
}

// singles compares columns of one value each: resources, scene states or events.
func (c *comparison) singles(d Difference, a, b []binary.Values) {
	left, err := c.a.trees(a, 1)
	right, other := c.b.trees(b, 1)
	if c.err = cmp.Or(c.err, err, other); c.err == nil {
		c.values(d, keysOf(left, right), left, 0, right, 0)
	}
}

// pairing is what holds for all the entities that are in one group on each side.
type pairing struct {
	types       []string
	memberships [2]string
}

func (c *comparison) entities() {
	pairings := map[[2]int]pairing{}
	for i := 1; i < max(len(c.a.places), len(c.b.places)) && !c.full(); i++ {
		a, b := c.a.place(i), c.b.place(i)
		if a.id != b.id {
			c.only(c.a, a.id, "alive", binary.Absent)
			c.only(c.b, b.id, binary.Absent, "alive")
		}
		if a.id != b.id || a.id == 0 {
			continue
		}
		left, right := c.a.columns[a.group], c.b.columns[b.group]
		p, known := pairings[[2]int{a.group, b.group}]
		if !known {
			p = pairing{keysOf(left, right), [2]string{c.a.membership(a.group), c.b.membership(b.group)}}
			pairings[[2]int{a.group, b.group}] = p
		}
		from := len(c.found)
		c.values(Difference{}, p.types, left, a.row, right, b.row)
		if p.memberships[0] != p.memberships[1] {
			c.add(Difference{}, "membership", p.memberships[0], p.memberships[1])
		}
		if x, y := c.a.Entity(a.id), c.b.Entity(a.id); x != y {
			c.property(Difference{}, "name", strconv.Quote(x.Name), strconv.Quote(y.Name))
			c.property(Difference{}, "next entity of its name", x.NextOfName, y.NextOfName)
			c.property(Difference{}, "given UUID", x.UUID, y.UUID)
			c.property(Difference{}, "parent", x.Parent, y.Parent)
			c.property(Difference{}, "next sibling", x.NextSibling, y.NextSibling)
			c.property(Difference{}, "serial number", x.SpawnOrder, y.SpawnOrder)
		}
		for j := from; j < len(c.found); j++ {
			c.found[j].Of, c.found[j].Entity = c.a.Describe(a.id), a.id
		}
	}
}

// only reports an entity that one side alone has, if there is one.
func (c *comparison) only(s *side, id entity.ID, a, b string) {
	if id != 0 {
		c.add(Difference{Of: s.Describe(id), Entity: id}, "", a, b)
	}
}

func (c *comparison) scenes() {
	byName := func(s *side) (scenes map[string]manifest.Scene, order []string) {
		scenes = map[string]manifest.Scene{}
		for _, scene := range s.Stage.Scenes {
			scenes[scene.Name], order = scene, append(order, scene.Name)
		}
		return scenes, order
	}
	left, leftOrder := byName(c.a)
	right, rightOrder := byName(c.b)
	c.property(Difference{Of: "the game"}, "list of scenes", leftOrder, rightOrder)
	for _, name := range leftOrder {
		b, both := right[name]
		if a, d := left[name], (Difference{Of: fmt.Sprintf("scene %q", name)}); both {
			c.singles(d, a.State, b.State)
			c.property(d, "active", a.Active, b.Active)
			c.property(d, "level", a.Level, b.Level)
			c.property(d, "pushed", a.Pushed, b.Pushed)
			c.property(d, "populated", a.Populated, b.Populated)
			c.property(d, "count of ticks", a.Ticks, b.Ticks)
			c.property(d, "list of systems", systemsOf(a), systemsOf(b))
		}
	}
}

func systemsOf(s manifest.Scene) (names []string) {
	for _, system := range s.Systems {
		if names = append(names, system.Name); system.Disabled {
			names = append(names, "(disabled)")
		}
	}
	return names
}

func (c *comparison) posted() {
	a, b := c.a.Posted, c.b.Posted
	for i := 0; i < max(len(a), len(b)) && !c.full(); i++ {
		c.singles(Difference{Of: fmt.Sprintf("posted event %d", i+1)}, a[min(i, len(a)):min(i+1, len(a))], b[min(i, len(b)):min(i+1, len(b))])
	}
}

// order compares what decides the order of iteration, and the IDs and UUIDs to come.
func (c *comparison) order() {
	for i, a := range c.a.places {
		if b := c.b.place(i); a.row != b.row {
			c.property(Difference{Of: c.a.Describe(a.id), Entity: a.id}, "place among its like", a.row, b.row)
		}
	}
	whole := Difference{Of: "the game"}
	if !slices.Equal(c.a.FreeIDs, c.b.FreeIDs) {
		c.add(whole, "list of IDs to reuse", fmt.Sprintf("%.120s", fmt.Sprint(c.a.FreeIDs)), fmt.Sprintf("%.120s", fmt.Sprint(c.b.FreeIDs)))
	}
	c.property(whole, "last serial number", c.a.World.LastSerial, c.b.World.LastSerial)
	c.property(whole, "count of reserved UUIDs", c.a.World.Salts.Count, c.b.World.Salts.Count)
}

package save

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
)

// comparison collects the differences between two whole games, for [Diff], [DiffSaves] and a detailed replay.
// It pairs up their entities, resources, scenes and events, and leaves each pair of values to [binary.Diff].
//
// Both games are in saved form, where a column is a list of values of one type, and a group is an
// archetype: it has a column for each component type, with a row for each of its entities.
//
// The methods take a Difference d as a template: its Of and Entity say what is being compared, and add fills in the rest.
type comparison struct {
	a, b  *indexedState
	found []Difference
	err   error // from parsing a damaged column; it ends the comparison
}

// compare returns up to MaxDifferences differences between two states: those of entities first.
func compare(a, b savedState) ([]Difference, error) {
	var c comparison
	var errs [2]error
	c.a, errs[0] = a.index()
	c.b, errs[1] = b.index()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	c.compareEntities()
	c.compareSingletons(Difference{Of: "resource"}, a.World.Resources, b.World.Resources)
	c.compareScenes()
	c.comparePostedEvents()
	whole := Difference{Of: "the game"}
	c.compareProperty(whole, "tick", a.Tick, b.Tick)
	c.compareProperty(whole, "tick rate", a.TickRate, b.TickRate)
	c.compareProperty(whole, "seed", a.World.Seed, b.World.Seed)
	c.compareProperty(whole, "random generator", a.Stage.Random, b.Stage.Random)
	if len(c.found) == 0 { // the order differs whenever the entities do, so it is reported only if nothing else is
		c.compareOrder()
	}
	return c.found, c.err
}

// full reports whether the comparison must stop, because it has found enough or has met an error.
func (c *comparison) full() bool { return len(c.found) == MaxDifferences || c.err != nil }

// add records that a field has the text a on one side and b on the other, unless the list is full.
func (c *comparison) add(d Difference, field, a, b string) {
	if !c.full() {
		d.Field, d.A, d.B = strings.TrimPrefix(field, "."), a, b
		c.found = append(c.found, d)
	}
}

// compareProperty compares, by their printed form, two values that belong to the engine and not to a component.
func (c *comparison) compareProperty(d Difference, name string, a, b any) {
	if left, right := fmt.Sprintf("%+v", a), fmt.Sprintf("%+v", b); left != right {
		c.add(d, name, left, right)
	}
}

// unionOfKeys returns the keys of both maps, sorted and without repeats.
func unionOfKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// compareRows compares row i of a's columns with row j of b's, for each type name. A side may lack a column.
func (c *comparison) compareRows(d Difference, names []string, a map[string]*binary.ParsedColumn, i int, b map[string]*binary.ParsedColumn, j int) {
	for _, name := range names {
		binary.Diff(a[name].Row(i), b[name].Row(j), MaxDifferences-len(c.found), func(field, left, right string) {
			d.Type = shortTypeName(name)
			c.add(d, field, left, right)
		})
	}
}

// shortTypeName drops the folders of a type's import path: "example.com/game/motion.Velocity" becomes "motion.Velocity".
// Type arguments are left whole.
func shortTypeName(name string) string {
	beforeArguments, _, _ := strings.Cut(name, "[")
	return name[strings.LastIndexByte(beforeArguments, '/')+1:]
}

// compareSingletons compares columns of one value each, paired by type: resources, scene states or events.
func (c *comparison) compareSingletons(d Difference, a, b []binary.ColumnRef) {
	left, err := c.a.parseColumns(a, 1)
	right, other := c.b.parseColumns(b, 1)
	if c.err = cmp.Or(c.err, err, other); c.err == nil {
		c.compareRows(d, unionOfKeys(left, right), left, 0, right, 0)
	}
}

// groupPair caches what is the same for all the entities that are in one group of side a and one group of side b.
type groupPair struct {
	types       []string  // the names of the components on either side, sorted
	memberships [2]string // the scenes and systems that the entities belong to, on side a and on side b
}

// compareEntities pairs entities by index. Two with different generations are different entities.
func (c *comparison) compareEntities() {
	groupPairs := map[[2]int]groupPair{}
	for i := 1; i < max(len(c.a.rows), len(c.b.rows)) && !c.full(); i++ { // no entity has index 0
		a, b := c.a.rowAt(i), c.b.rowAt(i)
		if a.id != b.id {
			c.addUnpaired(c.a, a.id, "alive", binary.Absent)
			c.addUnpaired(c.b, b.id, binary.Absent, "alive")
		}
		if a.id != b.id || a.id == 0 {
			continue
		}
		left, right := c.a.columns[a.group], c.b.columns[b.group]
		p, known := groupPairs[[2]int{a.group, b.group}]
		if !known {
			p = groupPair{unionOfKeys(left, right), [2]string{c.a.describeMembership(a.group), c.b.describeMembership(b.group)}}
			groupPairs[[2]int{a.group, b.group}] = p
		}
		from := len(c.found)
		c.compareRows(Difference{}, p.types, left, a.row, right, b.row)
		if p.memberships[0] != p.memberships[1] {
			c.add(Difference{}, "membership", p.memberships[0], p.memberships[1])
		}
		if x, y := c.a.Entity(a.id), c.b.Entity(a.id); x != y {
			c.compareProperty(Difference{}, "name", strconv.Quote(x.Name), strconv.Quote(y.Name))
			c.compareProperty(Difference{}, "next entity of its name", x.NextOfName, y.NextOfName)
			c.compareProperty(Difference{}, "given UUID", x.UUID, y.UUID)
			c.compareProperty(Difference{}, "parent", x.Parent, y.Parent)
			c.compareProperty(Difference{}, "next sibling", x.NextSibling, y.NextSibling)
			c.compareProperty(Difference{}, "serial number", x.SpawnOrder, y.SpawnOrder)
		}
		for j := from; j < len(c.found); j++ { // an entity is described only once it is known to differ
			c.found[j].Of, c.found[j].Entity = c.a.Describe(a.id), a.id
		}
	}
}

// addUnpaired reports an entity that only the side s has. It does nothing for the zero ID, which means no entity.
func (c *comparison) addUnpaired(s *indexedState, id entity.ID, a, b string) {
	if id != 0 {
		c.add(Difference{Of: s.Describe(id), Entity: id}, "", a, b)
	}
}

// compareScenes compares the lists of scene names, and then each scene that both sides have.
func (c *comparison) compareScenes() {
	byName := func(s *indexedState) (scenes map[string]manifest.Scene, order []string) {
		scenes = map[string]manifest.Scene{}
		for _, scene := range s.Stage.Scenes {
			scenes[scene.Name], order = scene, append(order, scene.Name)
		}
		return scenes, order
	}
	left, leftOrder := byName(c.a)
	right, rightOrder := byName(c.b)
	c.compareProperty(Difference{Of: "the game"}, "list of scenes", leftOrder, rightOrder)
	for _, name := range leftOrder {
		b, both := right[name]
		if a, d := left[name], (Difference{Of: fmt.Sprintf("scene %q", name)}); both {
			c.compareSingletons(d, a.State, b.State)
			c.compareProperty(d, "active", a.Active, b.Active)
			c.compareProperty(d, "level", a.Level, b.Level)
			c.compareProperty(d, "pushed", a.Pushed, b.Pushed)
			c.compareProperty(d, "populated", a.Populated, b.Populated)
			c.compareProperty(d, "count of ticks", a.Ticks, b.Ticks)
			c.compareProperty(d, "list of systems", systemNames(a), systemNames(b))
		}
	}
}

// systemNames lists a scene's systems in order, with "(disabled)" after each disabled one.
func systemNames(s manifest.Scene) (names []string) {
	for _, system := range s.Systems {
		if names = append(names, system.Name); system.Disabled {
			names = append(names, "(disabled)")
		}
	}
	return names
}

// comparePostedEvents pairs the events that wait for the next tick by their position in the queue.
func (c *comparison) comparePostedEvents() {
	a, b := c.a.Posted, c.b.Posted
	for i := 0; i < max(len(a), len(b)) && !c.full(); i++ {
		// Each side is a list of event i alone, or is empty if that side has fewer events.
		c.compareSingletons(Difference{Of: fmt.Sprintf("posted event %d", i+1)}, a[min(i, len(a)):min(i+1, len(a))], b[min(i, len(b)):min(i+1, len(b))])
	}
}

// compareOrder compares state that no component shows but that changes the future:
// the order in which systems visit entities, and the IDs and UUIDs that new entities will get.
func (c *comparison) compareOrder() {
	for i, a := range c.a.rows {
		if b := c.b.rowAt(i); a.row != b.row {
			c.compareProperty(Difference{Of: c.a.Describe(a.id), Entity: a.id}, "place among its like", a.row, b.row)
		}
	}
	whole := Difference{Of: "the game"}
	if !slices.Equal(c.a.UnusedIDs, c.b.UnusedIDs) {
		c.add(whole, "list of IDs to reuse", fmt.Sprintf("%.120s", fmt.Sprint(c.a.UnusedIDs)), fmt.Sprintf("%.120s", fmt.Sprint(c.b.UnusedIDs)))
	}
	c.compareProperty(whole, "last serial number", c.a.World.LastSerial, c.b.World.LastSerial)
	c.compareProperty(whole, "count of reserved UUIDs", c.a.World.Salts.Count, c.b.World.Salts.Count)
}

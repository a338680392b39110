package navigation

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation/internal/flow"
	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// fieldBuilder keeps the groups' flow fields up to date. It builds one at a time, into a spare
// field, and swaps that in when it is done. Agents follow the old field meanwhile.
type fieldBuilder struct {
	state *state
	level *level

	runner  jobRunner
	builder flow.Builder
	goals   [1]mgl32.Vec2
	spare   flow.Field // the one that is being built
	built   [maxFields]builtField
	recent  recentFields
}

// builtField is a finished flow field, and the request that it was built for.
type builtField struct {
	flow.Field
	request request
	work    int64 // that the build took
}

func newFieldBuilder(s *state, l *level) *fieldBuilder {
	b := &fieldBuilder{state: s, level: l}
	b.runner.step = b.builder.Step
	b.runner.begin = func(m *grid.Map, r request) {
		b.goals[0] = r.To
		b.builder.Begin(&b.spare, m, flow.Request{Goals: b.goals[:], Radius: r.Radius, Extent: r.Extent})
	}
	return b
}

// restore replaces each field in memory that is not the one which the state names, as after a restore or a load.
// That is not counted as the tick's work, so the game goes on as the original did.
func (b *fieldBuilder) restore() error {
	for i := range min(len(b.state.Fields), maxFields) {
		if done := b.state.Fields[i].Built; done.Owner != 0 && done.Request != b.built[i].request {
			if _, _, err := b.build(i, &done, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// build goes on with a job for some work. If that finishes the job, its result becomes field i.
func (b *fieldBuilder) build(i int, j *job, work int) (used int, done bool, err error) {
	if known := b.recent.find(j.Request); known != nil {
		if used, done = (jobProgress{known.work, true}).credit(j, work); done {
			b.recent.exchange(known, &b.built[i])
		}
		return used, done, nil
	}
	if used, done, err = b.runner.run(j, b.state, work); done {
		b.built[i], b.spare = builtField{b.spare, j.Request, b.runner.progress.work}, b.recent.add(b.built[i])
	}
	return used, done, err
}

// fieldOf returns the field that a group's agents follow, or nil.
func (b *fieldBuilder) fieldOf(g *group) *builtField {
	if f := linked(b.state.Fields, g.Field); f != nil && f.Built.Owner != 0 {
		return &b.built[g.Field-1]
	}
	return nil
}

// advance spends some work on the fields that are out of date. It reports whether there were any.
func (b *fieldBuilder) advance(work int) (busy bool, err error) {
	s := b.state
	if s.Grid.Width == 0 { // the scene's Grid component is gone, so agents walk straight; their fields wait for the next grid
		return false, nil
	}
	for work > 0 && (s.Build.Owner != 0 || b.beginNext()) {
		used, done, err := b.build(int(s.Build.Owner-1), &s.Build, work)
		if busy, work = true, work-max(used, 1); !done {
			return true, err
		}
		built := &linked(s.Fields, s.Build.Owner).Built
		*built, s.Build = s.Build, *built
		s.Build.clear()
	}
	return busy, nil
}

// beginNext starts on the field that has waited longest among those that are out of date. It reports false if none is.
func (b *fieldBuilder) beginNext() bool {
	s, next := b.state, -1
	for i := range s.Fields {
		if f := &s.Fields[i]; f.Group != 0 && !b.isCurrent(f) && (next < 0 || f.Age > s.Fields[next].Age) {
			next = i
		}
	}
	if next < 0 {
		return false
	}
	for i := range s.Fields {
		s.Fields[i].Age++
	}
	f := &s.Fields[next]
	group := linked(s.Groups, f.Group)
	to, radius := b.requestFor(group)
	f.Age = 0
	s.Build.begin(int32(next+1), s, mgl32.Vec2{}, to, radius, group.TargetExtent)
	return true
}

// requestFor returns the goal and the radius of a group's field.
func (b *fieldBuilder) requestFor(g *group) (to mgl32.Vec2, radius float32) {
	radius = b.state.Grid.radiusFilling(g.Goal.Size)
	return b.level.nearestOnGrid(vec(g.Target), radius).Vec2(), radius
}

// isCurrent reports whether a field was built on the present grid, for about where its goal is now.
func (b *fieldBuilder) isCurrent(f *field) bool {
	to, _ := b.requestFor(linked(b.state.Groups, f.Group))
	return f.Built.Owner != 0 && len(f.Built.Undo) == 0 && !b.level.hasDrifted(f.Built.Request.To, to)
}

// newField returns the link to a field for a group, or 0 if the scene has too many.
func (s *state) newField(group int32) int32 {
	i := slices.IndexFunc(s.Fields, func(f field) bool { return f.Group == 0 })
	if i < 0 {
		if i = len(s.Fields); i == maxFields {
			return 0
		}
		s.Fields = append(s.Fields, field{})
	}
	s.Fields[i].Group = group
	return int32(i + 1)
}

// freeField frees a field, and abandons its build if that is in progress.
func (s *state) freeField(link int32) {
	f := linked(s.Fields, link)
	f.Group, f.Age = 0, 0
	if f.Built.clear(); s.Build.Owner == link {
		s.Build.clear()
	}
}

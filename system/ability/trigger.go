package ability

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

type able struct {
	ID        []entity.ID
	Abilities []Abilities `cache:"read"`
}

func (r *runner) watchAbilities() {
	members := system.NewCache[able](r.c)
	r.able = members
	members.OnEnter(r.admit)
	system.On(r.c, func(e Trigger) {
		if members.Has(e.Entity) {
			r.trigger(e.Entity, e.Ability)
		}
	})
	system.On(r.c, func(e input.Acted) {
		if e.Down && members.Has(e.Entity) {
			r.act(e.Entity, e.Action)
		}
	})
	system.On(r.c, func(e Signal) {
		if members.Has(e.Entity) && r.answers(e.Entity, request{Name: e.Name, Signal: true}) {
			r.signal(e.Entity, e.Name)
		}
	})
	forgetRequestsWhenScenesStop(r.c)
}

// watchingScenes says that forgetRequestsWhenScenesStop has subscribed.
type watchingScenes bool

// forgetRequestsWhenScenesStop subscribes once for the game. A handler in each scene would make stopping n scenes quadratic.
func forgetRequestsWhenScenesStop(c *system.Context) {
	if watching := entity.Transient[watchingScenes](c.World()); !*watching {
		*watching = true
		s := entity.Resource[schedule](c.World())
		eventbus.Subscribe(c.Bus(), func(scene.Paused) { s.Asked = nil })
		eventbus.Subscribe(c.Bus(), func(scene.Deactivated) { s.Asked = nil })
	}
}

func (r *runner) admit(id entity.ID) {
	list := r.list(id)
	if !r.accepts(id, list.Validate()) {
		return
	}
	if _, err := r.enrol(id); err == nil { // an earlier hook may have removed it
		for i := range list {
			r.resume(id, &list[i])
		}
	}
}

// noticeEdits starts and stops the countdowns of the lists that were set or edited since the last tick began.
// It writes a list only if that changes, or the list would count as edited on every tick.
func (r *runner) noticeEdits() {
	for batch := range r.able.Changed() {
		for i, id := range batch.ID {
			list := batch.Abilities[i]
			if !r.accepts(id, list.validateNames()) {
				return
			}
			for j, a := range list {
				if r.resume(id, &a); a != list[j] {
					r.list(id)[j] = a
				}
			}
		}
	}
}

func (r *runner) act(id entity.ID, action string) {
	var room [4]string
	names := room[:0] // first, since handlers may change the list
	list, _ := r.abilities.Value(id)
	for i := range list {
		if list[i].Action == action && action != "" {
			names = append(names, list[i].Name)
		}
	}
	for _, name := range names {
		r.trigger(id, name)
	}
}

func (r *runner) trigger(id entity.ID, name string) {
	if r.answers(id, request{Name: name}) {
		r.use(id, name)
	}
}

// request is a trigger or signal for an entity that is in several scenes, and the scene that heard it first.
type request struct {
	Name   string
	Signal bool
	Scene  string
}

// answers reports whether this scene is the one to act on a request. Several may
// hear the same event, and it must spend one charge.
func (r *runner) answers(id entity.ID, q request) bool {
	if clock := r.clockFor(id); clock == stopped || len(r.Clocks[clock].Scenes) == 1 {
		return true
	}
	asked := r.Asked[id]
	if i := slices.IndexFunc(asked, func(o request) bool { return o.Name == q.Name && o.Signal == q.Signal }); i >= 0 {
		return asked[i].Scene == r.c.Scene()
	}
	if r.Asked == nil {
		r.Asked = map[entity.ID][]request{}
	}
	q.Scene = r.c.Scene()
	r.Asked[id] = append(asked, q)
	return true
}

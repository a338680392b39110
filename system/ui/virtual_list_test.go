package ui_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ui"
)

func TestAVirtualListStaysWithinASliceThatShrinks(t *testing.T) {
	var items []string
	list := ui.VirtualList(func(*system.Context) int { return len(items) }, func(_ *system.Context, i int) string { return items[i] }).
		OnRow(func(_ *system.Context, i int) error {
			items = slices.Delete(items, i, i+1)
			return nil
		})
	for name, c := range map[string]struct {
		list ui.Element
		play func(r *rig)
		want []string
	}{
		"after a load": {list, func(r *rig) {
			loaded := r.loadInto(newRig(r.t).start(ui.Menu(list)))
			items = items[:1]
			loaded.screenshot()
			loaded.refuses("c", "no such widget")
		}, []string{"a"}},
		"at two clicks on the last row in one tick": {list, func(r *rig) {
			last := r.find("c")
			must.OK(r.t, last.Click(r.EventBus()), last.Click(r.EventBus()))
			r.step(1)
		}, []string{"a", "b"}},
		"in the handler of the selection": {list.OnChange(func(*system.Context, ui.Changed) error {
			items = items[:1]
			return nil
		}), func(r *rig) { r.click("c") }, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			items = []string{"a", "b", "c"}
			r := newRig(t).start(ui.Menu(c.list))
			c.play(r)
			gametest.Equal(t, r.Game, "the items", c.want, items)
		})
	}
}

package ui_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/ui"
)

type (
	score struct{ Points int }
	offer struct{ Cards [3]int }
)

func points(c *system.Context) *int { return &system.State[score](c).Points }

func add(amount int) ui.Handler {
	return func(c *system.Context) error {
		*points(c) += amount
		return nil
	}
}

// shop starts a game whose menu has the given rows, and a button that offers three random cards.
func shop(t *testing.T, rows ...ui.Element) *rig {
	cards := ui.NewTemplate("cards", func(o offer) ui.Element {
		row := ui.Row()
		for i, amount := range o.Cards {
			row = row.With(ui.Button(strconv.Itoa(amount), add(amount)).Named(fmt.Sprint("card ", i)).Closes())
		}
		return ui.Dialog(row)
	})
	deal := func(c *system.Context) error {
		cards.Spawn(c, offer{[3]int{c.Rand().IntN(900), c.Rand().IntN(900), c.Rand().IntN(900)}})
		return nil
	}
	return newRig(t).start(scene.Systems(cards), ui.Menu(ui.Panel(rows...).With(
		ui.Labelf("%d", func(c *system.Context) int { return *points(c) }).Named("points"), ui.Button("Deal", deal))))
}

func (r *rig) loadInto(other *rig) *rig {
	var file bytes.Buffer
	must.OK(r.t, save.Write(&file, r.Game), save.Read(&file, other.Game))
	return other
}

func TestATemplatesHandlersWorkInAGameThatOnlyLoadedIt(t *testing.T) {
	r := shop(t)
	r.click("Deal")
	r.tap("ArrowRight")
	want := r.find("card 1").Text
	loaded := r.loadInto(shop(t))
	loaded.tap("Enter")
	gametest.Equal(t, loaded.Game, "the points", want, loaded.find("points").Text)
	loaded.refuses("card 1", "no such widget")
}

func TestARestoreGivesAReusedIDItsOwnHandlers(t *testing.T) {
	r := shop(t)
	before := must.Get(r.Snapshot())
	r.click("Deal")
	dealt, want := must.Get(r.Snapshot()), r.find("card 0").Text
	must.OK(t, r.Restore(before))
	must.OK(t, r.AddSystem("menu", system.New("draw", func(c *system.Context) error { return add(c.Rand().IntN(1<<30) * 0)(c) })))
	r.click("Deal")
	if r.find("card 0").Text == want {
		t.Fatal("the second deal is the same as the first")
	}
	must.OK(t, r.Restore(dealt))
	r.click("card 0")
	gametest.Equal(t, r.Game, "the points", want, r.find("points").Text)
}

func TestAnOldSaveKeepsEachHandlerAfterTheRowsHaveChanged(t *testing.T) {
	old := shop(t, ui.Button("One", add(1)), ui.Button("Gone", add(50)))
	loaded := old.loadInto(shop(t, ui.Button("New", add(700)), ui.Button("One", add(1))))
	loaded.click("One")
	loaded.click("Gone")
	gametest.Equal(t, loaded.Game, "the points", "1", loaded.find("points").Text)
}

func TestAQuestionSurvivesALoadAndAMenuARestart(t *testing.T) {
	ask := ui.Button("Ten", add(10)).Confirm("Sure?")
	r := shop(t, ask)
	r.click("Ten")
	loaded := r.loadInto(shop(t, ask))
	loaded.click("Yes")
	gametest.Equal(t, loaded.Game, "the points", "10", loaded.find("points").Text)
	loaded.click("Deal")
	must.OK(t, loaded.RestartScene("menu"))
	gametest.Equal(t, loaded.Game, "the points before any tick", "0", loaded.find("points").Text)
	loaded.click("Ten")
	loaded.click("Yes")
	gametest.Equal(t, loaded.Game, "the points after the restart", "10", loaded.find("points").Text)
}

func TestAReplayDoesNotDependOnWhatALabelShows(t *testing.T) {
	play := func(best string) *rig { return shop(t, ui.Label(&best), ui.Button("One", add(1))) }
	r := play("Ada")
	var file bytes.Buffer
	recorder := must.Get(save.Record(&file, r.Game))
	r.click("One")
	r.click("Deal")
	must.OK(t, recorder.Stop(), save.Replay(&file, play("Bob").Game))
}

func TestEventsBubbleToSystems(t *testing.T) {
	type marker struct{ Label string }
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(ui.Row(ui.Button("Buy", nil).Named("buy"))).Add(marker{"shop"})), scene.Systems(system.New("hear", func(c *system.Context) error {
		system.OnBubbling(c, func(e ui.Clicked, m *marker) bool { return r.note(m.Label+" "+c.World().Name(e.Widget))(c) == nil })
		return nil
	})))
	r.click("Buy")
	r.happened("shop buy")
}

// randomWidget returns a widget of any kind but a dialog.
func randomWidget(random *rand.Rand) ui.Widget {
	size := func() (f optional.Float) {
		if random.IntN(4) == 0 {
			f = optional.Of(float32(20 + random.IntN(150)))
		}
		return f
	}
	w := ui.Widget{
		Kind: ui.Kind(random.IntN(int(ui.KindVirtualList) + 1)), Text: strings.Repeat("word ", random.IntN(5)), Value: float32(random.IntN(3)),
		Options: strings.Fields("a b c d e f g h i")[:random.IntN(10)], Scroll: float64(random.IntN(3) * 30),
		Flags:  ui.Flags{Hidden: random.IntN(12) == 0, Disabled: random.IntN(12) == 0, Closes: random.IntN(40) == 0},
		Layout: ui.Layout{Width: size(), Height: size(), Grow: float32(random.IntN(2)), Wrap: random.IntN(4) == 0, At: ui.Anchor(random.IntN(10))},
	}
	if w.Kind == ui.KindDialog {
		w.Kind, w.Confirm = ui.KindButton, "Sure?"
	}
	return w
}

// editRandomly makes one change to the widgets, or to the screen or the theme of both games.
func editRandomly(r, twin *rig, random *rand.Rand) {
	w := r.World()
	ids := slices.DeleteFunc(entity.With[ui.Widget](w), func(id entity.ID) bool { return entity.Get[ui.Widget](w, id).Kind == ui.KindDialog })
	pick := func() entity.ID { return append(ids, 0)[random.IntN(len(ids)+1)] }
	switch id := pick(); random.IntN(12) {
	case 0:
		_ = r.RemoveEntity(id) // it may be none
	case 1, 2:
		_ = w.SetParent(id, pick()) // it may make a cycle
	case 3, 4:
		_ = entity.Set(w, id, randomWidget(random))
	case 5:
		_ = entity.Remove[ui.Widget](w, id)
	case 6:
		gap := float32(random.IntN(9))
		ui.ThemeOf(w).Gap, ui.ThemeOf(twin.World()).Gap = gap, gap
	default:
		must.Get(r.Spawn("menu", randomWidget(random), entity.ChildOf(id)))
	}
}

// One game is edited and drawn all along. The other has just loaded its state, so it lays out and draws from nothing, and both get the same input.
func TestAnEditedInterfaceEqualsAFreshOne(t *testing.T) {
	controls := strings.Fields("ArrowUp ArrowDown ArrowLeft ArrowRight Tab Enter Escape PageDown MouseLeft MouseLeft")
	for seed := range uint64(3) {
		random, r := rand.New(rand.NewPCG(seed, 1)), newRig(t).start(ui.Menu())
		for round := range 60 {
			fresh := newRig(t)
			*ui.ThemeOf(fresh.World()) = *ui.ThemeOf(r.World())
			for range 1 + random.IntN(3) {
				editRandomly(r, fresh, random)
			}
			r.loadInto(fresh.start(ui.Menu()))
			x, y, control := random.Float32()*640, random.Float32()*360, input.Injected{Name: controls[random.IntN(len(controls))], Value: float32(random.IntN(3) / 2)}
			if random.IntN(2) == 0 {
				r.screenshot()
			}
			for _, g := range []*rig{r, fresh} {
				gametest.MoveCursor(t, g.Game, x, y)
				gametest.Inject(t, g.Game, control)
				g.tap(controls[round%8])
			}
			if differences := must.Get(save.Diff(r.Game, fresh.Game)); r.Hash() != fresh.Hash() || len(differences) > 0 {
				t.Fatalf("seed %d, round %d: the states differ: %v", seed, round, differences)
			}
			if !bytes.Equal(r.screenshot().Pix, fresh.screenshot().Pix) {
				t.Fatalf("seed %d, round %d: the pictures differ", seed, round)
			}
		}
	}
}

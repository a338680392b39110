package ui_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui"
)

func TestAnOptionThatCouldHaveNoEffectIsAnError(t *testing.T) {
	handler := func(*system.Context) error { return nil }
	never := func(*system.Context) bool { return false }
	toggle, label := ui.Toggle("x", false), ui.Label("x")
	for _, c := range []struct {
		root ui.Element
		want string // empty for no error
	}{
		{toggle.Confirm("Sure?"), "only on a button"},
		{toggle.ConfirmIf("Sure?", never), "only on a button"},
		{toggle.OnClick(handler), "use OnChange"},
		{ui.Row(label).OnClick(handler), "OnClick"},
		{ui.Row(ui.Button("x", nil)).OnClick(handler), ""},
		{ui.List().OnClick(handler), ""},
		{ui.Button("x", nil).OnChange(func(*system.Context, ui.Changed) error { return nil }), "OnChange"},
		{toggle.OnSubmit(func(*system.Context, string) error { return nil }), "OnSubmit"},
		{ui.Column(ui.Panel(toggle).OnCancel(handler)), "OnCancel"},
		{ui.Panel(toggle).OnCancel(handler).HUD(), "OnCancel"},
		{ui.Dialog(toggle).OnCancel(handler).HUD(), ""},
		{ui.Row(label.At(ui.Top)), "At works"},
		{ui.Row(toggle.Closes()), "Closes"},
		{label.Autofocus(), "Autofocus"},
		{toggle.Range(0, 2), "Range"},
		{ui.Bar(0).Step(1), "Step"},
		{label.MaxChars(3), "MaxChars"},
		{ui.Rebind("Jump", "jmup"), "jmup"},
		{ui.Rebind("Jump", "Space"), "is a control"},
		{ui.TouchControls("jmup"), "jmup"},
		{ui.Stick("left", "right", "up", "dwon"), "dwon"},
	} {
		g := game.New()
		err := errors.Join(g.AddScene(scene.New("s", ui.Menu(c.root))), g.ActivateScene("s"), g.Step(1))
		if errors.Is(err, ui.ErrInvalid) != (c.want != "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestAnActionMayBeBoundAfterItsRowIsSpawned(t *testing.T) {
	g := game.New()
	must.OK(t, g.AddScene(scene.New("s", ui.Menu(ui.Rebind("Dash", "dash")))), g.ActivateScene("s"))
	must.OK(t, input.Of(g.World()).Bind("dash", "Q"), g.Step(1))
}

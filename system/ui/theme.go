package ui

import (
	"cmp"
	"fmt"
	"image"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Theme is the look and sound of all a game's widgets. Like the settings of a render.Display it is not game state, so
// set it where the game is built: a load leaves it alone. Its font and lengths decide the layout, so a replay needs the same ones.
type Theme struct {
	// Scale is the logical pixels in one unit. Unset, it follows the screen's shorter
	// side: 0.625 at 180 pixels, 1 at 360, 1.5 at 720 and 2 at 1080. For pixel art, set it to a whole number.
	Scale optional.Float
	// Font is a path in the assets, or empty for the built-in font. Fallbacks supply the characters that it lacks.
	Font      string
	Fallbacks render.FontList

	TextSize, TitleSize float32
	// Gap is the space between children, and Margin the space between a root and the screen's edge.
	Gap, Margin float32
	// Padding is the space inside a button's left and right edges. The padding of other edges and of panels follows from it.
	Padding float32
	// Radius rounds the corners of whatever has no Skin.
	Radius float32

	// Text colours letters and knobs. Accent marks the focus, and fills bars, sliders and toggles.
	Text, Accent render.Color
	// Panel is behind panels and dialogs, Control behind buttons and the like, and Track behind bars, sliders and lists.
	Panel, Control, Track render.Color
	// Backdrop covers the screen behind a dialog.
	Backdrop render.Color

	// PanelSkin and ControlSkin replace the plain backgrounds, and FocusSkin replaces the outline over the focused widget.
	PanelSkin, ControlSkin, FocusSkin Skin

	// FocusSound is played when the player moves the focus or steps a value, and ClickSound on a click.
	// Each is published as a sound.Play in SoundGroup, so the game needs the sound system to hear it.
	FocusSound, ClickSound, SoundGroup string

	// Yes and No are the answers to a question; see [Ask].
	Yes, No string
	// PressControl is what a [Rebind] row shows while it waits. UsedBy comes before the name of an action that has the control already.
	PressControl, UsedBy string
}

// Skin is a nine-slice picture. Each pixel of its borders is drawn one unit large. With no Image there is none.
type Skin struct {
	Image string
	render.NineSlice
}

// ThemeOf returns a game's theme, which starts as the default one. Change its fields at any time. Its local game has the same one.
func ThemeOf(w *entity.World) *Theme {
	held := entity.Transient[struct{ theme *Theme }](w.Simulation())
	if held.theme == nil {
		held.theme = &Theme{
			TextSize: 16, TitleSize: 26, Gap: 6, Margin: 10, Padding: 12, Radius: 6,
			Text: render.RGB(236, 239, 246), Accent: render.RGB(255, 190, 76),
			Panel: render.RGB(24, 27, 39), Control: render.RGB(48, 54, 74), Track: render.RGB(13, 15, 23),
			Backdrop: render.RGBA(0, 0, 0, 150), Yes: "Yes", No: "No", PressControl: "Press a button", UsedBy: "Used by",
		}
	}
	return held.theme
}

func (t *Theme) validate() error {
	err := cmp.Or(checkLength("TextSize", t.TextSize), checkLength("TitleSize", t.TitleSize), checkLength("Gap", t.Gap),
		checkLength("Margin", t.Margin), checkLength("Padding", t.Padding), checkLength("Radius", t.Radius))
	if scale := t.Scale.Or(1); !(scale >= 0.01 && scale <= 100) {
		err = fmt.Errorf("%w: its Scale is %v, and must be from 0.01 to 100", ErrInvalid, scale)
	}
	if err != nil {
		return fmt.Errorf("the theme: %w", err)
	}
	return nil
}

// scaleOn returns the logical pixels in a unit. Widgets grow more slowly than the screen, so text is legible on a small one and not huge on a large one.
func (t *Theme) scaleOn(screen image.Point) float32 {
	side := float32(min(screen.X, screen.Y))
	return t.Scale.Or(min(0.25+side/480, 0.5+side/720))
}

// controlPadding returns the padding of a button and the like.
func (t *Theme) controlPadding() flex.Edges { return padding(t.Padding, half(t.Padding)) }

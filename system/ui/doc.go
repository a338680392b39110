// Package ui makes menus, HUDs and dialogs for the mouse, touch, the keyboard and gamepads.
//
// A menu is one option of a scene:
//
//	scene.New("pause", scene.Systems(render.System()), ui.Menu(ui.Panel(
//		ui.Title("Paused"),
//		ui.Button("Resume", ui.PopScene),
//		ui.Slider("Music", &volume),
//	).OnCancel(ui.PopScene)))
//
// # Widgets and elements
//
// A widget is an entity with a [Widget] component, and its children are the widgets inside it. It is plain data, so
// prefabs, scripts and saves hold it, and any system can hear its events, such as [Clicked].
//
// An [Element] describes a widget in Go, together with what a component cannot hold: its handlers, and the functions and
// pointers to which it is bound. [Menu] spawns elements with a scene, and a [Template] spawns them during play.
// Each finds a widget's functions again after a load.
//
// # Units
//
// Lengths are in the interface's units, with Y down. [Theme.Scale] is the logical pixels in one, and by default follows the screen's size.
//
// # Determinism
//
// Layout is not stored. It follows from the widgets, the theme, the fonts and images, and the screen size in the game's
// input, so it needs no window and a replay hits the same widgets. The focus and the presses in progress are game state.
//
// # Cost
//
// Layout and drawing are redone only for the widgets that changed, and a frame in which none did allocates nothing.
// Each bound function is called once a tick, and a virtual list's also in each frame.
// Adding, removing or reparenting a widget walks all those of its scene once.
package ui

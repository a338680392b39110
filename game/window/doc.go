// Package window plays a game in a desktop window or, built for js/wasm, in a browser's page.
//
//	if err := window.Run(g, window.Title("Desert")); err != nil {
//		log.Fatal(err)
//	}
//
// It shows the game's draw list, feeds it the keyboard, mouse, touches and
// gamepads, and plays its sound. What is drawn, at which resolution and from
// which files, is set on the game's render.Display, so that the window and the
// raster package show the same picture.
//
// This is the only package that links Ebitengine. It needs no cgo, and a
// program that imports it still starts where there is no display.
package window

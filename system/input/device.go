package input

import (
	"image"
	"strings"

	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// Device is a kind of input device.
type Device uint8

// The kinds of device. DeviceNone is that of a name that is no control's, and of a game that has had no input.
const (
	DeviceNone Device = iota
	DeviceKeyboard
	DeviceMouse
	DeviceTouch
	DeviceGamepad
)

// Device returns the kind of device that has the control.
func (c Control) Device() Device {
	switch {
	case !c.Valid():
		return DeviceNone
	case c.onPad():
		return DeviceGamepad
	case c == touchControl:
		return DeviceTouch
	case c == wheelUp || c == wheelDown || strings.HasPrefix(string(c), "Mouse"):
		return DeviceMouse
	}
	return DeviceKeyboard
}

func (s *State) useDevice(d Device) {
	if d != DeviceNone {
		s.LastDevice = d
	}
}

// ScreenSize returns the size of the logical screen, for layout and hit-testing in ticks. It is the size that the window
// last reported, so it replays exactly, as the size of a render.Display does not. Pass the display's Resolution:
// with no window the size is that or, if that is zero, the 640 by 360 of a screenshot.
func (s *State) ScreenSize(resolution image.Point) image.Point {
	for _, size := range [...]image.Point{s.Screen, resolution} {
		if size.X > 0 && size.Y > 0 {
			return size
		}
	}
	return image.Pt(renderdata.DefaultScreenWidth, renderdata.DefaultScreenHeight)
}

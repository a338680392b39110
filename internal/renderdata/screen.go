package render

// The size of the screen of a game that has neither a window nor a resolution.
const (
	DefaultScreenWidth  = 640
	DefaultScreenHeight = 360
)

package text

import (
	"github.com/diorama/diorama/internal/asset"
)

// Fonts is where layouts get their fonts.
type Fonts struct {
	Library *asset.Library
	// Tolerate is given the error of a missing or damaged font, and reports whether the built-in font is to stand in for it.
	Tolerate func(error) bool
}

// load returns an instance of the font at a path, or else of the built-in font if the failure is tolerated.
func (f Fonts) load(path string, variations asset.Variations) (*asset.Font, error) {
	font, err := f.Library.Font(path)
	if err == nil {
		font, err = f.Library.Instance(font, variations)
	}
	if err != nil && f.Tolerate(err) {
		return f.Library.Font("")
	}
	return font, err
}

// fontDamage is an error from a font that had loaded. See [Cache.Recover].
type fontDamage struct {
	error
	font *asset.Font
}

func (d fontDamage) Unwrap() error { return d.error }

package schedule

import (
	"errors"
	"fmt"
)

// The sentinels that package scene exports and documents.
var (
	ErrInvalid  = errors.New("nil or unnamed")
	ErrNoSystem = errors.New("unknown system")
	ErrOrder    = errors.New("systems cannot be ordered")
	ErrState    = errors.New("wrong state")
)

// InScene prefixes an error with the name of a scene.
func InScene(scene string, err error) error { return fmt.Errorf("scene %q: %w", scene, err) }

// InSystem prefixes an error with the names of a scene and a system. It returns nil for nil.
func InSystem(scene, system string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("scene %q: system %q: %w", scene, system, err)
}

package tiled

import (
	"fmt"

	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/codec/catalog"
)

// sampledPrefab is a prefab, with what a trial spawn of it gave: the root's components and the number of entities.
type sampledPrefab struct {
	*factories.Prefab
	catalog.Sample
}

// classPrefabs finds the prefab for the class of a map, a layer or an object. It spawns each prefab
// once in a scratch world, since properties and colliders build on the components that the prefab has.
type classPrefabs struct {
	library *catalog.Catalog
	sandbox catalog.Sandbox
	sampled map[string]*sampledPrefab
	empty   *sampledPrefab  // stands in for a class that has no prefab
	unknown map[string]bool // those classes, for the map's summary
}

// lookup returns the prefab for a class. With an error, or if the library has none, that is the empty prefab.
func (c *classPrefabs) lookup(class string) (*sampledPrefab, error) {
	if p := c.sampled[class]; p != nil {
		return p, nil
	}
	prefab, exists := c.library.Prefabs()[class]
	if !exists {
		if class != "" {
			c.unknown[class] = true
		}
		return c.empty, nil
	}
	sample, err := c.sandbox.Try(prefab.Prefab)
	if err != nil {
		return c.empty, fmt.Errorf("prefab %q: %w", class, err)
	}
	c.sampled[class] = &sampledPrefab{prefab.Prefab, sample}
	return c.sampled[class], nil
}

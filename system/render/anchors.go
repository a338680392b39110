package render

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

func setUpAnchors(c *system.Context) {
	d := DisplayOf(c.World())
	system.On(c, func(system.Computation) {
		for _, r := range d.renderers {
			if r.c.World() == d.world {
				for _, s := range r.snaps {
					if anchor := intrinsic.FindAnchor(c, s.id); anchor != 0 {
						skipInterpolation(c.World(), anchor)
					}
				}
			}
		}
	})
}

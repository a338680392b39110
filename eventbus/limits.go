package eventbus

import (
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/named"
)

// Limits, in events.
const (
	// MaxDepth is how deep handlers may nest by publishing: 10,000.
	MaxDepth = dispatch.MaxDepth
	// MaxPosted is how many events from outside may wait for [Bus.Deliver],
	// and also how many from a game's handlers: 65,536.
	MaxPosted = named.MaxPosted
	// MaxBacklog is how many may wait for the subscribers by name: 1,024.
	MaxBacklog = named.MaxBacklog
	// MaxSkipBacklog is how many may wait for one that has [SkipWhenSlow]: 256.
	MaxSkipBacklog = named.MaxSkipBacklog
)

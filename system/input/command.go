package input

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"reflect"

	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

const (
	// MaxCommand is the most bytes that an event given to [Send] may take as JSON.
	MaxCommand = 400
	// MaxCommands is how many of one player's commands may wait to be sent.
	MaxCommands = 256
)

// command is the event for one of a player's commands, still encoded. Each handler of [OnSent] picks out its own type.
type command struct {
	Player int
	Type   uint32
	JSON   []byte
}

func commandType[E any]() uint32 { return crc32.ChecksumIEEE([]byte(reflect.TypeFor[E]().String())) }

// Send is how a local system, such as a menu, acts on the simulation. The event becomes part of a local player's input, so every peer of a match
// and every replay gets it on the same tick: the next, plus any input delay. The simulation hears it with [OnSent], and like any event it may go unheard.
//
// It travels as JSON, so its fields must be exported. Until the player has joined a match, commands wait.
// A spectator's go nowhere, and those that are on their way when a connection drops are lost, like all input of that moment.
func Send[E any](c *system.Context, localPlayer int, event E) error {
	s, err := streamOf(c, localPlayer)
	if err != nil {
		return err
	}
	var decoded E
	payload, err := json.Marshal(event)
	if err == nil {
		err = json.Unmarshal(payload, &decoded)
	}
	switch sampler := samplerOf(c.World()); {
	case reflect.TypeFor[E]().Kind() == reflect.Pointer || reflect.TypeFor[E]().Kind() == reflect.Interface:
		return fmt.Errorf("%w: sending %v: pass the value itself, as the type that OnSent takes", ErrInvalid, reflect.TypeFor[E]())
	case err != nil:
		return fmt.Errorf("%w: sending %T: %w", ErrInvalid, event, err)
	case !reflect.DeepEqual(event, decoded):
		return fmt.Errorf("%w: sending %T: JSON does not keep all of it, so export its fields and use no interface", ErrInvalid, event)
	case len(payload) > MaxCommand:
		return fmt.Errorf("%w: sending %T: it takes %d bytes, and the limit is %d", ErrInvalid, event, len(payload), MaxCommand)
	case sampler.inMatch && sampler.localPlayers == 0:
		return nil
	case len(s.commands) >= MaxCommands:
		return fmt.Errorf("%w: sending %T: %d commands are waiting already", ErrInvalid, event, MaxCommands)
	}
	s.commands = append(s.commands, appendCommand(nil, commandType[E](), payload))
	return nil
}

// OnSent subscribes a simulated system to the events of one type that players [Send]. They arrive as a tick begins, while the system's scene runs.
// In a match the event comes from another machine, and from some ticks ago: check that the player may do what it asks, and that its entities are alive.
// It also does [Install].
func OnSent[E any](c *system.Context, handle func(player int, event E), opts ...system.Option) {
	if handle == nil {
		c.Fail(fmt.Errorf("%w: the function is nil", ErrInvalid))
	}
	wanted := commandType[E]()
	system.On(c, func(e command) {
		if event := new(E); e.Type == wanted && json.Unmarshal(e.JSON, event) == nil {
			handle(e.Player, *event)
		}
	}, opts...)
	c.Fail(Install(scene.StageOf(c)))
}

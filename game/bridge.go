package game

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system/propagate"
)

// bridged is a game as a bridge.Game.
type bridged Game

func (b *bridged) Idle(doing string) error { return (*Game)(b).idle(doing) }

func (b *bridged) DropCalls() { b.inbox.take() }

func (b *bridged) GivenTypes() []reflect.Type { return b.config.types }

func (b *bridged) Decoder(file *binary.Decoder, lenient bool) *binary.Decoder {
	return file.ForGameTypes(slices.Concat((*Game)(b).Types(), b.host.Bus.Types()), lenient)
}

func (b *bridged) Digest() uint64 {
	var h schema.Hasher
	(*Game)(b).hashInto(&h)
	return h.Sum()
}

func (b *bridged) Save(e *binary.Encoder, skipLate bool) (*manifest.Game, error) {
	if err := cmp.Or(b.Idle("saving"), b.host.CheckSubscriptions(skipLate)); err != nil {
		return nil, err
	}
	out, err := b.Export(e)
	if err == nil {
		b.host.NoteSave(schedule.IDOf(out))
	}
	return out, err
}

func (b *bridged) Export(e *binary.Encoder) (*manifest.Game, error) {
	if err := b.Idle("saving"); err != nil {
		return nil, err
	}
	if err := cmp.Or(b.host.Copyable(), b.world.Copyable()); err != nil {
		return nil, binary.Unsavable("the game", err)
	}
	out := &manifest.Game{Tick: b.engine.ticks, TickRate: b.engine.rate, Version: new((*Game)(b).Version())}
	var errs [3]error
	out.World, errs[0] = b.world.Export(e)
	out.Stage, errs[1] = b.host.Export(e)
	out.Posted, errs[2] = b.host.Bus.Posted().Export(e)
	out.Stage.Installed = out.Stage.Installed[len(propagate.Systems()):] // every game has those
	return out, cmp.Or(errs[:]...)
}

func (b *bridged) Import(in *manifest.Game, file *binary.Decoder, changes *schedule.Changes) error {
	l := loader{game: (*Game)(b), in: in, file: file, changes: changes}
	return l.load()
}

package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/gamestate"
)

// Key names a setting and gives its type and default. It holds no value, so all the games of a process can share it.
//
// T is a plain value that encoding/json can write and read, such as a number, a render.Color, a time.Time, or a struct or slice of those.
// Only exported fields are kept. Do not tag a field "omitempty" unless its default is zero.
type Key[T any] struct {
	name        string
	defaultJSON json.RawMessage
	err         error // why the key cannot be used
}

// NewKey returns a key. If the name is empty or the default cannot be stored, the key's Set returns the error.
func NewKey[T any](name string, defaultValue T) *Key[T] {
	k := &Key[T]{name: name}
	k.defaultJSON, k.err = json.Marshal(defaultValue)
	if name == "" || !utf8.ValidString(name) {
		k.err = errors.New("the name is empty or is not UTF-8")
	}
	return k
}

// settingsOf returns a game's settings, which its local game shares.
func settingsOf(w *entity.World) *gamestate.Settings { return &gamestate.Of(w.Simulation()).Settings }

// decodedValues caches each setting's value as its Go type.
type decodedValues struct{ byName map[string]any } // of *decoded[T]

type decoded[T any] struct {
	value               T
	stored, defaultJSON json.RawMessage // what the value was decoded from
	usable              json.RawMessage // stored, or nil if that does not fit T
}

// Get returns a copy of the stored value, or of the default. Call it on the game's goroutine.
//
// A struct field or a map key that the stored value lacks has its default. A slice is stored whole, so a field that
// its elements lack is zero. If the stored value does not fit T, Get reports that (see [OnError]) and returns the default.
func (k *Key[T]) Get(w *entity.World) T {
	s, cache := settingsOf(w), entity.Transient[decodedValues](w.Simulation())
	stored := s.Values[k.name]
	d, ok := cache.byName[k.name].(*decoded[T])
	if !ok || !bytes.Equal(d.stored, stored) || !bytes.Equal(d.defaultJSON, k.defaultJSON) {
		d = &decoded[T]{stored: stored, usable: stored, defaultJSON: k.defaultJSON}
		var err error
		if d.value, err = k.decode(stored); err != nil && k.err == nil {
			k.reportBadValue(s, err)
			d.usable = nil
			d.value, _ = k.decode(nil)
		}
		if cache.byName == nil {
			cache.byName = map[string]any{}
		}
		cache.byName[k.name] = d
	}
	value, err := entity.Copy(d.value)
	if err != nil { // T has pointers, as a time.Time does, so only decoding makes a copy
		value, _ = k.decode(d.usable)
	}
	return value
}

func (k *Key[T]) decode(stored json.RawMessage) (value T, err error) {
	if bytes.Contains(stored, null) {
		if known, err := roundTrip[T](stored); err == nil {
			stored = withoutStrayNulls(stored, known)
		}
	}
	err = json.Unmarshal(withDefaults(stored, k.defaultJSON), &value)
	return value, err
}

// roundTrip returns as much of a stored value as a T can hold.
func roundTrip[T any](stored json.RawMessage) (json.RawMessage, error) {
	var value T
	if err := json.Unmarshal(stored, &value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (k *Key[T]) reportBadValue(s *gamestate.Settings, err error) {
	if s.Store != nil {
		s.Store.ReportBadValue(fmt.Errorf("%q: %w", k.name, err))
	}
}

// Set stores a value. Call it on the game's goroutine, in every tick if need be: it does not wait for the disk.
//
// It returns game.ErrArgument and changes nothing if the value cannot be encoded, as NaN cannot, or if the settings
// would pass [MaxBytes]. A failure of the disk goes to [OnError] instead, so that it cannot affect a tick.
//
// In an online match, call it from a handler that has system.Confirmed. A handler of the simulation may be in a tick that was mispredicted.
// Its call stores a value only in the tick's first run, so that nothing is added twice, and what it stored is never taken back.
//
// Stored fields that T lacks, as when a newer version of the game wrote them, are kept.
// In a slice they are kept for the elements that have not changed, wherever those have moved.
func (k *Key[T]) Set(w *entity.World, value T) error {
	encoded, err := json.Marshal(value)
	if err = cmp.Or(k.err, err); err == nil && !gamestate.Of(w.Simulation()).Dispatcher.Journal.Repeating() {
		err = k.store(w, encoded)
	}
	if err != nil {
		return fmt.Errorf("settings: %q: %w: %w", k.name, game.ErrArgument, err)
	}
	return nil
}

// setOrReport is Set for a caller that has nobody to return an error to.
func (k *Key[T]) setOrReport(w *entity.World, value T) {
	if err, store := k.Set(w, value), settingsOf(w).Store; err != nil && store != nil {
		store.Report(err)
	}
}

func (k *Key[T]) store(w *entity.World, encoded json.RawMessage) error {
	s := settingsOf(w)
	stored := s.Values[k.name]
	if bytes.Equal(encoded, stored) {
		return nil
	}
	if err := json.Unmarshal(encoded, new(T)); err != nil {
		return fmt.Errorf("it could not be read back: %w", err)
	}
	if stored != nil {
		if known, err := roundTrip[T](stored); err == nil {
			encoded = withUnknown(encoded, stored, known)
		} else {
			k.Get(w) // reports the bad value once, so that the file is copied before the value is replaced
		}
	}
	if bytes.Equal(encoded, stored) {
		return nil
	}
	if err := checkFits(s.Values, k.name, encoded); err != nil {
		return err
	}
	if s.Values == nil {
		s.Values = gamestate.SettingValues{}
	}
	s.Values[k.name] = encoded
	s.Revision++
	if s.Store != nil {
		s.Store.Put(k.name, encoded)
	}
	return nil
}

package rollback

import (
	"fmt"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/system/input"
)

// Peers compare their builds in three steps, using only what a desktop and a wasm build of one source share:
//
//  1. The hub compares the tick rate and the build string, which hold what every build knows.
//  2. A joiner compares its own build with that of the peer whose state it gets. Only what both know counts.
//  3. The load compares the names and the order of the scenes and their systems.

// buildString returns what must be equal on all peers.
func buildString(g *game.Game, version string) string {
	var axes schema.Hasher
	for _, axis := range input.Of(g.World()).Bindings().Axes {
		axes.String(axis.Name)
		axes.String(axis.Negative)
		axes.String(axis.Positive)
	}
	return fmt.Sprintf("version [%s] with input axes %08x", version, uint32(axes.Sum()))
}

// build describes a program to a joiner. Both maps have only what the program knows.
type build struct {
	// Sources has the versions of the game's code and of Diorama's, by what they are called in a message.
	Sources map[string]string `cbor:"sources"`
	// Types has a hash of the fields of each type that the game has met, by the type's name in saves.
	Types map[string]uint64 `cbor:"types"`
}

func buildOf(s *gamestate.State) build {
	info, _ := debug.ReadBuildInfo()
	b := build{Sources: sourcesOf(info), Types: map[string]uint64{}}
	for _, t := range slices.Concat(s.Types(), s.Bus.Types()) {
		if described := schema.Of(t); described.Err == nil {
			var h schema.Hasher
			hashLayout(&h, t, map[reflect.Type]bool{})
			b.Types[described.Name] = h.Sum()
		}
	}
	return b
}

// sourcesOf returns the versions that the go command stamped into a program. A test, or "go run", has few or none.
func sourcesOf(info *debug.BuildInfo) map[string]string {
	sources := map[string]string{}
	if info == nil {
		return sources
	}
	addModule := func(name string, m *debug.Module) {
		if m.Replace == nil && m.Version != "" && m.Version != "(devel)" {
			sources[name] = strings.TrimSuffix(m.Version, "+dirty")
		}
	}
	// The main module's version depends on which tags a checkout has fetched, so the revision is used if there is one.
	if i := slices.IndexFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" }); i >= 0 {
		sources["the game's revision"] = info.Settings[i].Value
	} else {
		addModule("the version of the game's module", &info.Main)
	}
	for _, dep := range info.Deps {
		if dep.Path+"/game" == reflect.TypeFor[game.Game]().PkgPath() {
			addModule("Diorama's version", dep)
		}
	}
	return sources
}

// hashLayout hashes a type's kind and, recursively, its elements and its hashed fields with their names.
func hashLayout(h *schema.Hasher, t reflect.Type, seen map[reflect.Type]bool) {
	h.Uint64(uint64(t.Kind()))
	if seen[t] || schema.IsTime(t) {
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Array:
		h.Uint64(uint64(t.Len()))
		hashLayout(h, t.Elem(), seen)
	case reflect.Map:
		hashLayout(h, t.Key(), seen)
		hashLayout(h, t.Elem(), seen)
	case reflect.Slice, reflect.Pointer:
		hashLayout(h, t.Elem(), seen)
	case reflect.Struct:
		for _, f := range schema.Of(t).Fields {
			if f.Hashed() {
				h.String(f.Name)
				hashLayout(h, f.Type, seen)
			}
		}
	}
}

// compare returns [ErrBuild] with the first thing that both builds know and that differs, or nil.
func (b build) compare(other build) error {
	for _, name := range slices.Sorted(maps.Keys(b.Sources)) {
		if theirs, known := other.Sources[name]; known && theirs != b.Sources[name] {
			return fmt.Errorf("%w: %s is %q here, and %.100q in the match", ErrBuild, name, b.Sources[name], theirs)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Types)) {
		if theirs, known := other.Types[name]; known && theirs != b.Types[name] {
			return fmt.Errorf("%w: the type %s has other fields here than in the match", ErrBuild, name)
		}
	}
	return nil
}

// Package typename gives each Go type the name under which it appears in saves, recordings and the game's hash.
//
// That name is the type's import path and its name, and is part of the file format. A stored
// type of this module that moves or is renamed keeps its name through storedPaths or storedNames.
package typename

import (
	"cmp"
	"reflect"
	"strings"
)

const module = "github.com/diorama/diorama/"

// storedPaths gives, for a package of this module, the import path under which files name its types.
var storedPaths = map[string]string{
	module + "internal/ecs/entity":       module + "entity",
	module + "internal/schedule/scene":   module + "scene",
	module + "internal/renderdata":       module + "system/render",
	module + "internal/propagate/kernel": module + "internal/kernel",
	module + "internal/codec/manifest":   module + "internal/saved",

	module + "system/render/internal/displaylist": module + "system/render",
	"displaylist": "render", // in the name of an unnamed type, such as a slice
}

// storedNames gives the name in files of a single type, without its type arguments. It overrides storedPaths.
var storedNames = map[string]string{
	module + "system/ability.eventPool":       module + "system/ability.cargo",
	module + "system/ability.heapEntry":       module + "system/ability.entry",
	module + "system/ability.purpose":         module + "system/ability.job",
	module + "system/ability.sceneTimerOwner": module + "system/ability.agenda",
	module + "system/ability.startedTimer":    module + "system/ability.count",
	module + "system/ability.timerEvents":     module + "system/ability.carried",
	module + "system/ability.timerOwner":      module + "system/ability.timed",
	module + "system/ability.timerState":      module + "system/ability.schedule",
	// The name of an unnamed type, such as a slice, has only the last part of its element's import path.
	"ability.eventPool": "ability.cargo",
	"ability.heapEntry": "ability.entry",
}

// Of returns a type's name, which is the same in a program and in its tests. A test
// binary gives package main its import path, where the program calls it "main".
func Of(t reflect.Type) string {
	if t.PkgPath() == "" {
		return Short(t)
	}
	name := asStored(t.PkgPath() + "." + t.Name())
	if isMain(t) || strings.Contains(name, "[") {
		if path := mainPath(t, map[reflect.Type]bool{}); path != "" {
			return Moved(name, path, "main")
		}
	}
	return name
}

// PkgPath is [reflect.Type.PkgPath] as files have it.
func PkgPath(t reflect.Type) string { return cmp.Or(storedPaths[t.PkgPath()], t.PkgPath()) }

// Short is [reflect.Type.String], with the type arguments named as files have them.
func Short(t reflect.Type) string { return asStored(t.String()) }

// asStored applies storedNames and storedPaths to each qualified name within a type's name.
func asStored(name string) string {
	return replaceQualified(name, func(path, ident string) string {
		return cmp.Or(storedNames[path+"."+ident], cmp.Or(storedPaths[path], path)+"."+ident)
	})
}

func isMain(t reflect.Type) bool { return t.PkgPath() != "" && strings.HasPrefix(t.String(), "main.") }

// mainPath returns the import path of package main if t is, or holds, a type of that package, and otherwise "".
// Reflection does not list a generic type's arguments, so they can be found only among the types that it holds.
func mainPath(t reflect.Type, seen map[reflect.Type]bool) (path string) {
	if isMain(t) {
		return t.PkgPath()
	}
	if seen[t] {
		return ""
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Map:
		path = cmp.Or(mainPath(t.Key(), seen), mainPath(t.Elem(), seen))
	case reflect.Array, reflect.Slice, reflect.Pointer:
		path = mainPath(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			path = cmp.Or(path, mainPath(f.Type, seen))
		}
	}
	return path
}

// Moved returns a type's name with one import path in place of another, in its type arguments too.
func Moved(name, from, to string) string {
	return replaceQualified(name, func(path, ident string) string {
		if path == from {
			path = to
		}
		return path + "." + ident
	})
}

// replaceQualified calls replace for each "path.ident" in a type's name, and puts the result in its place.
func replaceQualified(name string, replace func(path, ident string) string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("[],*(); ", r) }) {
		punctuation, rest, _ := strings.Cut(name, word)
		if dot := strings.LastIndexByte(word, '.'); dot >= 0 {
			word = replace(word[:dot], word[dot+1:])
		}
		b.WriteString(punctuation + word)
		name = rest
	}
	return b.String() + name
}

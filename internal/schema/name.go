package schema

import (
	"reflect"
	"strings"
)

// nameOf returns a name that is the same in a program and in its tests. A test
// binary gives package main its import path, where the program calls it "main".
func nameOf(t reflect.Type) string {
	if t.PkgPath() == "" {
		return t.String()
	}
	name := t.PkgPath() + "." + t.Name()
	if isMain(t) || strings.Contains(name, "[") {
		if path := mainPath(t, map[reflect.Type]bool{}); path != "" {
			return Moved(name, path, "main")
		}
	}
	return name
}

func isMain(t reflect.Type) bool { return t.PkgPath() != "" && strings.HasPrefix(t.String(), "main.") }

// mainPath looks for a type of package main in t, which is how it finds a generic type's arguments.
func mainPath(t reflect.Type, seen map[reflect.Type]bool) string {
	if isMain(t) {
		return t.PkgPath()
	}
	if seen[t] {
		return ""
	}
	seen[t] = true
	var parts []reflect.Type
	switch t.Kind() {
	case reflect.Map:
		parts = append(parts, t.Key(), t.Elem())
	case reflect.Array, reflect.Slice, reflect.Pointer:
		parts = append(parts, t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type)
		}
	}
	for _, part := range parts {
		if path := mainPath(part, seen); path != "" {
			return path
		}
	}
	return ""
}

// Moved returns a type's name with one import path in place of another, in its type arguments too.
func Moved(name, from, to string) string {
	var b strings.Builder
	for name != "" {
		end := strings.IndexAny(name, "[],*(); ")
		if end < 0 {
			end = len(name) - 1
		}
		word := name[:end+1]
		if dot := strings.LastIndexByte(word, '.'); dot >= 0 && word[:dot] == from {
			word = to + word[dot:]
		}
		b.WriteString(word)
		name = name[end+1:]
	}
	return b.String()
}

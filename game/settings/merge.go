package settings

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// This file merges JSON values, so that a setting's type can gain and lose fields.

type object map[string]json.RawMessage

// asObject returns nil for any other kind of value.
func asObject(value json.RawMessage) (o object) {
	if len(value) > 0 && value[0] == '{' {
		_ = json.Unmarshal(value, &o) // every value has been parsed before
	}
	return o
}

// asArray returns nil for any other kind of value.
func asArray(value json.RawMessage) (elements []json.RawMessage) {
	if len(value) > 0 && value[0] == '[' {
		_ = json.Unmarshal(value, &elements) // every value has been parsed before
	}
	return elements
}

// mustMarshal encodes a collection of valid JSON values, which cannot fail.
func mustMarshal[T object | []json.RawMessage](values T) json.RawMessage {
	encoded, err := json.Marshal(values)
	if err != nil {
		panic(err)
	}
	return encoded
}

// finder returns a function that finds a member's name as encoding/json does: exactly, or else in any case.
func (o object) finder() func(name string) (found string, ok bool) {
	folded := make(map[string]string, len(o))
	for _, name := range slices.Sorted(maps.Keys(o)) {
		folded[strings.ToLower(name)] = name
	}
	return func(name string) (string, bool) {
		if o[name] != nil {
			return name, true
		}
		found, ok := folded[strings.ToLower(name)]
		return found, ok
	}
}

// withDefaults adds to a stored value, which may be nil, the members that only the default has, at any depth of objects.
func withDefaults(stored, defaults json.RawMessage) json.RawMessage {
	if stored == nil {
		return defaults
	}
	members, defaultMembers := asObject(stored), asObject(defaults)
	if members == nil || defaultMembers == nil {
		return stored
	}
	find := members.finder()
	for _, name := range slices.Sorted(maps.Keys(defaultMembers)) {
		if found, ok := find(name); ok {
			members[found] = withDefaults(members[found], defaultMembers[name])
		} else {
			members[name] = defaultMembers[name]
		}
	}
	return mustMarshal(members)
}

var null = []byte("null")

// withoutStrayNulls removes each null whose Go type has no null, so that it means the default and not zero.
// known is the stored value after a round trip through that type. The result is nil if the whole value is such a null.
func withoutStrayNulls(stored, known json.RawMessage) json.RawMessage {
	if bytes.Equal(stored, null) && !bytes.Equal(known, null) {
		return nil
	}
	members, knownMembers := asObject(stored), asObject(known)
	if members == nil || knownMembers == nil {
		return stored
	}
	findKnown := knownMembers.finder()
	for name, member := range members {
		if field, ok := findKnown(name); ok {
			if members[name] = withoutStrayNulls(member, knownMembers[field]); members[name] == nil {
				delete(members, name)
			}
		}
	}
	return mustMarshal(members)
}

// withUnknown adds to a new value the members of the stored one that its Go type has no field for.
// known is the stored value after a round trip through that type, so those are the members that known lacks.
// A map's keys all survive the round trip, which is why a deleted one stays deleted.
func withUnknown(value, stored, known json.RawMessage) json.RawMessage {
	if bytes.Equal(stored, known) {
		return value
	}
	if elements := asArray(value); elements != nil {
		return elementsWithUnknown(elements, asArray(stored), asArray(known))
	}
	members, storedMembers, knownMembers := asObject(value), asObject(stored), asObject(known)
	if members == nil || storedMembers == nil || knownMembers == nil {
		return value
	}
	findKnown, findNew := knownMembers.finder(), members.finder()
	for _, name := range slices.Sorted(maps.Keys(storedMembers)) {
		field, isKnown := findKnown(name)
		if _, isNew := findNew(name); !isKnown && !isNew {
			members[name] = storedMembers[name]
		} else if isKnown && members[field] != nil {
			members[field] = withUnknown(members[field], storedMembers[name], knownMembers[field])
		}
	}
	return mustMarshal(members)
}

// elementsWithUnknown is withUnknown for an array. Elements are matched by what is known of them, and not by
// their index, so that a row which moves down a table of scores does not take the next row's unknown fields.
func elementsWithUnknown(elements, stored, known []json.RawMessage) json.RawMessage {
	unmatched := map[string][]json.RawMessage{}
	for i := range min(len(stored), len(known)) {
		unmatched[string(known[i])] = append(unmatched[string(known[i])], stored[i])
	}
	for i, element := range elements {
		if same := unmatched[string(element)]; len(same) > 0 {
			elements[i], unmatched[string(element)] = withUnknown(element, same[0], element), same[1:]
		}
	}
	return mustMarshal(elements)
}

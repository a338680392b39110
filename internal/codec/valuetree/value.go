// Package valuetree formats values for messages, and lists where two values differ.
//
// It sees a value only through the [Value] interface, as a tree of members (fields or elements).
// So one formatter ([Format]) and one differ ([Differ]) serve the values in a save,
// which have no Go type (package binary), and the Go values and YAML nodes of a script's expectations
// (package yamlform). Each of those packages decides how leaves and labels are printed,
// and when two leaves count as equal.
package valuetree

// Kind says how the members of a value are identified.
type Kind uint8

// The kinds of value.
const (
	Leaf    Kind = iota // no members
	Struct              // members are labelled by field name
	Map                 // members are labelled by key
	List                // members are numbered; it is a slice or an array
	Pointer             // one member, which is the target
)

func (k Kind) labelled() bool { return k == Struct || k == Map }

// Value is a read-only view of a value. V is the implementing type itself, so that
// walking a tree does not box each member in an interface.
type Value[V any] interface {
	Kind() Kind
	// Len is the number of members. It is not called on a Leaf.
	Len() int
	// Label is the field name or key of member i. It is called only on a Struct or a Map.
	Label(i int) string
	Member(i int) V
}

// Package schema describes the Go types that a game stores: components, resources, scene states and events.
// Reflection runs once for each type. Copying and hashing then follow precomputed byte offsets.
//
// # Main types
//
//   - [Type] describes one Go type. It says whether the type is a plain value, deep-copies values of it
//     ([Type.DeepCopyInPlace]) and hashes them ([Type.Hash]).
//   - [Field] describes one struct field, and holds every rule that a field's name and tags set: for copies,
//     for the hash, for saves (package binary) and for YAML (package yamlform).
//   - [Hasher] is the running hash that values are written to.
//
// # Invariants
//
// A plain value is one that shares no mutable memory with its deep copy. Snapshots, prefabs and posted events need that.
// So a type may hold a pointer, interface, function or channel only in a field tagged `entity:"shared"`, or
// inside a type that has its own Clone method.
//
// The hash of a value is the same in every process and on every platform. Recordings store such hashes,
// so the bytes that [Type.Hash] writes are part of the file format.
//
// # Unsafe code
//
// Every unsafe.Pointer passed to a method of a [Type] must point at a value of that type. The offsets that the
// method follows were taken from the same type, so they stay inside the value. Memory for copies is
// allocated with its real type whenever it holds pointers, so the garbage collector sees them.
package schema

// Package binary is the value encoding of saves and recordings. It writes Go values as bytes that depend on no
// processor and no memory layout, and reads them back into types that may have changed since.
// docs/format.md specifies every byte. Package manifest declares a save's table of contents, and game/save compresses them.
//
// # The encoding
//
// Many values of one type are written together as a column, in struct-of-arrays order: the first field of
// every value, then the second field of every value, and so on, recursively. Numbers are little-endian. Strings,
// slices and maps are all their lengths followed by all their contents. Similar bytes thus lie together and
// compress well, and each field is copied by one tight loop. Lists of entity IDs are written as a [SeriesRef].
//
// A file also lists a [StoredType] for every type that it holds, with the names of the fields.
// So it can be checked, printed and compared with another by a program that has none of its Go types.
//
// # Writing and reading
//
// An [Encoder] appends columns to one buffer, and returns a [ColumnRef] that locates each. A [Decoder] reads a
// column in four stages, of which comparing two saves needs only the second:
//
//  1. typeResolver finds the game's Go type for the column's stored name (resolve.go).
//  2. parser checks the bytes against the stored type, and indexes them as a [ParsedColumn] (parse.go).
//  3. binder matches the stored fields with the Go type's, and chooses migrations (bind.go).
//  4. filler copies the parsed values into Go memory (fill.go).
//
// # Invariants
//
// A file is untrusted input. Every offset and length is checked before use, and memory is counted against
// [MaxBytes] before it is allocated. The Encoder counts in the same way, so it writes nothing that a Decoder would refuse.
//
// # Unsafe code
//
// Values are read and filled at offsets taken from their own Go types, in memory allocated through reflect,
// so the garbage collector sees their pointers. Bytes from a file become only numbers and strings, never addresses.
package binary

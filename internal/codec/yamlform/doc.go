// Package yamlform reads the YAML of scripts and prefab files into Go values, and checks Go values against YAML.
// Tiled maps and the inspector use it too, so that a component is spelled the same way everywhere.
//
// # Main types
//
//   - [Node] is a value in a file, with its line. [Parse] returns the root, with aliases and merge keys resolved.
//   - [Codec] relates nodes to Go values. It decodes a node ([Codec.Decode]), compares a value with a node
//     ([Codec.Diff]), prints a value ([Codec.Format]), and splits one into editable pieces ([Codec.Leaves]).
//   - [Error] is a fault at a line of a file.
//
// Package schema says which fields of a struct have keys, and package valuetree does the walking for Diff and
// Format. A few types have a written form that is not their fields: a colour is "#ff8000", a rotation is a
// number of degrees, and an entity.ID is a name. writtenform.go lists them.
//
// # Invariants
//
// Decoding is strict: an unknown key, an array of the wrong length or a number that does not fit is an Error.
//
// A file is untrusted input. Its size, its depth and what its aliases expand to are limited (see [MaxBytes]),
// a tree of nodes has no cycles, and a message quotes only the start of a long value (see [Clip]).
package yamlform

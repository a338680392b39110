package save

import (
	"bytes"
	"errors"

	"github.com/fxamacker/cbor/v2"
)

// Block is a manifest, for tests that forge files with a right checksum.
type Block = blockManifest

// Unpack returns the data and the manifest of a file's first block, decompressed.
func Unpack(file []byte) (data, manifest []byte, err error) {
	return readCompressed(bytes.NewReader(file[headerSize:]))
}

// Pack undoes Unpack, with the header of another file.
func Pack(like, data, manifest []byte) []byte {
	return appendCompressed(bytes.Clone(like[:headerSize]), bytes.Clone(data), manifest)
}

// Forge returns a file after edit has changed its manifest and its data.
func Forge(file []byte, edit func(*Block, *[]byte)) ([]byte, error) {
	var b Block
	data, manifest, err := Unpack(file)
	if err = errors.Join(err, cbor.Unmarshal(manifest, &b)); err != nil {
		return nil, err
	}
	data = bytes.Clone(data)
	edit(&b, &data)
	manifest, err = cbor.Marshal(b)
	return Pack(file, data, manifest), err
}

package save

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
)

// A save or a recording is a file header and then blocks, each compressed and checksummed separately
// (block_compress.go). A save has one block, and a recording has one for every 60 ticks or so. A block has two parts:
//
//   - the data: encoded columns, end to end. A column is a list of values of one type, such as
//     one component of all the entities of an archetype.
//   - the manifest: a table of contents, which gives the type, offset and size of each column.
//
// No block refers to another block's data or types. docs/format.md specifies the bytes.

// blockManifest is the manifest of a block, stored as CBOR. The binary.ColumnRef values
// inside Game and Steps each hold an index into Types and an offset into the block's data.
type blockManifest struct {
	Types []binary.StoredType `cbor:"types,omitempty"` // describes each type that the data holds
	Note  string              `cbor:"note,omitempty"`  // the text given to [Note]; only in the first block
	Game  *manifest.Game      `cbor:"game,omitempty"`  // the game's state; only in a save
	Steps []recordedTick      `cbor:"steps,omitempty"` // one for each tick, and one to end the file; only in a recording
}

// blockCodec holds the compressor and the CBOR settings for blocks.
type blockCodec struct {
	compressor   *zstd.Encoder
	decompressor *zstd.Decoder
	cborDecoder  cbor.DecMode
}

// codec returns the process's one blockCodec, which is costly to make. Any goroutine may use it.
var codec = sync.OnceValue(func() (c blockCodec) {
	var errs [3]error
	c.compressor, errs[0] = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(2))
	c.decompressor, errs[1] = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(MaxSize))
	c.cborDecoder, errs[2] = cbor.DecOptions{
		MaxArrayElements: manifest.MaxList, DupMapKey: cbor.DupMapKeyEnforcedAPF, TagsMd: cbor.TagsForbidden,
		ExtraReturnErrors: cbor.ExtraDecErrorUnknownField, UTF8: cbor.UTF8DecodeInvalid,
		FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
	}.DecMode()
	if err := errors.Join(errs[:]...); err != nil {
		panic(err) // only an invalid option can cause this, and the options are constants
	}
	return c
})

// appendBlock appends a block to file, with the manifest b and the data that e has encoded. It sets b.Types.
// It does not reset e, so the next block needs a new encoder, or it would repeat this block's data and types.
func appendBlock(file []byte, b *blockManifest, e *binary.Encoder) ([]byte, error) {
	b.Types = e.Types
	manifestCBOR, err := cbor.Marshal(b)
	if err = cmp.Or(err, checkSizes(uint64(len(e.Data)), uint64(len(manifestCBOR)))); err != nil {
		return nil, err
	}
	// Run the checks that a load will run, so that no file is written which could not be loaded.
	// Wellformed applies the CBOR decoder's limits, such as the length of a list.
	if err := codec().cborDecoder.Wellformed(manifestCBOR); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLimit, err)
	}
	// NewDecoder is called only to validate the types, such as how deep they nest. The decoder is discarded.
	if _, err := binary.NewDecoder(e.Types, nil, nil); err != nil {
		return nil, err
	}
	return appendCompressed(file, e.Data, manifestCBOR), nil
}

// readBlock reads the next block, and returns its manifest and a decoder of its data.
// changes holds the caller's renames and migrations of types. It may be nil if no value will be decoded.
func readBlock(r io.Reader, changes *binary.TypeChanges) (*blockManifest, *binary.Decoder, error) {
	data, manifestCBOR, err := readCompressed(r)
	if err != nil {
		return nil, nil, err
	}
	b := new(blockManifest)
	if err := codec().cborDecoder.Unmarshal(manifestCBOR, b); errors.As(err, new(*cbor.MaxArrayElementsError)) {
		return nil, nil, fmt.Errorf("%w: %w", ErrLimit, err)
	} else if err != nil {
		return nil, nil, binary.Corrupt("its manifest: %w", err)
	}
	d, err := binary.NewDecoder(b.Types, data, changes)
	return b, d, err
}

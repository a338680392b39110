package save

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
)

// blockManifest is the table of contents of a block, stored as CBOR. A save has one block, and a recording
// has one for every 60 ticks or so. A block is complete in itself: the columns that its manifest lists
// lie in its own data, and Types describes them. frame.go puts both into the file. See docs/format.md.
type blockManifest struct {
	Types []binary.StoredType `cbor:"types,omitempty"`
	Note  string              `cbor:"note,omitempty"`  // only in the first block
	Game  *manifest.Game      `cbor:"game,omitempty"`  // only in a save
	Steps []recordedTick      `cbor:"steps,omitempty"` // only in a recording
}

// blockCodec holds the compressor and the CBOR settings for blocks. They are costly to make,
// so a process has one set, which any goroutine may use.
type blockCodec struct {
	compressor   *zstd.Encoder
	decompressor *zstd.Decoder
	cborDecoder  cbor.DecMode
}

var sharedBlockCodec = sync.OnceValues(func() (c blockCodec, err error) {
	var errs [3]error
	c.compressor, errs[0] = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(2))
	c.decompressor, errs[1] = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(MaxSize))
	c.cborDecoder, errs[2] = cbor.DecOptions{
		MaxArrayElements: manifest.MaxList, DupMapKey: cbor.DupMapKeyEnforcedAPF, TagsMd: cbor.TagsForbidden,
		ExtraReturnErrors: cbor.ExtraDecErrorUnknownField, UTF8: cbor.UTF8DecodeInvalid,
		FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
	}.DecMode()
	return c, errors.Join(errs[:]...)
})

// appendBlock appends a block to file, made of the manifest b and the data that e has encoded. The encoder must not be used again.
func appendBlock(file []byte, b *blockManifest, e *binary.Encoder) ([]byte, error) {
	c, err := sharedBlockCodec()
	if err != nil {
		return nil, err
	}
	b.Types = e.Types
	manifest, err := cbor.Marshal(b)
	if err == nil {
		err = checkSizes(uint64(len(e.Data)), uint64(len(manifest)))
	}
	if err != nil {
		return nil, err
	}
	// Run a reader's checks, so that no file is written which could not be loaded.
	if err := c.cborDecoder.Wellformed(manifest); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLimit, err)
	}
	if _, err := binary.NewDecoder(e.Types, nil, nil); err != nil {
		return nil, err
	}
	return c.appendFrame(file, e.Data, manifest), nil
}

// readBlock reads the next block, and returns its manifest and a decoder for the columns that it lists.
func readBlock(r io.Reader, changes *binary.TypeChanges) (*blockManifest, *binary.Decoder, error) {
	c, err := sharedBlockCodec()
	if err != nil {
		return nil, nil, err
	}
	data, manifest, err := c.readFrame(r)
	if err != nil {
		return nil, nil, err
	}
	b := new(blockManifest)
	if err := c.cborDecoder.Unmarshal(manifest, b); errors.As(err, new(*cbor.MaxArrayElementsError)) {
		return nil, nil, fmt.Errorf("%w: %w", ErrLimit, err)
	} else if err != nil {
		return nil, nil, binary.Corrupt("its manifest: %w", err)
	}
	d, err := binary.NewDecoder(b.Types, data, changes)
	return b, d, err
}

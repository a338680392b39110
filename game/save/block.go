package save

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
)

// blockManifest is the table of contents of a block, stored as CBOR. A save has one block, and a recording
// has one for every 60 ticks or so. A block is complete in itself: the columns that its manifest lists
// lie in its own data, and Types describes them. See docs/format.md.
type blockManifest struct {
	Types []binary.StoredType `cbor:"types,omitempty"`
	Note  string              `cbor:"note,omitempty"`  // only in the first block
	Game  *manifest.Game      `cbor:"game,omitempty"`  // only in a save
	Steps []recordedTick      `cbor:"steps,omitempty"` // only in a recording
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

// appendBlock appends a block to file, made of the manifest b and the data that e has encoded. The encoder must not be used again.
func appendBlock(file []byte, b *blockManifest, e *binary.Encoder) ([]byte, error) {
	b.Types = e.Types
	manifest, err := cbor.Marshal(b)
	if err = cmp.Or(err, checkSizes(uint64(len(e.Data)), uint64(len(manifest)))); err != nil {
		return nil, err
	}
	// Run a reader's checks, so that no file is written which could not be loaded.
	if err := codec().cborDecoder.Wellformed(manifest); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLimit, err)
	}
	if _, err := binary.NewDecoder(e.Types, nil, nil); err != nil {
		return nil, err
	}
	return appendCompressed(file, e.Data, manifest), nil
}

// readBlock reads the next block, and returns its manifest and a decoder for the columns that it lists.
func readBlock(r io.Reader, changes *binary.TypeChanges) (*blockManifest, *binary.Decoder, error) {
	data, manifest, err := readCompressed(r)
	if err != nil {
		return nil, nil, err
	}
	b := new(blockManifest)
	if err := codec().cborDecoder.Unmarshal(manifest, b); errors.As(err, new(*cbor.MaxArrayElementsError)) {
		return nil, nil, fmt.Errorf("%w: %w", ErrLimit, err)
	} else if err != nil {
		return nil, nil, binary.Corrupt("its manifest: %w", err)
	}
	d, err := binary.NewDecoder(b.Types, data, changes)
	return b, d, err
}

// In the file, a block is a header and then the block's data and manifest, compressed together. The header
// is four little-endian uint32s: the compressed size, the sizes of the data and of the manifest, and a checksum.
const (
	blockHeaderSize = 16
	maxManifestSize = 32 << 20
)

// checkSizes returns [ErrLimit] if a block's data and manifest, in bytes before compression, are too large.
func checkSizes(data, manifest uint64) error {
	if manifest > maxManifestSize || data+manifest > MaxSize {
		return fmt.Errorf("%w: it has %d bytes of data and %d of manifest, and the limits are %d MiB in all and %d MiB",
			ErrLimit, data, manifest, MaxSize>>20, maxManifestSize>>20)
	}
	return nil
}

// checksum is the CRC-32 of a block's three sizes and its compressed bytes.
func checksum(sizes, compressed []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(sizes), crc32.IEEETable, compressed)
}

// appendCompressed appends a block's header and compressed bytes to file. It may write to the spare capacity of data.
// The caller has run checkSizes, so every size is near or below MaxSize, and fits in a uint32.
func appendCompressed(file, data, manifest []byte) []byte {
	at := len(file)
	file = append(file, make([]byte, blockHeaderSize)...) // filled in below, once the compressed size is known
	file = codec().compressor.EncodeAll(append(data, manifest...), file)
	h, compressed := file[at:], file[at+blockHeaderSize:]
	le.PutUint32(h[0:], uint32(len(compressed)))
	le.PutUint32(h[4:], uint32(len(data)))
	le.PutUint32(h[8:], uint32(len(manifest)))
	le.PutUint32(h[12:], checksum(h[:12], compressed))
	return file
}

// readCompressed reads and decompresses one block, and reads no byte past its end.
// It checks the sizes before it allocates, and the checksum before it decompresses.
func readCompressed(r io.Reader) (data, manifest []byte, err error) {
	var h [blockHeaderSize]byte
	if _, err := io.ReadFull(r, h[:]); err != nil {
		return nil, nil, asTruncated(err)
	}
	compressedSize, dataSize, manifestSize := uint64(le.Uint32(h[0:])), uint64(le.Uint32(h[4:])), uint64(le.Uint32(h[8:]))
	if err := checkSizes(dataSize, manifestSize); err != nil {
		return nil, nil, err
	}
	size := dataSize + manifestSize
	// Data that does not compress grows by zstd's own headers: under 0.4%, plus a few bytes.
	// This bound is well above that, and keeps a damaged header from making us read gigabytes.
	if compressedSize > size+size/64+1024 {
		return nil, nil, binary.Corrupt("%d bytes do not compress to %d", size, compressedSize)
	}
	// The header may be false, so reserve at most 16 MiB on its word. Past that, the buffer grows as bytes arrive.
	var compressed bytes.Buffer
	compressed.Grow(int(min(compressedSize, 16<<20)) + bytes.MinRead)
	if _, err := io.CopyN(&compressed, r, int64(compressedSize)); err != nil {
		return nil, nil, asTruncated(err)
	}
	if checksum(h[:12], compressed.Bytes()) != le.Uint32(h[12:]) {
		return nil, nil, binary.Corrupt("its checksum is wrong")
	}
	const slack = 16 // spare capacity that lets zstd use its fast copy loop up to the last byte
	all, err := codec().decompressor.DecodeAll(compressed.Bytes(), make([]byte, 0, size+slack))
	if err != nil {
		return nil, nil, binary.Corrupt("decompressing: %w", err)
	}
	if uint64(len(all)) != size {
		return nil, nil, binary.Corrupt("it has %d bytes in place of %d", len(all), size)
	}
	return all[:dataSize], all[dataSize:], nil
}

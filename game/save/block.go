package save

import (
	"bytes"
	stdbinary "encoding/binary"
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

const (
	blockHeaderSize = 16 // three sizes and a checksum
	maxManifest     = 32 << 20
)

var le = stdbinary.LittleEndian

// block is the manifest of one block.
type block struct {
	Shapes []binary.Shape `cbor:"types,omitempty"`
	Note   string         `cbor:"note,omitempty"`  // in the first block
	Game   *manifest.Game `cbor:"game,omitempty"`  // of a save
	Steps  []step         `cbor:"steps,omitempty"` // of a recording
}

// codecs are made once, and any goroutine may use them.
type codecs struct {
	pack      *zstd.Encoder
	unpack    *zstd.Decoder
	manifests cbor.DecMode
}

var sharedCodecs = sync.OnceValues(func() (c codecs, err error) {
	var errs [3]error
	c.pack, errs[0] = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(2))
	c.unpack, errs[1] = zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(MaxSize))
	c.manifests, errs[2] = cbor.DecOptions{
		MaxArrayElements: manifest.MaxList, DupMapKey: cbor.DupMapKeyEnforcedAPF, TagsMd: cbor.TagsForbidden,
		ExtraReturnErrors: cbor.ExtraDecErrorUnknownField, UTF8: cbor.UTF8DecodeInvalid,
		FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
	}.DecMode()
	return c, errors.Join(errs[:]...)
})

func checkSizes(data, manifest uint64) error {
	if manifest > maxManifest || data+manifest > MaxSize {
		return fmt.Errorf("%w: it has %d bytes of data and %d of manifest, and the limits are %d MiB in all and %d MiB",
			ErrLimit, data, manifest, MaxSize>>20, maxManifest>>20)
	}
	return nil
}

func checksum(sizes, packed []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(sizes), crc32.IEEETable, packed)
}

// appendBlock uses up the encoder.
func appendBlock(file []byte, b *block, e *binary.Encoder) ([]byte, error) {
	c, err := sharedCodecs()
	if err != nil {
		return nil, err
	}
	b.Shapes = e.Shapes
	manifest, err := cbor.Marshal(b)
	if err == nil {
		err = checkSizes(uint64(len(e.Data)), uint64(len(manifest)))
	}
	if err != nil {
		return nil, err
	}
	// What a reader would refuse is not written.
	if err := c.manifests.Wellformed(manifest); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLimit, err)
	}
	if _, err := binary.NewDecoder(e.Shapes, nil, nil); err != nil {
		return nil, err
	}
	return c.appendPacked(file, e.Data, manifest), nil
}

func (c codecs) appendPacked(file, data, manifest []byte) []byte {
	at := len(file)
	file = c.pack.EncodeAll(append(data, manifest...), append(file, make([]byte, blockHeaderSize)...))
	h, packed := file[at:], file[at+blockHeaderSize:]
	le.PutUint32(h[0:], uint32(len(packed)))
	le.PutUint32(h[4:], uint32(len(data)))
	le.PutUint32(h[8:], uint32(len(manifest)))
	le.PutUint32(h[12:], checksum(h[:12], packed))
	return file
}

func readBlock(r io.Reader, rules *binary.Rules) (*block, *binary.Decoder, error) {
	c, err := sharedCodecs()
	if err != nil {
		return nil, nil, err
	}
	data, manifest, err := c.readPacked(r)
	if err != nil {
		return nil, nil, err
	}
	b := new(block)
	if err := c.manifests.Unmarshal(manifest, b); errors.As(err, new(*cbor.MaxArrayElementsError)) {
		return nil, nil, fmt.Errorf("%w: %w", ErrLimit, err)
	} else if err != nil {
		return nil, nil, binary.Corrupt("its manifest: %w", err)
	}
	d, err := binary.NewDecoder(b.Shapes, data, rules)
	return b, d, err
}

func (c codecs) readPacked(r io.Reader) (data, manifest []byte, err error) {
	var h [blockHeaderSize]byte
	if _, err := io.ReadFull(r, h[:]); err != nil {
		return nil, nil, cutShort(err)
	}
	packedSize, dataSize, manifestSize := uint64(le.Uint32(h[0:])), uint64(le.Uint32(h[4:])), uint64(le.Uint32(h[8:]))
	if err := checkSizes(dataSize, manifestSize); err != nil {
		return nil, nil, err
	}
	size := dataSize + manifestSize
	if packedSize > size+size/64+1024 {
		return nil, nil, binary.Corrupt("%d bytes do not compress to %d", size, packedSize)
	}
	var packed bytes.Buffer // it grows with what arrives, not with what the header claims
	packed.Grow(int(min(packedSize, 16<<20)) + bytes.MinRead)
	if _, err := io.CopyN(&packed, r, int64(packedSize)); err != nil {
		return nil, nil, cutShort(err)
	}
	if checksum(h[:12], packed.Bytes()) != le.Uint32(h[12:]) {
		return nil, nil, binary.Corrupt("its checksum is wrong")
	}
	const slack = 16 // with which the library takes its fast path to the end
	all, err := c.unpack.DecodeAll(packed.Bytes(), make([]byte, 0, size+slack))
	if err != nil {
		return nil, nil, binary.Corrupt("decompressing: %w", err)
	}
	if uint64(len(all)) != size {
		return nil, nil, binary.Corrupt("it has %d bytes in place of %d", len(all), size)
	}
	return all[:dataSize], all[dataSize:], nil
}

package input

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// MaxDelta is the most bytes in the Data of a [Delta]. Commands and held controls that do not fit follow in the next tick's, and taps are dropped.
const MaxDelta = 512

// The Data of a [Delta] is a list of operations. Recordings hold it, so it is part of their format.
// The first byte of an operation has its kind in the top three bits. Numbers are little-endian.
//
//	opSet       bit 4: in Controls; bits 0 to 3: the entry's index in the player's State.Next. Then the value, in 255ths
//	opSetNamed  bit 4 likewise; bit 0: no press is counted. Then the value, and the name: a byte of length, and the text
//	opCursor    x and y as float32
//	opAim       likewise
//	opCommand   the hash of the event's type as uint32, the length as uint16, and the event as JSON
const (
	opSet = iota
	opSetNamed
	opCursor
	opAim
	opCommand

	opShift    = 5
	controlBit = 1 << 4
	noPressBit = 1
	fullValue  = math.MaxUint8
)

// levelChange gives an action or a control a new strength.
type levelChange struct {
	name    string
	control bool
	value   uint8 // in 255ths
	noPress bool  // it goes down with no press, as a key that was held while a dialog closed
}

func (l levelChange) listIn(r *Record) *Entries {
	if l.control {
		return &r.Controls
	}
	return &r.Active
}

// applyTo makes the change. It reports whether the action or control is then down, and whether that counts as a press or a release.
func (l levelChange) applyTo(r *Record) (down, isEdge bool) {
	list := l.listIn(r)
	isEdge = list.set(l.name, float32(l.value)/fullValue)
	if down = list.get(l.name).Down; isEdge && down && l.noPress {
		list.findOrFree(l.name).Presses--
		return true, false
	}
	return down, isEdge
}

// releasesOf yields the changes that bring a record to rest.
func releasesOf(r *Record) iter.Seq[levelChange] {
	return func(yield func(levelChange) bool) {
		for _, control := range [...]bool{false, true} {
			for e := range (levelChange{control: control}).listIn(r).all() {
				if e.Value != 0 && !yield(levelChange{name: e.Name, control: control}) {
					return
				}
			}
		}
	}
}

// appendLevel appends the operation for a change to the record that the simulation has for the player.
func appendLevel(data []byte, l levelChange, to *Record) []byte {
	var flags byte
	if l.control {
		flags = controlBit
	}
	if i := slices.IndexFunc(l.listIn(to)[:], func(e Entry) bool { return e.Name == l.name }); i >= 0 && !l.noPress {
		return append(data, opSet<<opShift|flags|byte(i), l.value)
	}
	if l.noPress {
		flags |= noPressBit
	}
	return append(append(data, opSetNamed<<opShift|flags, l.value, byte(len(l.name))), l.name...)
}

func appendPoint(data []byte, kind byte, p mgl32.Vec2) []byte {
	data = binary.LittleEndian.AppendUint32(append(data, kind<<opShift), math.Float32bits(p[0]))
	return binary.LittleEndian.AppendUint32(data, math.Float32bits(p[1]))
}

const commandHeader = 7

func appendCommand(data []byte, commandType uint32, payload []byte) []byte {
	data = binary.LittleEndian.AppendUint32(append(data, opCommand<<opShift), commandType)
	return append(binary.LittleEndian.AppendUint16(data, uint16(len(payload))), payload...)
}

// operation is a decoded operation. Its kind says which other fields are set.
type operation struct {
	kind        byte
	level       levelChange
	point       mgl32.Vec2
	commandType uint32
	payload     []byte
}

// readOp decodes the first operation of some data, which may come from another machine, for a player's record.
// It reports false if the operation is cut short or cannot be right.
func readOp(data []byte, r *Record) (op operation, rest []byte, ok bool) {
	head, size := data[0], 1
	op.kind, op.level.control = head>>opShift, head&controlBit != 0
	switch {
	case op.kind == opSet && len(data) >= 2:
		op.level.name, op.level.value, size = op.level.listIn(r)[head%MaxActive].Name, data[1], 2
		ok = op.level.name != ""
	case op.kind == opSetNamed && len(data) >= 3 && len(data) >= 3+int(data[2]):
		size = 3 + int(data[2])
		op.level.name, op.level.value, op.level.noPress = string(data[3:size]), data[1], head&noPressBit != 0
		ok = Control(op.level.name).Valid() == op.level.control
	case (op.kind == opCursor || op.kind == opAim) && len(data) >= 9:
		op.point = mgl32.Vec2{math.Float32frombits(binary.LittleEndian.Uint32(data[1:])), math.Float32frombits(binary.LittleEndian.Uint32(data[5:]))}
		size, ok = 9, checkPoint(op.point) == nil
	case op.kind == opCommand && len(data) >= commandHeader:
		size = commandHeader + int(binary.LittleEndian.Uint16(data[5:]))
		if ok = len(data) >= size; ok {
			op.commandType, op.payload = binary.LittleEndian.Uint32(data[1:]), data[commandHeader:size]
		}
	}
	if !ok {
		return op, nil, false
	}
	return op, data[size:], true
}

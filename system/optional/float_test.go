package optional_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"math"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/optional"
)

func TestZeroIsNotUnset(t *testing.T) {
	zero := optional.Of(0)
	if !zero.IsSet() || zero == (optional.Float{}) || math.Signbit(float64(zero.Or(1))) || zero != optional.Of(-zero.Or(1)) {
		t.Errorf("zero is %#v, and reads as %v", zero, zero.Or(1))
	}
}

func TestAFloatSurvivesJSONCBORAndGob(t *testing.T) {
	type holder struct{ Values [4]optional.Float }
	want := holder{[4]optional.Float{{}, optional.Of(0), optional.Of(0.1), optional.Of(-3e38)}}
	var fromJSON, fromCBOR, fromGob holder
	var stream bytes.Buffer
	text, jsonErr := json.Marshal(want)
	data, cborErr := cbor.Marshal(want)
	must.OK(t, jsonErr, cborErr, json.Unmarshal(text, &fromJSON), cbor.Unmarshal(data, &fromCBOR),
		gob.NewEncoder(&stream).Encode(want), gob.NewDecoder(&stream).Decode(&fromGob))
	if fromJSON != want || fromCBOR != want || fromGob != want || string(text) != `{"Values":[null,0,0.1,-3e+38]}` {
		t.Errorf("%v came back as %v from %s, %v from CBOR and %v from gob", want, fromJSON, text, fromCBOR, fromGob)
	}
}

func TestASavedFloatWhoseZeroWasADefaultLoadsAsOne(t *testing.T) {
	before, after := game.New(game.Seed(1)), game.New()
	var id entity.ID
	{
		type Engine struct{ Throttle, Mixture float32 }
		var err error
		id, err = before.AddEntity(Engine{Mixture: 0.5})
		must.OK(t, err)
	}
	type Engine struct{ Throttle, Mixture optional.Float }
	var file bytes.Buffer
	must.OK(t, after.AddTypes(Engine{}), save.Write(&file, before), save.Read(&file, after))
	if got, _ := entity.Value[Engine](after.World(), id); got != (Engine{Mixture: optional.Of(0.5)}) || after.Hash() != before.Hash() {
		t.Errorf("loaded %v, with the hash %x in place of %x", got, after.Hash(), before.Hash())
	}
}

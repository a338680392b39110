package save_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestAStreamIsReadNoFurtherThanOneFile(t *testing.T) {
	g := game.New()
	file := saved(t, g)
	var recording bytes.Buffer
	recorder, err := save.Record(&recording, g)
	must.OK(t, err, g.Step(130), recorder.Stop())
	for name, c := range map[string]struct {
		file []byte
		read func(io.Reader) error
	}{
		"Read":      {file, func(r io.Reader) error { return save.Read(r, game.New()) }},
		"ReadNote":  {file, func(r io.Reader) error { _, err := save.ReadNote(r); return err }},
		"DiffSaves": {file, func(r io.Reader) error { _, err := save.DiffSaves(r, bytes.NewReader(file)); return err }},
		"Replay":    {recording.Bytes(), func(r io.Reader) error { return save.Replay(r, game.New()) }},
	} {
		t.Run(name, func(t *testing.T) {
			sent := bytes.NewReader(bytes.Repeat(c.file, 2))
			connection := io.MultiReader(sent, iotest.ErrReader(errors.New("this read would block")))
			if must.OK(t, c.read(connection), c.read(connection)); sent.Len() != 0 {
				t.Errorf("%d bytes are left", sent.Len())
			}
		})
	}
}

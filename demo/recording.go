package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
)

// playAndRecord is playFile for -record: it also writes a recording. The recording's
// note holds the script's text, from which a replay sets the game up again.
func (c *command) playAndRecord(file string, opts ...script.Option) (result script.Result, err error) {
	text := []byte(c.game.note)
	if file != "" {
		if text, err = os.ReadFile(file); err != nil {
			return result, err
		}
	}
	recording := recordingFile{path: c.record}
	result, err = c.playFile(file, append(opts, script.Record(&recording, save.Note(string(text))))...)
	if recording.file != nil {
		err = errors.Join(err, recording.file.Close())
	}
	return result, err
}

// recordingFile creates its file at the first write, so that a script that cannot start leaves an older recording intact.
type recordingFile struct {
	path string
	file *os.File // nil before the first write
}

func (r *recordingFile) Write(data []byte) (n int, err error) {
	if r.file == nil {
		if err := checkReplaceable(r.path); err != nil {
			return 0, err
		}
		if r.file, err = os.Create(r.path); err != nil {
			return 0, err
		}
	}
	return r.file.Write(data)
}

// checkReplaceable refuses a file that Diorama did not write, such as the script in "-record story.yaml".
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose, and creating it reports any error
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := save.ReadNote(file); err != nil {
		return fmt.Errorf("-record replaces only a recording, so %s is left as it is: %w", path, err)
	}
	return nil
}

// playRecording is playFile for -replay: the script only sets the game up, and the recording plays it. If file is empty,
// the script is the game's that the recording's note names, or else the one in the note, with assets from the working directory.
func (c *command) playRecording(file string, opts ...script.Option) (result script.Result, err error) {
	recording, err := os.Open(c.replay)
	if err != nil {
		return result, err
	}
	defer recording.Close()
	var head bytes.Buffer // the bytes that ReadNote consumes, which the replay must read again
	text, err := save.ReadNote(io.TeeReader(recording, &head))
	if err != nil {
		return result, &os.PathError{Op: "replaying", Path: c.replay, Err: err}
	}
	opts = append(opts, script.Replay(io.MultiReader(&head, recording)))
	recorded := slices.IndexFunc(games, func(g *demoGame) bool { return g.note == text })
	switch {
	case file != "":
		return script.PlayFile(file, opts...)
	case recorded >= 0:
		return games[recorded].playthrough(opts...)
	case text == "": // the first release's recordings of Sunstone
		return playSunstone(sunstone.BuildPlain, opts)
	}
	return script.Play(c.replay, bytes.NewBufferString(text), append(opts, script.Assets(os.DirFS(".")))...)
}

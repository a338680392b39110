package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/script"
)

// withRecording returns a playFunc that also writes a recording to path. The recording's
// note holds the script's text, from which a replay sets the game up again.
func withRecording(play playFunc, path string, scripts []string) playFunc {
	return func(more ...script.Option) (result script.Result, err error) {
		var text []byte // empty for Sunstone's embedded script
		if len(scripts) > 0 {
			if text, err = os.ReadFile(scripts[0]); err != nil {
				return result, err
			}
		}
		file := recordingFile{path: path}
		result, err = play(append(more, script.Record(&file, save.Note(string(text))))...)
		return result, errors.Join(err, file.close())
	}
}

// recordingFile creates its file at the first write, so that a script that cannot start leaves an older recording intact.
type recordingFile struct {
	path string
	file *os.File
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

func (r *recordingFile) close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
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

// withReplay returns a playFunc that replays the recording at path. If the command line gave no script, the game is
// set up by the script in the recording's note, with assets from the working directory. An empty note means Sunstone.
func withReplay(play playFunc, path string, scriptGiven bool) playFunc {
	return func(more ...script.Option) (result script.Result, err error) {
		file, err := os.Open(path)
		if err != nil {
			return result, err
		}
		defer file.Close()
		var head bytes.Buffer
		text, err := save.ReadNote(io.TeeReader(file, &head))
		if err != nil {
			return result, &os.PathError{Op: "replaying", Path: path, Err: err}
		}
		more = append(more, script.Replay(io.MultiReader(&head, file)))
		if scriptGiven || text == "" {
			return play(more...)
		}
		return script.Play(path, bytes.NewBufferString(text), append(more, script.Assets(os.DirFS(".")))...)
	}
}

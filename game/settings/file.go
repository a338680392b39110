package settings

import (
	"errors"
	"fmt"
	"hash/crc64"
	"io"
	"io/fs"
	"maps"

	"github.com/diorama/diorama/game/internal/userdata"
	"github.com/diorama/diorama/internal/gamestate"
)

// file is a game's settings file. After Open, only the writer's goroutine uses its methods.
type file struct {
	userdata.File
	gameName string
	report   func(error)

	values     gamestate.SettingValues // as last read or written
	lastDamage string                  // the last report, which is not repeated when a write reads the same file again
	// unreadable is why the file could not be read at the start. The game then runs on defaults, so nothing
	// is written: a high score that beat only the default must not replace the player's if the file becomes readable.
	unreadable error
}

// read returns the file's content, or nil if there is no file.
func (f *file) read() ([]byte, error) {
	r, err := f.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer r.Close()
	content, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d bytes", f, MaxBytes)
	}
	return content, err
}

// load reads the file into f.values, and returns its content. If the file is damaged, load keeps
// a copy and reports that, and f.values stay. An error means that the file must not be replaced.
func (f *file) load() ([]byte, error) {
	content, err := f.read()
	if err != nil || content == nil {
		return nil, err
	}
	values, damage := parse(content)
	if damage != nil {
		return content, f.backUpDamaged(content, damage)
	}
	f.values = values
	return content, nil
}

// backUpDamaged copies a damaged file, and reports the damage. The copy is named for its
// content, so that it replaces no other, and starting the game again makes no second one.
func (f *file) backUpDamaged(content []byte, damage error) error {
	backup := userdata.Text(f.gameName, fmt.Sprintf("settings-damaged-%016x", crc64.Checksum(content, crc64.MakeTable(crc64.ISO))), ".json")
	if err := backup.Write(content); err != nil {
		return fmt.Errorf("%s: %w: %w; and it cannot be copied: %w", f, ErrDamaged, damage, err)
	}
	if err := fmt.Errorf("%s: %w: %w; a copy is kept as %s", f, ErrDamaged, damage, backup); err.Error() != f.lastDamage {
		f.lastDamage = err.Error()
		f.report(err)
	}
	return nil
}

// update replaces some of the values in the file, and keeps what other processes or the player have put in the rest.
func (f *file) update(changes gamestate.SettingValues) error {
	if f.unreadable != nil {
		return f.unreadable
	}
	unlock, err := userdata.Lock(f.File)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := f.load(); err != nil {
		return err
	}
	maps.Copy(f.values, changes)
	content, err := format(f.values)
	if err != nil {
		return err
	}
	return f.Write(content)
}

package sound

import (
	"fmt"

	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/system/sound/internal/audio"
)

// clipCache holds the files that a game has loaded. Only the game's goroutine uses it.
type clipCache struct {
	assets *assetfs.Source
	loaded map[string]*audio.Clip
	// silenced has a placeholder for each bad file that the game goes on without, so that the file is not read again for every sound.
	silenced map[string]*audio.Clip
}

func newClipCache(assets *assetfs.Source) clipCache {
	return clipCache{assets, map[string]*audio.Clip{}, map[string]*audio.Clip{}}
}

// load reads and checks a file, unless it is loaded already.
func (c *clipCache) load(file string) error {
	if c.loaded[file] != nil {
		return nil
	}
	data, err := assetfs.ReadFile(c.assets.FS(), file)
	if err != nil {
		return fileError(file, err)
	}
	clip, err := audio.Decode(data)
	if err != nil {
		return formatError(file, err)
	}
	c.loaded[file] = clip
	return nil
}

// get returns the clip to play for a file, and loads it if need be.
func (c *clipCache) get(file string) (*audio.Clip, error) {
	if clip := c.loaded[file]; clip != nil {
		return clip, nil
	}
	if clip := c.silenced[file]; clip != nil {
		return clip, nil
	}
	if err := c.load(file); err != nil {
		err = c.silence(file, err)
		return c.silenced[file], err
	}
	return c.loaded[file], nil
}

// silence replaces a bad file with silence if the game tolerates bad assets. Otherwise it returns the file's error.
func (c *clipCache) silence(file string, err error) error {
	if !c.assets.Tolerate(err) {
		return err
	}
	delete(c.loaded, file)
	c.silenced[file] = audio.Silence()
	return nil
}

func fileError(file string, err error) error { return fmt.Errorf("sound %q: %w", file, err) }

// formatError wraps an error of package audio in [ErrFormat].
func formatError(file string, err error) error {
	return fileError(file, fmt.Errorf("%w: %w", ErrFormat, err))
}

package sound

import (
	"cmp"
	"fmt"

	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/system/sound/internal/audio"
)

// clipCache holds the files that a game has loaded. Only the game's goroutine uses it.
type clipCache struct {
	assets *assetfs.Source
	from   int // the generation of the assets when the files were read
	loaded map[string]*audio.Clip
	// silenced has a placeholder for each bad file that the game goes on without, so that the file is not read again for every sound.
	silenced map[string]*audio.Clip

	// A game activates its first scene, and so starts its music, before it opens the window that tolerates bad files.
	// So until the first tick a bad file is silent, and its error waits in undecided.
	started   bool
	undecided []badFile
}

func newClipCache(assets *assetfs.Source) clipCache {
	return clipCache{assets: assets, loaded: map[string]*audio.Clip{}, silenced: map[string]*audio.Clip{}}
}

// dropOutdated forgets every file if the game has been given other assets. The sounds that are playing go on.
func (c *clipCache) dropOutdated() {
	if generation := c.assets.Generation(); generation != c.from {
		clear(c.loaded)
		clear(c.silenced)
		c.from = generation
	}
}

// load reads and checks a file, unless it is loaded already.
func (c *clipCache) load(file string) error {
	if c.dropOutdated(); c.loaded[file] != nil {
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
	c.dropOutdated()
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
	switch {
	case c.assets.Tolerate(err):
	case !c.started:
		c.undecided = append(c.undecided, badFile{file, err})
	default:
		return err
	}
	delete(c.loaded, file)
	c.silenced[file] = audio.Silence()
	return nil
}

// start is called on the first tick. It returns the error of a file that was found to be bad before that, unless the game now tolerates it.
func (c *clipCache) start() (err error) {
	for _, bad := range c.undecided {
		if !c.assets.Tolerate(bad.err) {
			delete(c.silenced, bad.file)
			err = cmp.Or(err, bad.err)
		}
	}
	c.started, c.undecided = true, nil
	return err
}

func fileError(file string, err error) error { return fmt.Errorf("sound %q: %w", file, err) }

// formatError wraps an error of package audio in [ErrFormat].
func formatError(file string, err error) error {
	return fileError(file, fmt.Errorf("%w: %w", ErrFormat, err))
}

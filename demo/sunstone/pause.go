package sunstone

import (
	"errors"

	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// pausing pushes the pause menu over a level, which stands still and is still drawn.
func pausing() system.System {
	return input.OnPress("pause", func(c *system.Context) error {
		if fadingOut(c) {
			return nil
		}
		return scene.StageOf(c).PushScene(pause)
	})
}

// autoPausing pauses a level when the window loses the focus, and when there is a question about closing it.
func autoPausing() system.System {
	return system.New("auto-pause", func(c *system.Context) error {
		pauseIf := func(condition bool) {
			if condition {
				c.Fail(scene.StageOf(c).PushScene(pause))
			}
		}
		system.On(c, func(e input.FocusChanged) { pauseIf(!e.Focused) })
		system.On(c, func(system.Computation) { pauseIf(closing(c)) })
		return nil
	})
}

// resume closes the pause menu. It restarts the scene, so that the menu next opens on its first row.
func resume(c *system.Context) error {
	return errors.Join(popPause(c), scene.StageOf(c).RestartScene(pause))
}

func quitToTitle(c *system.Context) error {
	stage := scene.StageOf(c)
	return errors.Join(popPause(c), stage.SwitchScene(stage.ActiveScenes()[0], title))
}

// popPause pops the pause menu, unless another key in the same tick has asked for that already.
func popPause(c *system.Context) error {
	err := scene.StageOf(c).PopScene()
	return ifElse(errors.Is(err, scene.ErrState), nil, err)
}

// paused reports whether a system's scene is under the pause menu.
func paused(c *system.Context) bool {
	is, _ := scene.StageOf(c).IsPaused(c.Scene())
	return is
}

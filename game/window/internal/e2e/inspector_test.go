//go:build e2e

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/inspect"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// markup is used for names and values, which the page must show as text and never parse as HTML.
const markup = `<img id=planted src=x onerror=console.log(1)>`

type caption struct{ Text string }

// inspectedGame runs a paused game in which a red ship moves ten units a tick, and returns the address of its page.
func inspectedGame(t *testing.T) (*game.Game, string) {
	t.Helper()
	g := game.New()
	must.OK(t, gametest.Scene(markup, gametest.System(motion.System()), gametest.System(render.System()),
		gametest.System(system.New(markup, func(c *system.Context) error {
			bus := eventbus.Of[caption](c.Bus())
			system.On(c, func(system.Computation) { bus.Publish(caption{markup}) })
			return nil
		})),
		gametest.Entity("ship", transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{600, 0}},
			render.Sprite{Size: optional.XY(4, 4), Tint: render.RGB(255, 0, 0)}),
		gametest.Child("ship", markup, caption{markup}))(g))
	for range 150 {
		_, err := g.AddEntity(entity.Name("rock"))
		must.OK(t, err)
	}
	g.Engine().Pause()
	inspector, err := inspect.Serve(g)
	must.OK(t, err)
	ended := make(chan error)
	go func() { ended <- g.Start(context.Background()) }()
	t.Cleanup(func() {
		g.Stop()
		must.OK(t, errors.Join(<-ended, inspector.Close()))
	})
	return g, inspector.URL()
}

func (b *tab) visit(url string) {
	b.t.Helper()
	must.OK(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(1440, 860), chromedp.Navigate(url)))
}

// waitForValue waits until the value of a JavaScript expression contains a text.
func (b *tab) waitForValue(expression, text string) {
	b.t.Helper()
	eventually(b.t, func() error {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if err == nil && !strings.Contains(got, text) {
			err = fmt.Errorf("%s is %q, without %q", expression, got, text)
		}
		return err
	})
}

// waitForText waits until the element that a CSS selector picks shows a text.
func (b *tab) waitForText(selector, text string) {
	b.t.Helper()
	b.waitForValue(fmt.Sprintf("(e => e?.value || e?.innerText)(document.querySelector(%q))", selector), text)
}

func (b *tab) click(selector string) {
	b.t.Helper()
	must.OK(b.t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))))
}

// typeInto types over the text of an input.
func (b *tab) typeInto(selector, text string) {
	b.t.Helper()
	b.click(selector)
	b.eval("document.activeElement.select()")
	must.OK(b.t, chromedp.Do(b.ctx, chromedp.KeyEvent(text+kb.Enter)))
}

func TestTheInspector(t *testing.T) {
	const position = `input[name="Transform2d.position"]`
	g, url := inspectedGame(t)
	b := newTab(t, 1)
	b.visit(url)
	shipAt := func(x, y int) {
		t.Helper()
		b.waitForText(position, fmt.Sprintf("[%d, %d]", x, y))
		b.waitForValue(fmt.Sprintf(`document.getElementById("picture").getContext("2d").getImageData(%d, %d, 1, 1).data`, 320+x, 180-y), "255,0,0,255")
	}

	t.Log("select an entity, edit its position, step, and see it move")
	b.waitForText("#status", "paused")
	b.click(".pick")
	shipAt(0, 0)
	b.typeInto(position, "[100, 50]")
	shipAt(100, 50)
	b.click("#step")
	shipAt(110, 50)
	b.waitForText("#tick", "1")
	b.click("#member")
	b.waitForText("#memberships", "entered in the scene, and fits")

	t.Log("a bad edit is refused with its reason")
	b.typeInto(position, "[1, north]")
	b.waitForText(position+" + output", "want a finite number, got north")
	must.OK(t, chromedp.Do(b.ctx, chromedp.KeyEvent(kb.Escape)))
	shipAt(110, 50)

	t.Log("markup stays text")
	b.click(".fold")
	b.click(".list .list .pick")
	// Events are logged only while the page keeps polling, and a slow machine may have held it up during the step.
	b.waitForValue(`document.getElementById("log").children.length > 0 || document.getElementById("step").click()`, "true")
	for _, place := range []string{"#tree", "#name", "#identity", "#components input", "#memberships", "#scenes", "#order", "#log"} {
		b.waitForText(place, markup)
	}
	b.waitForValue(`document.getElementById("planted")`, "null")

	t.Log("events are filtered, and entities searched and paged")
	b.typeInto("#filter", "nothing-like-it")
	b.waitForValue(`document.getElementById("log").children.length === 0`, "true")
	b.typeInto("#search", "roc")
	b.waitForText("#tree .pager", "1–100")
	b.click("#tree .pager button + button")
	b.waitForText("#tree .pager", "101–150")

	t.Log("the page fetched nothing from elsewhere")
	b.waitForValue(`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`, "true")

	t.Log("a page of another origin can neither read nor change the game")
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><script type="module">
			await fetch("%[1]sapi/control", {method: "POST", mode: "no-cors", body: '{"Do": "resume"}'}).catch(() => {});
			document.title = await fetch("%[1]sapi/state", {method: "POST", body: "{}"}).then(() => "read", () => "refused");
			</script>`, url)
	}))
	defer other.Close()
	b.visit(other.URL)
	b.waitForValue("document.title", "refused")
	paused := make(chan bool)
	g.Do(func() { paused <- g.Engine().Paused() })
	if !<-paused {
		t.Error("the other page resumed the game")
	}

	t.Log("its own page can")
	b.visit(url)
	b.waitForText("#status", "paused")
	b.click("#play")
	b.waitForText("#status", "running")
	b.waitForText("#budget", "a tick")
}

// With -artifacts, go test keeps the picture, which is the manual's.
func TestTheDemoIsInspected(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), build(t, demo), "-headless", "-inspect")
	cmd.Stderr = t.Output()
	out, err := cmd.StdoutPipe()
	must.OK(t, errors.Join(err, cmd.Start()))
	printed := newTranscript()
	go printed.read(out)
	b := newTab(t, 1)
	b.visit(regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(printed.expect(t, "http://")))
	b.waitForText("#status", "paused")
	b.click("#play")
	b.waitForText("#log", "Collected")
	b.waitForValue(`document.getElementById("tick").innerText.replaceAll(",", "") > 440`, "true")
	b.click("#play")
	b.waitForText("#status", "paused")
	b.waitForValue(`[...document.querySelectorAll(".pick")].filter(pick => pick.firstChild.innerText === "player").map(pick => pick.click()).length`, "1")
	b.waitForText("#components", "Health")
	must.OK(t, raster.WritePNG(filepath.Join(t.ArtifactDir(), "inspector.png"), b.capture()))
	must.OK(t, errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()))
}

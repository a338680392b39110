import {ask, repeat} from "./api.js";
import {$, setText} from "./dom.js";

export const refreshFrame = repeat(100, async () => {
  if (!$("live").checked) return 0;
  try {
    const {answer, rest} = await ask("frame");
    const picture = await createImageBitmap(answer), canvas = $("picture");
    Object.assign(canvas, {width: picture.width, height: picture.height}).getContext("2d").drawImage(picture, 0, 0);
    canvas.classList.toggle("enlarged", picture.height < canvas.clientHeight * devicePixelRatio);
    setText($("frame-note"), `${picture.width} × ${picture.height}`);
    picture.close();
    return $("status").className === "paused" ? Math.max(rest, 1000) : rest;
  } catch (error) {
    if (error.status === 422) setText($("frame-note"), error.message);
    return 1000;
  }
});

$("live").onchange = refreshFrame;

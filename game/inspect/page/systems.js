import {drawChart} from "./chart.js";
import {$, count, duration, make, reconcile, setText} from "./dom.js";

const phases = ["Input", "Update", "Move", "Propagate", "React"];
const colours = new Map();

// colourOf gives each system's name a hue of its own, a golden angle from the one before.
function colourOf(name) {
  if (!colours.has(name)) colours.set(name, `oklch(74% 0.13 ${(70 + colours.size * 137.5) % 360})`);
  return colours.get(name);
}

const mean = times => times.reduce((sum, time) => sum + time, 0) / Math.max(times.length, 1);

export function showSystems({Scenes, Stats, Rate}) {
  const ticks = Stats.Ticks ?? [], scenes = new Map((Scenes ?? []).map(scene => [scene.Name, scene]));
  const name = row => JSON.stringify([row.Scene, row.System]), ran = row => row.Ticks.some(Boolean) || row.Frames.some(Boolean);
  const busy = new Set(Stats.Systems.filter(ran).map(name)); // their idle phases would only crowd the table
  const rows = Stats.Systems.filter(row => ran(row) || !busy.has(name(row))).map((row, place) => ({...row, place, colour: colourOf(row.System)}));
  reconcile($("scenes"), Scenes, scene => scene.Name, () => make("span"), (chip, scene) => {
    chip.className = `chip ${scene.Status}`;
    chip.title = `Systems: ${scene.Systems?.join(", ") ?? "none"}`;
    setText(chip, `${scene.Name}: ${scene.Status}`);
  });
  const cell = (_, i) => make("td", {className: i > 2 ? "number" : ""});
  reconcile($("order"), rows, row => row.place, () => make("tr", {}, ...Array.from({length: 7}, cell)), (tr, row) => {
    const scene = scenes.get(row.Scene);
    tr.className = scene?.Disabled?.includes(row.System) ? "disabled" : scene?.Status === "inactive" ? "inactive" : "";
    tr.style.setProperty("--swatch", row.colour);
    [phases[row.Phase + 1], row.Scene || "–", row.System, row.Entities ? count(row.Entities) : "–",
      duration(mean(row.Ticks)), duration(Math.max(0, ...row.Ticks)), duration(mean(row.Frames)),
    ].forEach((text, i) => setText(tr.children[i], text));
  });
  const share = (mean(ticks) * Rate / 1e7).toFixed(1);
  setText($("budget"), ticks.length ? `${duration(mean(ticks))} a tick, ${share}% of the time at ${Rate} Hz` : "");
  drawChart($("chart"), ticks, rows);
}

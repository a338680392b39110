import {duration} from "./dom.js";

const columns = 120;

// ceiling is the first of 1, 2, 5, 10, 20... that is no less than a number.
function ceiling(n) {
  const power = 10 ** Math.floor(Math.log10(n));
  return power * [1, 2, 5, 10].find(factor => factor * power >= n);
}

// drawChart draws a bar for each tick, newest at the right. What no system accounts for is grey.
export function drawChart(canvas, ticks, systems) {
  const {clientWidth: width, clientHeight: height} = canvas, density = devicePixelRatio;
  const pen = Object.assign(canvas, {width: width * density, height: height * density}).getContext("2d");
  if (!ticks.length) return;
  pen.scale(density, density);
  const usual = ticks.toSorted((a, b) => a - b)[Math.floor(ticks.length * 0.95)]; // a rare spike runs off the top
  const top = ceiling(Math.max(usual, 1000)), column = width / columns;
  ticks.forEach((whole, i) => {
    const bar = (from, time, colour) => {
      pen.fillStyle = colour;
      pen.fillRect(width - (ticks.length - i) * column, height * (1 - (from + time) / top), column * 0.8, height * time / top);
    };
    bar(0, whole, "#454d66");
    let below = 0;
    for (const system of systems) {
      bar(below, system.Ticks[i], system.colour);
      below += system.Ticks[i];
    }
  });
  pen.font = "11px system-ui, sans-serif";
  pen.fillStyle = "#11131acc";
  pen.fillRect(0, 0, pen.measureText(duration(top)).width + 12, 18);
  pen.fillStyle = "#e3e6ef";
  pen.fillText(duration(top), 6, 13);
}

// Motion as pictures: a thumbnail of a take, and the live signal.

import { h } from "./dom.js";

const AXES = ["x", "y", "z"];
const GAP_SECONDS = 0.5; // a line across a longer gap would look like a hand at rest

export const peakOf = (traces) => Math.max(1, ...traces.flat(2).map(Math.abs));

// Takes that are drawn with the same `peak` can be compared by size.
export function thumbnail(trace, peak = peakOf([trace])) {
  const line = (values, axis) => {
    const points = values.map((value, at) => `${((100 * at) / (values.length - 1)).toFixed(1)},${(20 - (18 * value) / peak).toFixed(1)}`);
    return h(`polyline.${AXES[axis]}`, { points: points.join(" ") });
  };
  return h("svg.trace", { viewBox: "0 0 100 40", preserveAspectRatio: "none", "aria-hidden": "true" }, trace.map(line));
}

// Each of the `points` is a time, the acceleration, and any rotation.
export function drawSignal(canvas, seconds, points) {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  if (!points.length) return;
  const [newest, ...sensed] = points.at(-1);
  const shown = points.filter(([time]) => newest - seconds <= time && time <= newest);
  const times = shown.map(([time]) => time - newest);
  const channels = sensed.map((_, axis) => shown.map((point) => point[axis + 1] ?? 0));
  const [accel, gyro] = [channels.slice(0, 3), channels.slice(3)];
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const bands = [{ name: "Acceleration", axes: accel, least: 13 }, ...(gyro.length ? [{ name: "Rotation", axes: gyro, least: 2.5 }] : [])];
  const tall = height / bands.length;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { lineWidth: 1.5, lineJoin: "round", font: `11px ${style.fontFamily}`, fillStyle: style.getPropertyValue("--soft") });
  bands.forEach(({ name, axes, least }, band) => {
    const scale = (tall / 2 - 10) / Math.max(least, peakOf([axes]));
    axes.forEach((values, axis) => {
      pen.beginPath();
      values.forEach((value, at) => {
        const place = [width * (1 + times[at] / seconds), tall * (band + 0.5) + 8 - value * scale];
        if (times[at] - times[at - 1] > GAP_SECONDS) pen.moveTo(...place);
        else pen.lineTo(...place);
      });
      pen.strokeStyle = style.getPropertyValue(`--${AXES[axis]}`);
      pen.stroke();
    });
    pen.fillText(name, 10, tall * band + 16);
  });
}

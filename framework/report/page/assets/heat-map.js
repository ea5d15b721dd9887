// A Chart.js plugin that colours a chart's background by score, with a colour bar on its right.
"use strict";

const HEAT_BAR_ROOM = 74;
const HEAT_COLOURS = LOOK.heatColours;

function heatColour(level) {
  const place = Math.min(Math.max(level, 0), 0.9999) * (HEAT_COLOURS.length - 1);
  const [from, to] = HEAT_COLOURS.slice(Math.floor(place));
  return from.map((value, channel) => value + (to[channel] - value) * (place % 1));
}

// Maps scores to levels from 0 to 1. The map is logarithmic in the distance from the best, so good scores differ in colour.
function heatLevels(scores) {
  const sorted = scores.filter((score) => score !== null).sort((a, b) => a - b);
  const span = sorted[Math.floor(0.95 * (sorted.length - 1))] - sorted[0] || 1;
  const unit = Math.max(sorted[Math.floor(0.1 * sorted.length)] - sorted[0], span / 1e4);
  const top = Math.log1p(span / unit);
  return {
    levelOf: (score) => Math.log1p((score - sorted[0]) / unit) / top,
    scoreAt: (level) => sorted[0] + unit * Math.expm1(level * top),
  };
}

function shareAlong(axis, value) {
  const place = axis.kind === "logarithmic" ? Math.log : Number;
  return (place(value) - place(axis.low)) / (place(axis.high) - place(axis.low));
}

// Shepard's weighting by inverse distance, softened so that single points leave no spots.
function interpolatedLevel(points, x, y) {
  let sum = 0;
  let weights = 0;
  for (const point of points) {
    const squared = (point.x - x) * (point.x - x) + (point.y - y) * (point.y - y) + 0.002;
    const weight = 1 / (squared * squared * squared);
    sum += weight * point.level;
    weights += weight;
  }
  return sum / weights;
}

// levelAt(column, row) counts rows from the bottom, and gives null where there is no score.
function heatImage(width, height, levelAt) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const image = new ImageData(width, height);
  for (let row = 0; row < height; ++row) {
    for (let column = 0; column < width; ++column) {
      const level = levelAt(column, row);
      if (Number.isFinite(level)) image.data.set([...heatColour(level), 255], 4 * ((height - 1 - row) * width + column));
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function mapImage(spec, trace, levelOf) {
  const levels = trace.more.score.map((score) => score === null ? null : Math.min(levelOf(score), 1));
  if (trace.style === "surface") {
    const side = 120;
    const points = levels.map((level, i) => ({ level, x: shareAlong(spec.x, trace.x[i]), y: shareAlong(spec.y, trace.y[i]) }));
    return heatImage(side, side, (column, row) => interpolatedLevel(points, (column + 0.5) / side, (row + 0.5) / side));
  }
  // Each pixel takes its nearest grid point, so nothing in an exact map is made up.
  const side = 480;
  const columns = trace.y.filter((y) => y === trace.y[0]).length;
  const nearest = (axis, ticks) => Array.from({ length: side }, (_, pixel) => {
    const gaps = ticks.map((tick) => Math.abs(shareAlong(axis, tick) - (pixel + 0.5) / side));
    return gaps.indexOf(Math.min(...gaps));
  });
  const across = nearest(spec.x, trace.x.slice(0, columns));
  const up = nearest(spec.y, trace.y.filter((_, index) => index % columns === 0));
  return heatImage(side, side, (column, row) => levels[up[row] * columns + across[column]]);
}

function heatMapPlugin(spec, trace) {
  const { levelOf, scoreAt } = heatLevels(trace.more.score);
  const map = mapImage(spec, trace, levelOf);
  const bar = heatImage(1, 64, (_, row) => row / 63);
  return {
    id: "heatMap",
    beforeDatasetsDraw({ ctx, chartArea: { left, right, top, bottom, width, height } }) {
      ctx.save();
      ctx.drawImage(map, left, top, width, height);
      ctx.drawImage(bar, right + 10, top, 10, height);
      Object.assign(ctx, { font: `11px ${Chart.defaults.font.family}`, fillStyle: theme.faint, textAlign: "left", textBaseline: "middle" });
      for (const level of [0, 0.25, 0.5, 0.75, 1]) {
        ctx.fillText(numberText(scoreAt(level), 3) + (level === 1 ? "+" : ""), right + 24, bottom - level * height);
      }
      ctx.restore();
    },
  };
}

// Each style of trace, as Chart.js datasets.
"use strict";

function pointsOf(trace, y = trace.y) {
  return trace.x.map((x, index) => ({ x, y: y[index], index }));
}

function lineOf(trace, options) {
  const colour = colourOf(trace);
  const look = { borderColor: colour, backgroundColor: colour, borderWidth: trace.x.length > 150 ? 1.2 : 2 };
  const shape = { showLine: true, pointRadius: 0, pointHitRadius: 6, borderJoinStyle: "round" };
  return { label: trace.name, trace, data: pointsOf(trace), ...look, ...shape, ...options };
}

function dotsOf(trace, options) {
  const crowded = trace.x.length > 500;
  const backgroundColor = colourOf(trace, trace.colour < 0 ? 0.3 : crowded ? 0.45 : 0.7);
  return lineOf(trace, { showLine: false, pointRadius: crowded ? 2 : 3, borderWidth: 0, backgroundColor, ...options });
}

// A part of a trace that has no legend entry and no tooltip.
function ornament(trace, data, options) {
  return lineOf(trace, { label: "", data, pointHitRadius: 0, pointHoverRadius: 0, ...options });
}

function bandOf(trace) {
  const edge = (name, fill) =>
    ornament(trace, pointsOf(trace, trace.more[name]), { borderWidth: 0, backgroundColor: colourOf(trace, 0.16), fill });
  const borderDash = LOOK.dashes[trace.colour % LOOK.dashes.length]?.split(" ").filter(Boolean).map(Number);
  return [lineOf(trace, { borderDash }), edge("lower", false), edge("upper", "-1")];
}

function barsOf(trace, options) {
  return { type: "bar", label: trace.name, trace, data: pointsOf(trace), backgroundColor: colourOf(trace, 0.85), ...options };
}

function boxOf(trace) {
  const [low, lower, median, upper, high] = trace.box;
  const row = trace.y[0];
  const path = (...corners) => corners.map(([x, offset]) => ({ x, y: row + offset }));
  const outline = path([lower, -0.3], [upper, -0.3], [upper, 0.3], [lower, 0.3], [lower, -0.3]);
  // Points are spread across the box's height, so that equal ones can be told apart.
  const data = pointsOf(trace, trace.y.map((y, index) => y + 0.4 * ((index * 0.618) % 1 - 0.5)));
  return [
    dotsOf(trace, { data, pointRadius: 2.5, clip: false }),
    ornament(trace, path([median, -0.3], [median, 0.3]), { borderWidth: 3 }),
    ornament(trace, outline, { borderWidth: 1, fill: "shape", backgroundColor: colourOf(trace, 0.14) }),
    ornament(trace, path([low, 0], [lower, 0]), { borderWidth: 1 }),
    ornament(trace, path([upper, 0], [high, 0]), { borderWidth: 1 }),
  ];
}

const STYLES = {
  line: lineOf,
  steps: (trace) => lineOf(trace, { stepped: "before", borderWidth: 2 }),
  guide: (trace) => lineOf(trace, { borderDash: [5, 4], borderWidth: 1.2, pointHitRadius: 0, pointStyle: "line" }),
  points: (trace) => dotsOf(trace, trace.x.length <= 12 ? { pointRadius: 5 } : {}),
  path: (trace) => lineOf(trace, { pointRadius: 4, pointHoverRadius: 6, pointHitRadius: 12, clip: false }),
  ring: (trace) => lineOf(trace, { pointRadius: 8, pointHoverRadius: 8, borderWidth: 2.5, backgroundColor: "transparent", clip: false }),
  span: (trace) => lineOf(trace, { borderWidth: 5, borderCapStyle: "round", clip: false }),
  band: bandOf,
  bars: (trace) => barsOf(trace, { indexAxis: "y", maxBarThickness: 26, borderRadius: 3 }),
  columns: (trace) => barsOf(trace, { barPercentage: 0.94, categoryPercentage: 1 }),
  box: boxOf,
  surface: (trace) => dotsOf(trace, { label: "", pointRadius: 1, backgroundColor: "rgba(28, 36, 48, 0.45)" }),
  grid: (trace) => dotsOf(trace, { label: "", pointRadius: 0 }),
  tiles: (trace) => dotsOf(trace, { label: "", pointRadius: 0, pointHoverRadius: 0, pointHitRadius: 16 }),
  swarm: (trace, frame) => dotsOf(trace, {
    data: pointsOf(trace).filter(({ index }) => trace.more.frame[index] === frame),
    pointRadius: 4, borderWidth: 1.2, borderColor: LIGHT.ink, backgroundColor: "#fff", clip: false,
  }),
};

function datasetsOf(spec, frame) {
  return spec.traces.flatMap((trace) => STYLES[trace.style](trace, frame));
}

// Every trace's value at one time.
function timelineTooltip(spec, index) {
  return spec.traces.map(({ name, y, more: { lower, upper } }) => {
    const interval = Number.isFinite(lower?.[index]) ? ` (${numberText(lower[index])} to ${numberText(upper[index])})` : "";
    return `${name}: ${numberText(y[index], 5)}${interval}`;
  });
}

function tooltipText(spec, { dataset: { trace }, raw: { index } }) {
  if (spec.zooms) return timelineTooltip(spec, index);
  const position = (axis, value) => `${axis.label ? axis.label + ": " : ""}${valueText(axis, value, 5)}`;
  const more = Object.entries(trace.more).map(([name, values]) => `${name}: ${numberText(values[index], 5)}`);
  return [position(spec.x, trace.x[index]), position(spec.y, trace.y[index]), ...more];
}

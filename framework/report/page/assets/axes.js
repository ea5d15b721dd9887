// The axes of a chart, as Chart.js scales.
"use strict";

function within(scale, values) {
  return values.filter((value) => value >= scale.min && value <= scale.max).map((value) => ({ value }));
}

// How many labels of this many pixels fit along a scale.
function room(scale, pixels) {
  return Math.max(2, Math.floor(scale.axis === "x" ? scale.chart.width / pixels : scale.chart.height / 40));
}

function logarithmicTicks(scale) {
  const first = Math.floor(Math.log10(scale.min));
  const decades = Math.ceil(Math.log10(scale.max)) - first;
  const stride = Math.ceil(decades / room(scale, 75));
  const values = [];
  for (let power = first; power <= first + decades; ++power) {
    if (power % stride !== 0) continue;
    values.push(...(decades <= 3 ? [1, 2, 5] : [1]).map((digit) => Number(`${digit}e${power}`)));
  }
  const ticks = within(scale, values);
  return ticks.length >= 2 ? ticks : within(scale, [scale.min, scale.max]);
}

// Ticks fall on round hours, days, months or years.
function dateTicks(scale) {
  const day = 86400;
  const span = scale.max - scale.min;
  const wanted = span / room(scale, span > 10 * day ? 100 : 140);
  const steps = [1, 10, 60, 600, 1800, 3600, 10800, 21600, 43200, day, 2 * day, 4 * day, 7 * day, 14 * day];
  const step = steps.find((seconds) => seconds >= wanted);
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600].find((count) => count * 30.5 * day >= wanted) ?? 1200;
  const year = new Date(scale.min * 1000).getUTCFullYear();
  const tick = (index) => step ? (Math.ceil(scale.min / step) + index) * step : Date.UTC(year, index * months) / 1000;
  return within(scale, Array.from({ length: 60 }, (_, index) => tick(index)));
}

function valueText(axis, value, digits) {
  if (axis.categories.length > 0) return axis.categories[Math.round(value)];
  return axis.kind === "dates" ? timeText(value) : numberText(value, axis.kind === "whole" ? 12 : digits);
}

// Long names often differ only at their ends, so the middle is cut.
function shortened(text, most) {
  const letters = [...text];
  const tail = Math.floor(most / 3);
  return letters.length <= most ? text : [...letters.slice(0, most - 1 - tail), "…", ...letters.slice(-tail)].join("");
}

// A Chinese character takes the room of two letters.
function fitted(text, pixels) {
  return shortened(text, Math.max(3, Math.floor(pixels / (/[\u2e80-\uffff]/.test(text) ? 12 : 6.5))));
}

// `length` is about that of the axis in pixels.
function axisTitle(axis, length) {
  return { display: axis.label !== "", text: fitted(axis.label, length), color: theme.ink };
}

function categoryScale(axis, side, length) {
  const labelRoom = (scale) => side === "y" ? scale.chart.width / 2.8 : 0.9 * scale.chart.width / axis.categories.length;
  return {
    type: "linear",
    reverse: side === "y",
    title: axisTitle(axis, length),
    offset: false,
    min: -0.5,
    max: axis.categories.length - 0.5,
    grid: { display: false },
    afterBuildTicks: (scale) => { scale.ticks = axis.categories.map((_, value) => ({ value })); },
    ticks: {
      autoSkip: false,
      maxRotation: 45,
      color: theme.ink,
      callback(value) { return fitted(axis.categories[value], Math.max(labelRoom(this), 70)); },
    },
  };
}

// Chart.js would widen a logarithmic axis to round numbers, which can leave most of it empty.
function logarithmicLimits(values) {
  const shown = values.filter((value) => value > 0);
  const low = shown.reduce((a, b) => Math.min(a, b), Infinity);
  const high = shown.reduce((a, b) => Math.max(a, b), 0);
  const margin = (high / low) ** 0.04;
  return { low: low / margin, high: high * margin };
}

// `values` holds every coordinate that the axis has to cover.
function scaleOf(axis, values, side, length) {
  if (axis.categories.length > 0) return categoryScale(axis, side, length);
  const ownTicks = { logarithmic: logarithmicTicks, dates: dateTicks }[axis.kind];
  const { low, high } = axis.kind === "logarithmic" ? { ...logarithmicLimits(values), ...axis } : axis;
  return {
    type: axis.kind === "logarithmic" ? "logarithmic" : "linear",
    position: axis.onTop ? "top" : undefined,
    min: low,
    max: high,
    offset: false,
    title: axisTitle(axis, length),
    grid: { color: theme.rule, offset: false },
    afterBuildTicks: ownTicks && ((scale) => { scale.ticks = ownTicks(scale); }),
    ticks: {
      maxRotation: 0,
      maxTicksLimit: ownTicks ? undefined : 9,
      includeBounds: false,
      precision: axis.kind === "whole" ? 0 : undefined,
      callback: (value) => valueText(axis, value, ownTicks ? 3 : 10),
    },
  };
}

// Colours, fonts and the formatting of numbers.
"use strict";

const INK = "#1c2430";
const FAINT = "#5b6675";
const RULE = "#e9ecf1";
const GREY = "#7d8794";
const PALETTE = LOOK.palette;

Chart.defaults.color = FAINT;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.animation = false;

function colourOf(trace, opacity = 1) {
  const solid = trace.colour < 0 ? GREY : PALETTE[trace.colour % PALETTE.length];
  return Chart.helpers.color(solid).alpha(opacity).rgbString();
}

function numberText(value, digits = 4) {
  if (value === null) return "none";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  if (size !== 0 && (size < 1e-3 || size >= 1e6)) return rounded.toExponential().replace("e+", "e");
  return String(rounded);
}

// Seconds since 1970 in ISO 8601, without the parts that are zero.
function timeText(seconds) {
  return new Date(seconds * 1000).toISOString().replace("T", " ").replace(/( 00:00)?:00\.000Z$|(\.000)?Z$/, "");
}

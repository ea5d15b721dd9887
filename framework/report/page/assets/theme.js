// Colours, fonts and the formatting of numbers.
"use strict";

const GREY = "#7d8794";
const LIGHT = { ink: "#1c2430", faint: "#5b6675", rule: "#e9ecf1", palette: LOOK.palette };
const DARK = {
  ink: "#e6eaf0", faint: "#a3adbb", rule: "#2c3542",
  palette: ["#6ea8ff", "#ffa63d", "#3fcf9b", "#ff7aa5", "#b596f5", "#4cc9e0", "#cf9f70", "#bccb3c", "#e6eaf0"],
};
const prefersDark = matchMedia("screen and (prefers-color-scheme: dark)");
let theme;

// Charts that are drawn from now on have these colours.
function useTheme(colours = prefersDark.matches ? DARK : LIGHT) {
  theme = colours;
  Chart.defaults.color = theme.faint;
}

useTheme();
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.animation = false;

function colourOf(trace, opacity = 1) {
  const solid = trace.colour < 0 ? GREY : theme.palette[trace.colour % theme.palette.length];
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

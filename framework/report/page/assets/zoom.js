// The controls with which a reader moves along a timeline, and sees more or less of it.
"use strict";

function zoomControls(figure, canvas) {
  const times = figure.spec.traces[0].x;
  const axis = figure.spec.x;
  const last = times.length - 1;
  const placeOf = (time) => time >= times[last] ? last : times.findIndex((other) => other >= time);
  const slider = create("input", { type: "range", min: 0, ariaLabel: "Position in time" });
  let first = 0;
  let steps = last;

  const show = (from, count) => {
    steps = Math.min(Math.max(Math.round(count), 6), last);
    first = Math.min(Math.max(Math.round(from), 0), last - steps);
    Object.assign(slider, { max: last - steps, value: first, disabled: steps === last });
    Object.assign(axis, { low: times[first], high: times[first + steps] });
    if (!figure.chart) return;
    Object.assign(figure.chart.options.scales.x, { min: axis.low, max: axis.high });
    figure.chart.update();
  };
  const showBetween = (from, to) => show(placeOf(from), placeOf(to) - placeOf(from));
  const button = (text, factor) =>
    create("button", { onclick: () => show(first + steps * (1 - factor) / 2, steps * factor) }, text);
  slider.oninput = () => show(Number(slider.value), steps);

  let dragStart = null;
  canvas.addEventListener("mousedown", (event) => { dragStart = event.offsetX; });
  canvas.addEventListener("mouseup", (event) => {
    const ends = [dragStart ?? event.offsetX, event.offsetX].sort((a, b) => a - b);
    dragStart = null;
    if (ends[1] - ends[0] > 8) showBetween(...ends.map((pixel) => figure.chart.scales.x.getValueForPixel(pixel)));
  });
  canvas.style.cursor = "crosshair";
  showBetween(axis.low, axis.high);
  return create("div", { className: "controls" }, button("Zoom in", 0.5), button("Zoom out", 2), button("All", times.length), slider);
}

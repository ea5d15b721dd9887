// Runs at the end of a report, uses it as a reader would, and tells the page around it what it saw.
"use strict";

function clickOn(figure, point) {
  const { left, top } = figure.chart.canvas.getBoundingClientRect();
  figure.chart.canvas.dispatchEvent(new MouseEvent("click", { clientX: left + point.x, clientY: top + point.y }));
}

function press(card, text) {
  [...card.querySelectorAll("button")].find((button) => button.textContent === text).click();
}

function pickPoints(figure, card) {
  const { chart, picker } = figure;
  const shown = () => ({ text: card.querySelector(".details").textContent, picture: chart.canvas.toDataURL().length });
  const key = (name) => chart.canvas.dispatchEvent(new KeyboardEvent("keydown", { key: name }));
  const points = chart.getDatasetMeta(chart.data.datasets.findIndex(({ trace }) => trace === picker.trace)).data;
  const clicked = points.map((point) => (clickOn(figure, point), shown()));
  const keyed = points.map((_, index) => (key(index === 0 ? "Home" : "ArrowRight"), shown()));
  return { clicked, keyed, takesFocus: chart.canvas.tabIndex === 0 };
}

function zoom({ chart }, card) {
  const days = () => (chart.scales.x.max - chart.scales.x.min) / 86400;
  const views = [days(), ...["Zoom in", "All"].map((text) => (press(card, text), days()))];
  chart.tooltip.setActiveElements([{ datasetIndex: 0, index: 1 }], { x: 0, y: 0 });
  return { views, tooltip: chart.tooltip.body.flatMap(({ lines }) => lines) };
}

function marksAbovePlot({ chart, spec }) {
  const bottoms = [];
  chart.ctx.fillText = (text, _, y) => spec.marks.some(({ label }) => label === text) && bottoms.push(y + 11);
  chart.draw();
  delete chart.ctx.fillText;
  return bottoms.length > 0 && bottoms.every((bottom) => bottom > 0 && bottom <= chart.chartArea.top);
}

// What is saved while the legend's first entry is switched off.
function withoutFirstTrace(figure) {
  const { legend } = figure.chart;
  const toggle = () => legend.options.onClick(null, legend.legendItems[0], legend);
  toggle();
  const saved = { csv: csvText(figure), svg: svgText(figure) };
  toggle();
  return saved;
}

function cellsOf(holder) {
  return [...new Set([...holder.querySelectorAll("tr")].flatMap(({ cells }) =>
    [...cells].map((cell) => `${cells[0].textContent}: ${cell.textContent}`)))].sort().join();
}

// The tables that stick out of their room, or that have lost a cell or its name.
function faultyTables() {
  return tables.filter(({ holder, whole }) => holder.scrollWidth > holder.clientWidth || cellsOf(holder) !== cellsOf(whole))
    .map(({ holder }) => holder.previousSibling.textContent);
}

function onPaper() {
  dispatchEvent(new Event("beforeprint"));
  for (const { holder } of tables) holder.style.width = `${PRINTED_WIDTH}px`;
  return { faultyTables: faultyTables(), chartWidths: [...new Set(figures.map(({ chart }) => chart.width))], ink: theme.ink };
}

function probe(figure) {
  const { chart, spec } = figure;
  const card = chart.canvas.closest("figure");
  const svg = new DOMParser().parseFromString(svgText(figure), "image/svg+xml");
  const pixels = chart.ctx.getImageData(0, 0, chart.canvas.width, chart.canvas.height).data;
  const seen = {
    colouredPixels: pixels.filter((red, at) => at % 4 === 0 && Math.abs(red - pixels[at + 2]) > 60).length,
    svgIsValid: svg.querySelector("parsererror") === null && !/NaN/.test(svg.documentElement.outerHTML),
    svgWords: [...svg.querySelectorAll("text")].map((text) => text.textContent),
    svgLongestLine: Math.max(0, ...[...svg.querySelectorAll(`[stroke="${LIGHT.palette[0]}"]`)].map((path) => path.getAttribute("d").split("L").length)),
    svgPaints: [...new Set([...svg.querySelectorAll("text")].map((text) => text.getAttribute("fill")))],
    csv: csvText(figure),
    marks: spec.marks.map((mark) => mark.label),
  };
  if (figure.picker) Object.assign(seen, pickPoints(figure, card));
  if (spec.zooms) Object.assign(seen, zoom(figure, card));
  if (spec.marks.length > 0) seen.marksAbovePlot = marksAbovePlot(figure);
  if (chart.legend.options.display) seen.withoutFirstTrace = withoutFirstTrace(figure);
  const slider = card.querySelector(".player input");
  if (slider) {
    const population = () => chart.data.datasets.find(({ label }) => label === "Population").data;
    seen.populations = [population()];
    slider.value = 2;
    slider.dispatchEvent(new Event("input"));
    seen.populations.push(population());
  }
  return [spec.title, seen];
}

const downloads = [];
HTMLAnchorElement.prototype.click = function () { downloads.push([this.download, this.href.slice(0, 14)]); };
for (const button of document.querySelector(".tools").children) button.click();

for (const figure of figures) figure.chart ?? figure.draw();

parent.seen[window.name] = {
  charts: Object.fromEntries(figures.map(probe)),
  downloads,
  text: document.querySelector("main").innerText,
  injected: document.querySelectorAll("img, b").length,
  overflows: document.documentElement.scrollWidth > window.innerWidth,
  colours: [getComputedStyle(document.body).backgroundColor, theme.ink],
  faultyTables: faultyTables(),
  onPaper: onPaper(),
};

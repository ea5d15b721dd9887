// Runs at the end of a report, uses it as a reader would, and tells the page around it what it saw.
"use strict";

function clickOn(figure, point) {
  const { left, top } = figure.chart.canvas.getBoundingClientRect();
  figure.chart.canvas.dispatchEvent(new MouseEvent("click", { clientX: left + point.x, clientY: top + point.y }));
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
    svgLongestLine: Math.max(0, ...[...svg.querySelectorAll(`[stroke="${PALETTE[0]}"]`)].map((path) => path.getAttribute("d").split("L").length)),
    csv: csvText(figure),
    marks: spec.marks.map((mark) => mark.label),
  };
  if (card.querySelector(".details")) {
    seen.clicked = chart.getDatasetMeta(0).data.map((point) => {
      clickOn(figure, point);
      return card.querySelector(".details").textContent;
    });
  }
  const slider = card.querySelector("input");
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

parent.seen[window.name] = {
  charts: Object.fromEntries(figures.map(probe)),
  downloads,
  text: document.querySelector("main").innerText,
  injected: document.querySelectorAll("img, b").length,
  overflows: document.documentElement.scrollWidth > window.innerWidth,
};

// Saves a chart as a picture for a paper, or as its numbers.
"use strict";

const PAPER_BACKGROUND = {
  id: "paperBackground",
  beforeDraw({ ctx, width, height }) {
    ctx.fillStyle = "#fff";
    ctx.fillRect(0, 0, width, height);
  },
};

// A picture is drawn afresh at one size, whatever the size of the screen.
function paperCanvas(figure) {
  return Object.assign(document.createElement("canvas"), { width: figure.wide ? 900 : 600, height: figure.height + 90 });
}

function drawForPaper(figure, canvas, devicePixelRatio) {
  const shown = theme;
  useTheme(LIGHT);
  const config = figure.config(canvas.width);
  const { plugins, layout } = config.options;
  const padding = { top: 8, bottom: 6 + layout.padding.top };
  plugins.title = { display: true, text: fitted(figure.spec.title, canvas.width / 1.2), color: theme.ink, font: { size: 15 }, padding };
  layout.padding.top = 0;
  plugins.legend.labels.filter = (item) => item.text && !item.hidden;
  Object.assign(config.options, { responsive: false, devicePixelRatio, events: [] });
  // With this option, Chart.js draws a line through the context and not through a Path2D, which cannot be recorded.
  for (const dataset of config.data.datasets) dataset.segment = {};
  config.plugins.unshift(PAPER_BACKGROUND);
  const chart = new Chart(canvas, config);
  useTheme(shown);
  return chart;
}

function pngAddress(figure) {
  const chart = drawForPaper(figure, paperCanvas(figure), 4);
  const address = chart.toBase64Image();
  chart.destroy();
  return address;
}

function svgText(figure) {
  const canvas = paperCanvas(figure);
  const svg = recordAsSvg(canvas);
  const chart = drawForPaper(figure, canvas, 1);
  const text = new XMLSerializer().serializeToString(svg);
  chart.destroy();
  return text;
}

// Text that a spreadsheet would run as a formula gets an apostrophe before it.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${/^[\s']*[=+\-@＝＋－＠]|^[\t\r]/.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function csvText({ spec, hidden }) {
  const traces = spec.traces.filter((trace) => trace.name && !hidden.has(trace));
  const more = [...new Set(traces.flatMap((trace) => Object.keys(trace.more)))];
  const cell = (axis, value) => axis.categories.length > 0 || axis.kind === "dates" ? valueText(axis, value) : value;
  const rows = traces.flatMap((trace) => trace.x.map((x, index) =>
    [trace.name, cell(spec.x, x), cell(spec.y, trace.y[index]), ...more.map((name) => trace.more[name]?.[index])]));
  const heading = ["series", spec.x.label, spec.y.label || "name", ...more];
  // The byte order mark tells Excel that this is UTF-8.
  return "\ufeff" + [heading, ...rows].map((row) => row.map(csvCell).join(",") + "\n").join("");
}

function blobAddress(text, type) {
  return URL.createObjectURL(new Blob([text], { type }));
}

const FORMATS = {
  PNG: pngAddress,
  SVG: (figure) => blobAddress(svgText(figure), "image/svg+xml"),
  CSV: (figure) => blobAddress(csvText(figure), "text/csv"),
};

function save(figure, format) {
  const name = figure.spec.title.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-");
  const link = document.createElement("a");
  Object.assign(link, { href: FORMATS[format](figure), download: `${name}.${format.toLowerCase()}` }).click();
}

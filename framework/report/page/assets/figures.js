// Turns the numbers in each of the page's figures into a chart with its controls.
"use strict";

function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The width of a card's content on A4 or Letter paper, with the margins that page.css sets.
const PRINTED_WIDTH = 650;
let printing = false;

class Figure {
  constructor(source, drawsAtOnce) {
    this.spec = JSON.parse(source.textContent);
    const { traces, y, title } = this.spec;
    this.wide = source.parentElement.classList.contains("wide");
    const rowHeight = { box: 42, tiles: 34 }[traces[0].style] ?? 22;
    this.height = y.categories.length > 0 ? Math.max(200, (y.label ? 100 : 70) + rowHeight * y.categories.length) : 310;
    if (this.spec.marks.length > 0) this.height += MARK_ROOM;
    // The traces that the reader has switched off in the legend.
    this.hidden = new Set();
    this.frame = 1;
    const heat = traces.find((trace) => trace.more.score);
    this.heatMap = heat && heatMapPlugin(this.spec, heat);

    const canvas = this.canvas = create("canvas", { role: "img", ariaLabel: title });
    const plot = create("div", { className: "plot" }, canvas);
    plot.style.minHeight = `${this.height}px`;
    source.after(this.tools(), plot);
    const swarm = traces.find((trace) => trace.style === "swarm");
    const clickable = traces.find((trace) => trace !== swarm && trace.details.length > 0);
    if (swarm) plot.after(this.player(swarm.details));
    if (clickable) {
      this.picker = new Picker(this, clickable, canvas);
      plot.after(this.picker.controls, this.picker.panel);
    }
    if (this.spec.zooms) plot.after(zoomControls(this, canvas));
    if (drawsAtOnce) this.draw();
    else this.drawWhenSeen();
  }

  // With a width, the chart keeps that size whatever its card's is.
  draw(width) {
    this.chart?.destroy();
    const config = this.config(width);
    if (width) {
      Object.assign(this.canvas, { width, height: this.height - 30 });
      Object.assign(config.options, { responsive: false, devicePixelRatio: 3 });
    }
    this.chart = new Chart(this.canvas, config);
  }

  // A whole experiment has hundreds of charts, which would take a browser many seconds to draw.
  drawWhenSeen() {
    new IntersectionObserver((changes) => changes.some((change) => change.isIntersecting) && !this.chart && this.draw())
      .observe(this.canvas);
  }

  config(width = this.canvas.parentElement.clientWidth) {
    const { spec } = this;
    const datasets = datasetsOf(spec, this.frame)
      .map((dataset) => ({ ...dataset, label: fitted(dataset.label, width - 40), hidden: this.hidden.has(dataset.trace) }));
    const scale = (side, length) =>
      scaleOf(spec[side], datasets.flatMap(({ data }) => data.map((point) => point[side])), side, length);
    const tiles = spec.traces.find((trace) => trace.style === "tiles");
    const named = datasets.filter((dataset) => dataset.label).length;
    const legend = {
      display: named > 1 && (spec.y.categories.length === 0 || spec.keepsLegend),
      position: spec.marks.length > 0 ? "bottom" : "top",
      align: "end",
      labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7, filter: (item) => item.text },
      onClick: (_, item, { chart }) => {
        const { trace } = chart.data.datasets[item.datasetIndex];
        this.hidden[item.hidden ? "delete" : "add"](trace);
        chart.data.datasets.forEach((dataset, index) => dataset.trace === trace && chart.setDatasetVisibility(index, item.hidden));
        chart.update();
      },
    };
    const tooltip = {
      displayColors: false,
      filter: (item, index) => index === 0 && item.raw.index !== undefined,
      callbacks: {
        title: ([item]) => item && (spec.zooms ? valueText(spec.x, item.raw.x, 12) : item.dataset.trace.name),
        label: (item) => tooltipText(spec, item),
      },
    };
    return {
      type: "scatter",
      data: { datasets },
      plugins: [marksPlugin(spec.marks), this.heatMap, tiles && tilesPlugin(tiles), this.picker?.plugin()].filter(Boolean),
      options: {
        maintainAspectRatio: false,
        layout: { padding: { top: spec.marks.length > 0 ? MARK_ROOM : 4, right: this.heatMap ? HEAT_BAR_ROOM : 8 } },
        interaction: spec.zooms ? { mode: "nearest", axis: "x", intersect: false } : { mode: "nearest", intersect: true },
        scales: { x: scale("x", width - 40), y: scale("y", this.height - 30) },
        plugins: { legend, tooltip },
      },
    };
  }

  tools() {
    const button = (format) => create("button", { title: `Save as ${format}`, onclick: () => save(this, format) }, format);
    return create("div", { className: "tools" }, ...Object.keys(FORMATS).map(button));
  }

  // Steps the population through its generations.
  player(frames) {
    const slider = create("input", { type: "range", min: 1, max: frames.length, value: 1, ariaLabel: "Generation" });
    const label = create("output", {}, frames[0]);
    const button = create("button", {}, "Play");
    let timer = null;
    const show = (frame) => {
      slider.value = this.frame = frame;
      label.textContent = frames[frame - 1];
      this.chart.data.datasets = this.config().data.datasets;
      this.chart.update();
    };
    const pause = () => {
      clearInterval(timer);
      timer = null;
      button.textContent = "Play";
    };
    const play = () => {
      if (this.frame === frames.length) show(1);
      timer = setInterval(() => this.frame < frames.length ? show(this.frame + 1) : pause(), Math.min(300, 10000 / frames.length));
      button.textContent = "Pause";
    };
    slider.oninput = () => show(Number(slider.value));
    button.onclick = () => timer === null ? play() : pause();
    return create("div", { className: "controls player" }, button, slider, label);
  }
}

const figures = [...document.querySelectorAll("figure > script")].map((source, index) => new Figure(source, index < 16));

function redrawFigures() {
  useTheme(printing ? LIGHT : undefined);
  for (const figure of figures) {
    if (printing || figure.chart) figure.draw(printing ? PRINTED_WIDTH : undefined);
  }
}

prefersDark.addEventListener("change", redrawFigures);
for (const name of ["beforeprint", "afterprint"]) {
  addEventListener(name, () => {
    printing = name === "beforeprint";
    redrawFigures();
  });
}

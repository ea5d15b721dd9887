// Turns the numbers in each of the page's figures into a chart with its controls.
"use strict";

function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

class Figure {
  constructor(source, drawsAtOnce) {
    this.spec = JSON.parse(source.textContent);
    const { traces, y, title } = this.spec;
    this.wide = source.parentElement.classList.contains("wide");
    this.height = y.categories.length > 0 ? Math.max(200, 70 + (traces[0].style === "box" ? 42 : 22) * y.categories.length) : 310;
    this.frame = 1;
    const heat = traces.find((trace) => trace.more.score);
    this.heatMap = heat && heatMapPlugin(this.spec, heat);

    const canvas = create("canvas", { role: "img", ariaLabel: title });
    const plot = create("div", { className: "plot" }, canvas);
    plot.style.minHeight = `${this.height}px`;
    source.after(this.tools(), plot);
    const swarm = traces.find((trace) => trace.style === "swarm");
    const clickable = traces.find((trace) => trace !== swarm && trace.details.length > 0);
    if (swarm) plot.after(this.player(swarm.details));
    if (clickable) plot.after(this.details(clickable, canvas));
    if (drawsAtOnce) this.chart = new Chart(canvas, this.config());
    else this.drawWhenSeen(canvas);
  }

  // A whole experiment has hundreds of charts, which would take a browser many seconds to draw.
  drawWhenSeen(canvas) {
    const draw = () => this.chart ??= new Chart(canvas, this.config());
    new IntersectionObserver((changes) => changes.some((change) => change.isIntersecting) && draw()).observe(canvas);
    addEventListener("beforeprint", draw);
  }

  config() {
    const { spec } = this;
    const datasets = datasetsOf(spec, this.frame);
    const scale = (side) => scaleOf(spec[side], datasets.flatMap(({ data }) => data.map((point) => point[side])));
    const named = datasets.filter((dataset) => dataset.label).length;
    const legend = {
      display: named > 1 && spec.y.categories.length === 0,
      align: "end",
      labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7, filter: (item) => item.text },
      onClick: (_, item, { chart }) => {
        const { trace } = chart.data.datasets[item.datasetIndex];
        chart.data.datasets.forEach((dataset, index) => dataset.trace === trace && chart.setDatasetVisibility(index, item.hidden));
        chart.update();
      },
    };
    const tooltip = {
      displayColors: false,
      filter: (item, index) => index === 0 && item.raw.index !== undefined,
      callbacks: { title: (items) => items[0]?.dataset.trace.name, label: (item) => tooltipText(spec, item) },
    };
    return {
      type: "scatter",
      data: { datasets },
      plugins: [marksPlugin(spec.marks), ...(this.heatMap ? [this.heatMap] : [])],
      options: {
        maintainAspectRatio: false,
        layout: { padding: { top: 4, right: this.heatMap ? HEAT_BAR_ROOM : 8 } },
        interaction: { mode: "nearest", intersect: true },
        scales: { x: scale("x"), y: scale("y") },
        plugins: { legend, tooltip },
      },
    };
  }

  tools() {
    const button = (format) => create("button", { title: `Save as ${format}`, onclick: () => save(this, format) }, format);
    return create("div", { className: "tools" }, ...Object.keys(FORMATS).map(button));
  }

  // Shows what belongs to the point nearest to a click, and at first to the point in a ring.
  details(trace, canvas) {
    const ring = this.spec.traces.find((other) => other.style === "ring");
    const panel = create("p", { className: "details", ariaLive: "polite" }, trace.details[Math.max(0, trace.x.indexOf(ring?.x[0]))]);
    canvas.style.cursor = "pointer";
    canvas.addEventListener("click", (event) => {
      const hit = this.chart.getElementsAtEventForMode(event, "nearest", { intersect: false })
        .find(({ datasetIndex }) => this.chart.data.datasets[datasetIndex].trace === trace);
      if (hit) panel.textContent = trace.details[hit.index];
    });
    return panel;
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
      this.chart.data.datasets = datasetsOf(this.spec, frame);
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
    return create("div", { className: "player" }, button, slider, label);
  }
}

const figures = [...document.querySelectorAll("figure > script")].map((source, index) => new Figure(source, index < 16));

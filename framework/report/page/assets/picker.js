// Lets a reader pick a point of a trace, by a click or the arrow keys, and shows what belongs to it.
"use strict";

class Picker {
  // At first, the point in a ring is picked.
  constructor(figure, trace, canvas) {
    Object.assign(this, { figure, trace });
    this.order = trace.x.map((_, index) => index).sort((a, b) => trace.x[a] - trace.x[b]);
    this.panel = create("p", { className: "details", ariaLive: "polite" });
    const ring = figure.spec.traces.find((other) => other.style === "ring");
    this.pick(Math.max(0, trace.x.indexOf(ring?.x[0])));

    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: `${figure.spec.title}. The arrow keys pick a point.` });
    canvas.style.cursor = "pointer";
    canvas.addEventListener("click", (event) => this.pickNearest(event.offsetX, event.offsetY));
    canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      this.move(step);
    });
    const button = (text, step) => create("button", { onclick: () => this.move(step) }, text);
    this.controls = create("div", { className: "controls" }, button("Previous point", -1), button("Next point", 1));
  }

  pick(index) {
    this.picked = index;
    this.panel.textContent = this.trace.details[index];
    this.figure.chart?.draw();
  }

  move(step) {
    this.pick(this.order[Math.min(Math.max(this.order.indexOf(this.picked) + step, 0), this.order.length - 1)]);
  }

  pixelOf({ scales }, index) {
    return [scales.x.getPixelForValue(this.trace.x[index]), scales.y.getPixelForValue(this.trace.y[index])];
  }

  pickNearest(x, y) {
    const distances = this.trace.x.map((_, index) => {
      const [across, down] = this.pixelOf(this.figure.chart, index);
      return Math.hypot(across - x, down - y) + 1 || Infinity;
    });
    this.pick(distances.indexOf(Math.min(...distances)));
  }

  // Draws a square around the picked point.
  plugin() {
    return {
      id: "picked",
      afterDatasetsDraw: (chart) => {
        const [x, y] = this.pixelOf(chart, this.picked);
        if (chart.canvas !== this.figure.canvas || this.figure.hidden.has(this.trace)) return;
        chart.ctx.save();
        Object.assign(chart.ctx, { strokeStyle: theme.ink, lineWidth: 2 }).strokeRect(x - 11, y - 11, 22, 22);
        chart.ctx.restore();
      },
    };
  }
}

// A Chart.js plugin that draws a cell for each point, shaded and labelled by its effect.
"use strict";

function tilesPlugin(trace) {
  const effects = trace.more.effect;
  const largest = Math.max(...effects.map(Math.abs), 1e-300);
  const unit = 10 ** (Math.floor(Math.log10(largest)) - 1);
  return {
    id: "tiles",
    beforeDatasetsDraw({ ctx, scales }) {
      const span = (scale) => Math.abs(scale.getPixelForValue(1) - scale.getPixelForValue(0)) - 2;
      const [width, height] = [span(scales.x), span(scales.y)];
      ctx.save();
      Object.assign(ctx, { font: `11px ${Chart.defaults.font.family}`, textAlign: "center", textBaseline: "middle" });
      effects.forEach((effect, index) => {
        const [x, y] = [scales.x.getPixelForValue(trace.x[index]), scales.y.getPixelForValue(trace.y[index])];
        ctx.fillStyle = colourOf({ colour: effect < 0 ? 0 : 1 }, 0.05 + 0.6 * Math.abs(effect) / largest);
        ctx.fillRect(x - width / 2, y - height / 2, width, height);
        const text = numberText(Math.round(effect / unit) * unit);
        ctx.fillStyle = theme.ink;
        if (ctx.measureText(text).width <= width) ctx.fillText(text, x, y);
      });
      ctx.restore();
    },
  };
}

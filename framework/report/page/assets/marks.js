// A Chart.js plugin that draws labelled vertical lines, such as the start of each stage.
"use strict";

// The labels stand above the plot in two rows, where no curve reaches. One that has no room is left out.
const MARK_ROW = 14;
const MARK_ROOM = 2 * MARK_ROW + 4;

function marksPlugin(marks) {
  return {
    id: "marks",
    afterDatasetsDraw({ ctx, chartArea, scales, width }) {
      ctx.save();
      Object.assign(ctx, { font: `11px ${Chart.defaults.font.family}`, textAlign: "left", textBaseline: "top" });
      Object.assign(ctx, { fillStyle: theme.faint, strokeStyle: GREY, lineWidth: 1 });
      ctx.setLineDash([3, 3]);
      const freeFrom = [0, 0];
      for (const mark of marks) {
        const x = scales.x.getPixelForValue(mark.x);
        if (x < chartArea.left - 1 || x > chartArea.right) continue;
        const label = shortened(mark.label, 30);
        const length = ctx.measureText(label).width;
        const start = Math.min(x + 3, width - length - 1);
        const row = freeFrom.findIndex((edge) => edge <= start);
        const top = chartArea.top - MARK_ROW * (row + 1);
        ctx.beginPath();
        ctx.moveTo(x, start > x && row === 0 ? top : chartArea.top);
        ctx.lineTo(x, chartArea.bottom);
        ctx.stroke();
        if (row < 0) continue;
        ctx.fillText(label, start, top);
        freeFrom[row] = start + length + 8;
      }
      ctx.restore();
    },
  };
}

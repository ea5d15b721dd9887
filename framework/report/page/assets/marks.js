// A Chart.js plugin that draws labelled vertical lines, such as the start of each stage.
"use strict";

function marksPlugin(marks) {
  return {
    id: "marks",
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      ctx.save();
      ctx.font = `11px ${Chart.defaults.font.family}`;
      ctx.textAlign = "right";
      ctx.textBaseline = "top";
      ctx.fillStyle = FAINT;
      ctx.strokeStyle = GREY;
      ctx.lineWidth = 1;
      ctx.setLineDash([3, 3]);
      let freeFrom = -Infinity;
      for (const mark of marks) {
        const x = scales.x.getPixelForValue(mark.x);
        if (x < chartArea.left - 1 || x > chartArea.right) continue;
        ctx.beginPath();
        ctx.moveTo(x, chartArea.top);
        ctx.lineTo(x, chartArea.bottom);
        ctx.stroke();
        if (x < freeFrom || x > chartArea.right - 12) continue;
        freeFrom = x + 14;
        ctx.save();
        ctx.translate(x + 3, chartArea.top + 4);
        ctx.rotate(-Math.PI / 2);
        ctx.fillText(shortened(mark.label, 40), 0, 0);
        ctx.restore();
      }
      ctx.restore();
    },
  };
}

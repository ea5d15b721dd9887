// Records what is drawn on a canvas as SVG, since journals ask for vector figures and Chart.js draws only pixels.
"use strict";

function svgElement(tag, attributes, parent) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent?.append(element);
  return element;
}

// Drawing programs do not all read rgba().
function svgPaint(kind, colour) {
  const [red, green, blue, opacity] = colour.match(/^rgba\((.*)\)$/)?.[1].split(",").map(Number) ?? [];
  return opacity === undefined ? { [kind]: colour } : { [kind]: `rgb(${red},${green},${blue})`, [`${kind}-opacity`]: opacity };
}

// The canvas methods that draw something. The real context keeps the state: colours, font and transform.
function svgCalls(context, svg) {
  let path = "";
  let group = svg;
  const saved = [];
  const at = (x, y) => {
    const point = context.getTransform().transformPoint({ x, y });
    return `${point.x.toFixed(2)} ${point.y.toFixed(2)}`;
  };
  const box = (x, y, w, h) => `M${at(x, y)}L${at(x + w, y)}L${at(x + w, y + h)}L${at(x, y + h)}Z`;
  const pen = () => ({
    ...svgPaint("stroke", context.strokeStyle), fill: "none", "stroke-width": context.lineWidth,
    "stroke-linejoin": context.lineJoin, "stroke-dasharray": context.getLineDash().join(" ") || "none",
  });
  return {
    clearRect() { svg.replaceChildren(); },
    save() { saved.push(group); },
    restore() { group = saved.pop() ?? svg; },
    beginPath() { path = ""; },
    closePath() { path += path && "Z"; },
    moveTo(x, y) { path += `M${at(x, y)}`; },
    lineTo(x, y) { path += `${path ? "L" : "M"}${at(x, y)}`; },
    rect(...sides) { path += box(...sides); },
    arc(x, y, radius, from, to, backwards) {
      const turn = 2 * Math.PI;
      const sweep = backwards ? -((from - to + turn) % turn) : Math.min(to - from, turn);
      const rim = (share) => at(x + radius * Math.cos(from + share * sweep), y + radius * Math.sin(from + share * sweep));
      const half = `A${radius} ${radius} 0 0 ${backwards ? 0 : 1} `;
      path += `${path ? "L" : "M"}${rim(0)}${half}${rim(0.5)}${half}${rim(1)}`;
    },
    fill() { svgElement("path", { d: path, ...svgPaint("fill", context.fillStyle) }, group); },
    stroke() { svgElement("path", { d: path, ...pen() }, group); },
    fillRect(...sides) { svgElement("path", { d: box(...sides), ...svgPaint("fill", context.fillStyle) }, group); },
    strokeRect(...sides) { svgElement("path", { d: box(...sides), ...pen() }, group); },
    clip() {
      const id = `clip${svg.getElementsByTagName("clipPath").length}`;
      svgElement("path", { d: path }, svgElement("clipPath", { id }, group));
      group = svgElement("g", { "clip-path": `url(#${id})` }, group);
    },
    fillText(text, x, y) {
      const size = parseFloat(context.font.match(/[\d.]+px/)[0]);
      svgElement("text", {
        x, y: y + size * ({ top: 0.8, middle: 0.32, bottom: -0.2 }[context.textBaseline] ?? 0),
        transform: context.getTransform().toString(), "font-size": size, ...svgPaint("fill", context.fillStyle),
        "text-anchor": { center: "middle", right: "end" }[context.textAlign] ?? "start",
      }, group).textContent = String(text).replace(/\p{Cc}/gu, " ");
    },
    drawImage(image, x, y, width, height) {
      svgElement("image", { x, y, width, height, preserveAspectRatio: "none" }, group)
        .setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", image.toDataURL());
    },
  };
}

// From now on, all that is drawn on the canvas also goes into the element that this returns.
function recordAsSvg(canvas) {
  const { width, height } = canvas;
  const svg = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": Chart.defaults.font.family });
  const context = canvas.getContext("2d");
  for (const [name, record] of Object.entries(svgCalls(context, svg))) {
    const draw = context[name];
    context[name] = (...values) => {
      record(...values);
      draw.apply(context, values);
    };
  }
  return svg;
}

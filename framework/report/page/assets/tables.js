// Splits a table that is wider than the screen or the paper into several, each of which repeats the names.
"use strict";

// The columns of each part, given the least width of each column.
function partsThatFit(widths, keys, room) {
  const repeated = widths.slice(0, keys).map((_, column) => column);
  const parts = [[...repeated]];
  for (let column = keys; column < widths.length; ++column) {
    const width = parts.at(-1).reduce((sum, other) => sum + widths[other], widths[column]);
    if (width > room && parts.at(-1).length > keys) parts.push([...repeated]);
    parts.at(-1).push(column);
  }
  return parts;
}

function withColumns(table, columns) {
  const part = table.cloneNode(true);
  for (const row of part.rows) row.replaceChildren(...[...row.cells].filter((_, column) => columns.includes(column)));
  return part;
}

const tables = [...document.querySelectorAll(".table")].map((holder) => ({ holder, whole: holder.firstChild }));

// Without `room`, each table gets that of its card. All are measured before any is changed, so the page is laid out once.
function fitTables(room) {
  for (const { holder, whole } of tables) holder.replaceChildren(whole);
  document.body.classList.add("measuring");
  const splits = tables.map(({ holder, whole }) => {
    const widths = [...whole.rows[0].cells].map((cell) => cell.getBoundingClientRect().width);
    return partsThatFit(widths, Number(whole.dataset.keys), room ?? holder.clientWidth);
  });
  document.body.classList.remove("measuring");
  tables.forEach(({ holder, whole }, index) => {
    if (splits[index].length > 1) holder.replaceChildren(...splits[index].map((columns) => withColumns(whole, columns)));
  });
}

// A phone resizes its window's height as it scrolls.
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== fittedWidth && !printing) fitTables();
  fittedWidth = innerWidth;
});
addEventListener("beforeprint", () => fitTables(PRINTED_WIDTH));
addEventListener("afterprint", () => fitTables());
fitTables();

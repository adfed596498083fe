// Uses oclab-inspect's page as a reader would. tests/cli/costs.bats adds this file to the page.
/* exported check, picksAndSteps, keepsText */
"use strict";

const first = (selector) => document.querySelector(selector);

function expectIn(selector, part) {
  const text = first(selector).textContent;
  if (!text.includes(part)) throw new Error(`${selector} lacks "${part}" in: ${text}`);
}

function choose(selector, value) {
  first(selector).value = value;
  first(selector).dispatchEvent(new Event("change"));
}

// The middle of a cell of a grid that is 32 wide, in the canvas's own pixels.
function middleOf(canvas, row, column) {
  const margin = 48;
  const size = (canvas.width - margin) / 32;
  return [margin + (column + 0.5) * size, (row + 0.5) * size];
}

function point(type, canvas, row, column) {
  const [x, y] = middleOf(canvas, row, column);
  const box = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new MouseEvent(type, { clientX: box.left + x, clientY: box.top + y }));
}

function isColoured(canvas, row, column) {
  const [red, green, blue] = canvas.getContext("2d").getImageData(...middleOf(canvas, row, column), 1, 1).data;
  return Math.max(red, green, blue) - Math.min(red, green, blue) > 60;
}

function mapOf(name) {
  return [...first("#arrays").children].find((box) => box.textContent.startsWith(`${name} `)).querySelector("canvas");
}

// On examples/kernels/transpose.cl.
function picksAndSteps() {
  expectIn("#source .wasteful", "32 (1)");
  expectIn("#arrays", "in global, 1024 of 1024 touched");
  expectIn("#arrays", "out global, 0 of 1024 touched");
  choose("#warp", "1");
  expectIn("#arrays", "in global, 128 of 1024 touched");

  first("#forward").click();
  expectIn("#phase", "step 2 of 2");
  expectIn("#source .active", "= tile[x][y];");
  if (!isColoured(mapOf("tile"), 5, 1) || isColoured(mapOf("tile"), 1, 5))
    throw new Error("warp 1 should read a column of the tile");
  point("mousemove", mapOf("tile"), 5, 1);
  expectIn("#pointed", "tile[5][1], in bank 1\nWork-item (5, 1) reads it at line 17.");

  point("click", first("#items"), 2, 3);
  expectIn("#item :checked", "(3, 2)");
  expectIn("#arrays", "out global, 4 of 1024 touched");
  first("#back").click();
  expectIn("#arrays", "out global, 0 of 1024 touched");
}

function keepsText() {
  const comment = '</scr' + 'ipt><!-' + '- <img src=x onerror="planted=1"> &amp;';
  expectIn("#source .faulty", comment);
  expectIn("#faults", comment);
  if (first("img") || window.planted) throw new Error("the comment was read as HTML");
}

function check(steps) {
  try {
    steps();
    document.title = "passed";
  } catch (error) {
    document.title = error.message.replace(/\n/g, " ");
  }
}

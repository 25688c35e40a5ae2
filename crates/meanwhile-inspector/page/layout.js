// Places a chart's states as nested boxes, and finds a way for each arrow between them.

import { shortened } from './words.js';
/** @import { Chart } from './data.js' */

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point & { width: number, height: number }} Rectangle */
/**
 * A state, or a pill for an end of an arrow that is no one state, such as `any` or `finish`.
 * @typedef {Rectangle & { name: string, state: number | null, children: Box[] }} Box
 */
/** @typedef {{ path: string, label: string, middle: Point }} Arrow */

const PADDING = 16;
const HEADING = 28;
const GAP = { x: 84, y: 50 };

/** @param {Rectangle} box */
function centre({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {Rectangle} box
 * @param {Point} point
 */
function holds(box, { x, y }) {
  return box.x <= x && x <= box.x + box.width && box.y <= y && y <= box.y + box.height;
}

/**
 * @param {Rectangle} a
 * @param {Rectangle} b
 */
function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/**
 * Sizes a box, and puts its children in a grid, with places that are from its own corner.
 * @param {Box} box
 * @param {number} heading
 */
function arrange(box, heading) {
  box.width = box.name.length * 7.2 + (box.state === null ? 16 : 34);
  box.height = box.state === null ? 22 : 34;
  if (box.children.length === 0) return;
  for (const child of box.children) arrange(child, HEADING);
  const area = box.children.reduce((sum, it) => sum + (it.width + GAP.x) * (it.height + GAP.y), 0);
  const widest = Math.max(Math.sqrt(area * 1.9), ...box.children.map((it) => it.width));
  /** @type {Box[][]} */
  const rows = [[]];
  const widthOf = (/** @type {Box[]} */ row) => row.reduce((sum, it) => sum + it.width + GAP.x, -GAP.x);
  for (const child of box.children) {
    const row = rows[rows.length - 1];
    if (widthOf([...row, child]) > widest) rows.push([child]);
    else row.push(child);
  }
  box.width = Math.max(box.width, Math.max(...rows.map(widthOf)) + 2 * PADDING);
  let y = heading + PADDING / 2;
  rows.forEach((row, index) => {
    const height = Math.max(...row.map((it) => it.height));
    let x = (box.width - widthOf(row)) / 2;
    // Rows go back and forth, as states that are declared together tend to lead to each other.
    for (const child of index % 2 ? row.toReversed() : row) {
      Object.assign(child, { x, y: y + (height - child.height) / 2 });
      x += child.width + GAP.x;
    }
    y += height + GAP.y;
  });
  box.height = y - GAP.y + PADDING;
}

export class Layout {
  /** @type {Box} The machine itself. */
  top = { name: '', state: null, children: [], x: 0, y: 0, width: 0, height: 0 };
  /** @type {Box[]} Each before those inside it. */
  boxes = [];
  /** @type {Arrow[]} One for each declared transition. */
  arrows;
  /** @type {Rectangle[]} What arrows and their labels keep clear of. */
  #taken = [];

  /** @param {Chart} chart */
  constructor(chart) {
    /** @type {Box[]} */
    const states = [];
    /** @type {(name: string, state: number | null, parent: number | null, beside?: number | null) => Box} */
    const add = (name, state, parent, beside) => {
      const { children } = parent === null ? this.top : states[parent];
      const pill = state === null && children.find((it) => it.state === null && it.name === name);
      if (pill) return pill;
      const box = { name: shortened(name, 28), state, children: [], x: 0, y: 0, width: 0, height: 0 };
      // A pill goes after the state that its first arrow joins it to.
      const place = children.findIndex((it) => it.state !== null && it.state === beside) + 1;
      children.splice(place || children.length, 0, box);
      return box;
    };
    chart.states.forEach((it, index) => states.push(add(it.name, index, it.parent)));
    const ends = chart.transitions.map(({ from, is_from_any: isFromAny, action, to }) => {
      const start = from === null || isFromAny ? add('any', null, from, to) : states[from];
      if (to !== null) return [start, states[to]];
      const parent = from === null || isFromAny ? from : chart.states[from].parent;
      return [start, action === 'stay' ? start : add(action, null, parent, from)];
    });
    arrange(this.top, 0);
    this.#settle(this.top);
    this.arrows = chart.transitions.map(({ action, terms }, index) => {
      const label = shortened(action === 'push' ? `push ${terms}` : terms, 24);
      const [start, end] = ends[index];
      const { arrow, taken } = this.route(start, end, label);
      this.#taken.push(taken);
      return arrow;
    });
  }

  /** @param {Box} parent Its children's places become places in the chart. */
  #settle(parent) {
    for (const box of parent.children) {
      Object.assign(box, { x: box.x + parent.x, y: box.y + parent.y });
      this.boxes.push(box);
      this.#taken.push(box.children.length ? { ...box, width: box.name.length * 8 + 24, height: HEADING } : box);
      this.#settle(box);
    }
  }

  /**
   * Tries several bends, and takes the one that crosses least.
   * @param {Box} start
   * @param {Box} end
   * @param {string} label
   */
  route(start, end, label) {
    const width = label.length * 5.6 + 6;
    const tries = [0, 16, -16, 40, -40, 70, -70, 110, -110, 160, -160].flatMap((bend) => {
      const points = curve(start, end, bend);
      const crossings = points.filter((point) => this.#taken.some((it) => holds(it, point))).length;
      const [first, last] = [points[0], points[points.length - 1]];
      const isStubby = start !== end && Math.hypot(first.x - last.x, first.y - last.y) < 30;
      return [0.5, 0.35, 0.65].map((share) => {
        const middle = points[Math.floor(points.length * share)];
        const taken = { x: middle.x - width / 2, y: middle.y - 9, width, height: 18 };
        const covered = this.#taken.filter((it) => overlap(it, taken)).length;
        const cost = 12 * (covered + Number(isStubby)) + crossings + Math.abs(bend) / 25 + Math.abs(share - 0.5) * 8;
        return { points, middle, taken, cost };
      });
    });
    const { points, middle, taken } = tries.reduce((best, it) => (it.cost < best.cost ? it : best));
    const path = `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}`;
    return { arrow: { path, label, middle }, taken };
  }
}

/**
 * Points from the edge of one box to the edge of the other.
 * @param {Box} start
 * @param {Box} end
 * @param {number} bend
 * @returns {Point[]}
 */
function curve(start, end, bend) {
  const steps = Array.from({ length: 121 }, (_, step) => step / 120);
  if (start === end) {
    const [x, radius] = [start.x + start.width - 16, 14 + Math.abs(bend) / 4];
    const [y, side] = bend < 0 ? [start.y + start.height, 1] : [start.y, -1];
    return steps.map((t) => ({ x: x - 9 * Math.cos(t * Math.PI), y: y + side * radius * Math.sin(t * Math.PI) }));
  }
  let [a, b] = [centre(start), centre(end)];
  // Between a state and one inside it, the bend chooses which of the outer one's edges the arrow meets.
  const outer = overlap(start, end) ? (start.width > end.width ? start : end) : null;
  if (outer) {
    const { x, y } = outer === start ? b : a;
    const side = { x: bend < 0 ? outer.x : outer.x + outer.width, y };
    const edge = Math.abs(bend) < 20 ? { x: x + bend, y: bend < 0 ? outer.y + outer.height : outer.y } : side;
    [a, b] = outer === start ? [edge, b] : [a, edge];
  }
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const pull = { x: (a.x + b.x) / 2 + (bend * (b.y - a.y)) / length, y: (a.y + b.y) / 2 - (bend * (b.x - a.x)) / length };
  const along = (/** @type {number} */ t, /** @type {'x' | 'y'} */ axis) =>
    (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * pull[axis] + t ** 2 * b[axis];
  const points = steps.map((t) => ({ x: along(t, 'x'), y: along(t, 'y') }));
  const between = points.filter((point) => [start, end].every((box) => box === outer || !holds(box, point)));
  return between.length > 1 ? between : points;
}

// Draws the timeline on its canvas, and tells what is at a point of it.

import { barsIn, laneName, TRACK } from './lanes.js';
import { timeText } from './words.js';
/** @import { Item, Span } from './data.js' */
/** @import { Bar, Lane } from './lanes.js' */
/** @import { View } from './view.js' */

/** The width of the lanes' names, and the height of the ruler. */
export const GUTTER = 170;
export const RULER = 26;
const RIGHT_MARGIN = 14;

/** One picture of the timeline. */
export class Painter {
  #view;
  #range;
  #width;
  /** @type {{ item: Item, left: number, top: number, right: number, bottom: number }[]} */
  #places = [];
  #pen;
  #theme = getComputedStyle(document.documentElement);
  /** @type {Record<string, string>} */
  #colours = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   * @param {Span} range
   */
  constructor(canvas, view, range) {
    const { clientWidth: width, clientHeight: height } = canvas;
    this.#view = view;
    this.#range = range;
    this.#width = width;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.font = `11px ${this.#theme.fontFamily}`;
    this.#pen.textBaseline = 'middle';
  }

  get pixelsPerFrame() {
    return Math.max(1, this.#width - GUTTER - RIGHT_MARGIN) / (this.#range.to - this.#range.from);
  }

  /** @param {number} x It gives a fraction. */
  frameAt(x) {
    return this.#range.from + (x - GUTTER) / this.pixelsPerFrame;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  itemAt(x, y) {
    if (y < RULER) return undefined;
    return this.#places.findLast((it) => it.left <= x && x <= it.right && it.top <= y && y <= it.bottom)?.item;
  }

  /**
   * @param {Lane[]} lanes
   * @param {number} scrollTop
   * @param {number} height
   */
  paint(lanes, scrollTop, height) {
    const ticks = this.#ticks();
    for (const frame of ticks) this.#fill('grid', this.#x(frame), RULER, 1, height);
    for (const lane of lanes) {
      const top = RULER + lane.top - scrollTop;
      if (top + lane.height > RULER && top < height) this.#lane(lane, top);
    }
    this.#fill('line', GUTTER - 1, 0, 1, height);
    this.#fill('raised', 0, 0, this.#width, RULER);
    this.#fill('line', 0, RULER - 1, this.#width, 1);
    for (const frame of ticks) {
      this.#fill('quiet', this.#x(frame), RULER - 6, 1, 5);
      const toCursor = this.#x(this.#view.frame + 0.5) - this.#x(frame);
      const isCovered = toCursor > -20 && toCursor < 24 + 7 * String(frame).length;
      if (!isCovered) this.#text('quiet', String(frame), this.#x(frame) + 4, RULER / 2, 70);
    }
    this.#cursor(height);
  }

  /** @param {number} frame */
  #x(frame) {
    const { from, to } = this.#range;
    return GUTTER + (Math.min(to, Math.max(from, frame)) - from) * this.pixelsPerFrame;
  }

  #ticks() {
    const least = Math.max(1, 80 / this.pixelsPerFrame);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((it) => it * power >= least) ?? 10);
    const first = Math.ceil(this.#range.from / step);
    return Array.from({ length: Math.ceil(this.#range.to / step) - first }, (_, index) => (first + index) * step);
  }

  /**
   * @param {Lane} lane
   * @param {number} top
   */
  #lane(lane, top) {
    const { spans, selectedCoroutine, frame } = this.#view;
    const { owner, height } = lane;
    if (owner && owner === selectedCoroutine) this.#fill('chosen', 0, top, this.#width, height);
    if (owner) this.#places.push({ item: owner, left: 0, top, right: GUTTER, bottom: top + height });
    this.#fill('grid', 0, top + height, this.#width, 1);
    const isAlive = owner && owner.from <= frame && frame < owner.to;
    this.#text(isAlive ? 'text' : 'quiet', laneName(spans, lane), 12, top + TRACK / 2 + 2, GUTTER - 20);
    for (const bar of barsIn(spans, lane, this.#range)) this.#bar(bar, top + bar.top);
  }

  /**
   * @param {Bar} bar
   * @param {number} top
   */
  #bar({ item, height, tone, label }, top) {
    const { spans, selected } = this.#view;
    const pen = this.#pen;
    let left = this.#x(Math.max(item.from, spans.first));
    let width = Math.max(2, this.#x(Math.min(item.to, spans.last + 1)) - left - 1);
    pen.beginPath();
    if (item.kind === 'mark') {
      const [middle, radius] = [top + height / 2, tone === 'bad' ? 6 : 4];
      pen.moveTo(left - radius, middle);
      for (const [x, y] of [[0, -radius], [radius, 0], [0, radius]]) pen.lineTo(left + x, middle + y);
      pen.closePath();
      [left, width] = [left - radius, 2 * radius];
    } else if (item.kind === 'coroutine') pen.rect(left, top + height / 2 - 1, width, 2);
    else pen.roundRect(left, top, width, Math.max(1, height - 1), 3);
    const isSolid = item.kind === 'mark' || item.kind === 'coroutine' || width < 4;
    pen.fillStyle = this.#colour(isSolid ? tone : `${tone}-soft`);
    pen.fill();
    if (!isSolid && item.from >= this.#range.from) this.#fill(tone, left, top, 2, Math.max(1, height - 1));
    if (item === selected && item.kind !== 'coroutine') {
      [pen.strokeStyle, pen.lineWidth] = [this.#colour('text'), 1.5];
      pen.stroke();
    }
    if (label && width > 30 && height > 12) this.#text('text', label, left + 6, top + height / 2, width - 9);
    this.#places.push({ item, left, top, right: left + width + 1, bottom: top + height });
  }

  /** @param {number} height */
  #cursor(height) {
    const { frame, spans } = this.#view;
    const now = spans.times.get(frame)?.now;
    this.#text('quiet', now === undefined ? 'frames' : `${timeText(now)} of game time`, 12, RULER / 2, GUTTER - 20);
    if (frame + 1 < this.#range.from || frame > this.#range.to) return;
    const x = this.#x(frame + 0.5);
    const width = this.#pen.measureText(String(frame)).width + 12;
    const left = Math.min(x - width / 2, this.#width - width);
    this.#fill('accent', x - 0.75, RULER - 4, 1.5, height);
    this.#pen.beginPath();
    this.#pen.roundRect(left, 4, width, RULER - 8, 4);
    this.#pen.fill();
    this.#text('panel', String(frame), left + 6, RULER / 2, width);
  }

  /** @param {string} name That of a property in the theme. */
  #colour(name) {
    // The canvas cannot read `light-dark()`, so an element resolves it.
    if (!(name in this.#colours)) {
      const { canvas } = this.#pen;
      canvas.style.color = `var(--${name})`;
      this.#colours[name] = getComputedStyle(canvas).color;
    }
    return this.#colours[name];
  }

  /**
   * @param {string} colour
   * @param {[x: number, y: number, width: number, height: number]} box
   */
  #fill(colour, ...box) {
    this.#pen.fillStyle = this.#colour(colour);
    this.#pen.fillRect(...box);
  }

  /**
   * @param {string} colour
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  #text(colour, text, x, y, room) {
    const { width } = this.#pen.measureText(text);
    const fits = Math.max(1, Math.floor((text.length * (room - 10)) / width));
    this.#pen.fillStyle = this.#colour(colour);
    this.#pen.fillText(width > room ? `${text.slice(0, fits)}…` : text, x, y, room);
  }
}

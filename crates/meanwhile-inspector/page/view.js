// What the user is looking at. Panels change it, and are all drawn again from it.

import { Log } from './log.js';
/** @import { Item } from './data.js' */
/** @import { Spans } from './spans.js' */

export class View {
  log = new Log();
  /** @type {number | null} With `null`, it follows the game. */
  chosenFrame = null;
  /** @type {Item | null} */
  selected = null;
  /** Should the panels scroll to the selection when they are next drawn? */
  shouldReveal = false;
  /** In lower case. */
  search = '';
  /** @type {{ draw(): void }[]} */
  panels = [];
  #drawnSpans = this.log.spans;
  #isDrawDue = false;

  get spans() {
    return this.log.spans;
  }

  get frame() {
    const { first, last } = this.spans;
    return Math.min(last, Math.max(first, this.chosenFrame ?? last));
  }

  /** The coroutine that the selection is, or belongs to. */
  get selectedCoroutine() {
    const item = this.selected;
    if (!item || item.kind === 'scope') return null;
    return item.kind === 'coroutine' ? item : item.owner;
  }

  /** @param {Log} log Another scheduler's. */
  show(log) {
    this.log = log;
    this.select(null);
    this.chooseFrame(null);
  }

  /** @param {number | null} frame */
  chooseFrame(frame) {
    this.chosenFrame = frame;
    if (frame !== null) this.chosenFrame = this.frame;
    this.redraw();
  }

  /** @param {Item | null} item */
  select(item) {
    this.selected = item;
    this.shouldReveal = item !== null;
    this.redraw();
  }

  /** @param {Item} item It is selected, in a frame in which it can be seen. */
  goTo(item) {
    this.search = '';
    this.select(item);
    if (item.kind === 'mark' || item.from > this.frame) this.chooseFrame(item.from);
    else if (item.to <= this.frame) this.chooseFrame(Math.max(item.from, item.to - 1));
  }

  redraw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      if (this.#drawnSpans !== this.spans) this.selected &&= findAgain(this.spans, this.selected) ?? null;
      this.#drawnSpans = this.spans;
      for (const panel of this.panels) panel.draw();
      this.shouldReveal = false;
    });
  }
}

/**
 * The same item among spans that have been rebuilt.
 * @param {Spans} spans
 * @param {Item} item
 * @returns {Item | undefined}
 */
function findAgain(spans, item) {
  if (item.kind === 'scope') return spans.findScope(item.id);
  if (item.kind === 'coroutine') return spans.findCoroutine(item.id);
  const owner = spans.findCoroutine(item.owner?.id ?? null);
  const from = item.from < spans.first ? -Infinity : item.from;
  switch (item.kind) {
    case 'mark': return (owner ?? spans).marks.find((it) => it.serial === item.serial);
    case 'wait': return owner?.waits.find((it) => it.at === item.at && it.from === from);
    case 'state': return owner?.states.find((it) => it.name === item.name && it.from === from);
  }
}

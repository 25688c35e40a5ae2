// The list of what has gone wrong, each entry leading to its place.

import { endlessText, markWords } from './causes.js';
import { element, part, setText, syncChildren } from './dom.js';
import { coroutineName } from './words.js';
/** @import { Item, Mark } from './data.js' */
/** @import { Spans } from './spans.js' */
/** @import { View } from './view.js' */

/** @typedef {{ item: Item, title: string, text: string, count: number, isMild: boolean }} Problem */

const MOST_PROBLEMS = 100;

export class ProblemsPanel {
  #view;
  /** @type {Map<string, Problem>} Faults that read the same are one entry, which leads to the latest. */
  #faults = new Map();
  /** @type {{ faults: Mark[], count: number }} How far they have been grouped. */
  #grouped = { faults: [], count: 0 };

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  draw() {
    const view = this.#view;
    this.#groupFaults(view.spans);
    const problems = [...endlessWaits(view.spans), ...this.#faults.values()];
    problems.sort((a, b) => Number(a.isMild) - Number(b.isMild));
    part('problems-empty').hidden = problems.length > 0 || !view.log.hasData;
    part('problem-count').hidden = problems.length === 0;
    const shown = problems.slice(0, MOST_PROBLEMS);
    setText(part('problem-count'), `${shown.length < problems.length ? `${shown.length} of ` : ''}${problems.length}`);
    const make = () => element('button', '', element('b', ''), element('span', 'quiet'), element('span', 'text'));
    syncChildren(part('problems'), shown, make, (row, { item, title, text, count, isMild }) => {
      row.className = `problem${isMild ? ' mild' : ''}${item === view.selected ? ' selected' : ''}`;
      [title, count > 1 ? `${count} times` : '', text].forEach((it, index) => setText(row.children[index], it));
      row.onclick = () => view.goTo(item);
    });
  }

  /** @param {Spans} spans */
  #groupFaults(spans) {
    if (this.#grouped.faults !== spans.faults) {
      this.#faults.clear();
      this.#grouped = { faults: spans.faults, count: 0 };
    }
    for (const item of spans.faults.slice(this.#grouped.count)) {
      const { title, text } = markWords(spans, item.event);
      const count = (this.#faults.get(title + text)?.count ?? 0) + 1;
      // Games often fire a signal in case anyone cares.
      const isMild = item.event.tag === 'Dropped' && item.event.it.reason === 'NoListener';
      this.#faults.set(title + text, { item, title, text, count, isMild });
    }
    this.#grouped.count = spans.faults.length;
  }
}

/** @param {Spans} spans */
function endlessWaits(spans) {
  /** @type {Problem[]} */
  const found = [];
  for (const coroutine of spans.coroutines.values()) {
    for (const item of coroutine.openWaits) {
      if (!item.endless) continue;
      const title = `“${coroutineName(spans, coroutine)}” has a wait that can never end`;
      found.push({ item, title, text: endlessText(spans, item), count: 1, isMild: item.endless === 'ForEver' });
    }
  }
  return found;
}

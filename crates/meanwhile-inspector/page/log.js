// The page's own copy of one scheduler's history.

import { Spans } from './spans.js';
import { untag } from './words.js';
/** @import { Dump, Entry, Event, History } from './data.js' */

const MOST_RECORDS = 200_000;

export class Log {
  /** @type {Entry[]} */
  #records = [];
  spans = new Spans();
  /** The serial to ask for. */
  next = 0;
  /** Have records been taken away? The spans then stay as they are until a dump comes to rebuild them with. */
  needsDump = true;
  /** Has a dump ever come? */
  hasData = false;
  /** Has the game recorded more between two polls than its history holds? */
  hasMissed = false;

  /**
   * @param {History} history
   * @param {Dump | null} dump Of the same instant.
   */
  take(history, dump) {
    if (history.first > this.next) {
      this.hasMissed = this.hasData;
      this.#keep([]);
    }
    this.next = history.next;
    for (const record of history.records) {
      /** @type {Event} */
      const { tag, it } = untag(record.event);
      if (tag === 'Loaded') {
        this.hasMissed &&= it.back_to !== null;
        const kept = this.#records.findLastIndex(({ serial }) => serial <= (it.back_to ?? -1)) + 1;
        this.#records.length = kept;
        this.needsDump = true;
      }
      this.#records.push(record);
      if (!this.needsDump) this.spans.add(record);
    }
    // A quarter goes at once, so that rebuilding is rare. A history that comes whole is kept whole.
    if (this.hasData && this.#records.length > MOST_RECORDS) this.#keep(this.#records.slice(-0.75 * MOST_RECORDS));
    for (const chart of [...history.charts, ...(dump?.charts ?? [])]) {
      if (!this.spans.charts.has(chart.id)) this.spans.charts.set(chart.id, chart);
    }
    if (dump && this.needsDump) this.#rebuild(dump.frame);
    if (dump) this.spans.fillIn(dump);
  }

  /** @param {Entry[]} records */
  #keep(records) {
    this.#records = records;
    this.needsDump = true;
  }

  /** @param {number} frame The present one. */
  #rebuild(frame) {
    const { charts } = this.spans;
    this.spans = Object.assign(new Spans(), { charts, first: this.#records[0]?.frame ?? frame });
    for (const record of this.#records) this.spans.add(record);
    this.needsDump = false;
    this.hasData = true;
  }
}

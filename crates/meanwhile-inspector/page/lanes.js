// What the timeline holds: its lanes, and the bars in each.

import { lineage } from './clock.js';
import { matches } from './rows.js';
import { coroutineName, reasonText, reasonTone } from './words.js';
/** @import { Chart, Coroutine, Item, Mark, Span } from './data.js' */
/** @import { Spans } from './spans.js' */

/** The height of one row of bars. A machine's lane has a row for each level and region. */
export const TRACK = 20;

/** @typedef {{ owner: Coroutine | null, top: number, height: number }} Lane */
/** @typedef {{ item: Item, top: number, height: number, tone: string, label: string }} Bar */

/** @type {WeakMap<Chart, { tracks: Map<string, number>, count: number }>} */
const tracksByChart = new WeakMap();

/**
 * Gives each state a row, so that those that are active together do not overlap.
 * @param {Chart} chart
 */
function tracksOf(chart) {
  const known = tracksByChart.get(chart);
  if (known) return known;
  /** @type {Map<string, number>} */
  const tracks = new Map();
  /** @type {(parent: number | null, top: number) => number} Gives the next free row. */
  const place = (parent, top) => {
    let end = top;
    chart.states.forEach((state, index) => {
      if (state.parent !== parent) return;
      const track = parent !== null && chart.states[parent].is_parallel ? end : top;
      tracks.set(state.name, track);
      end = Math.max(end, place(index, track + 1));
    });
    return end;
  };
  const placed = { tracks, count: place(null, 0) };
  tracksByChart.set(chart, placed);
  return placed;
}

/**
 * The scheduler's own lane, then machines, then the other coroutines that lived in `range`.
 * @param {Spans} spans
 * @param {Span} range
 * @param {string} search
 * @returns {Lane[]}
 */
export function lanesIn(spans, range, search) {
  /** @param {Coroutine} it */
  const isFound = (it) => {
    const scopes = lineage(spans, spans.findScope(it.scope), spans.last).slice(0, -1);
    return [it, ...scopes, ...it.waits].some((each) => matches(spans, each, search));
  };
  const shown = [...spans.coroutines.values()].filter((it) => {
    const end = Math.max(it.to, it.marks.at(-1)?.to ?? -Infinity);
    const isBlank = it.name === null && it.from === it.to && it.waits.length + it.marks.length === 0;
    if (isBlank && it.cause?.tag === 'Returned') return false;
    return it.from <= range.to && end >= range.from && (!search || isFound(it));
  });
  const owners = [null, ...shown.filter((it) => it.chart !== null), ...shown.filter((it) => it.chart === null)];
  let bottom = 0;
  return owners.map((owner) => {
    const chart = owner && spans.chartOf(owner);
    // A machine's last row is for its events.
    const height = TRACK * (chart ? tracksOf(chart).count + 1 : 1) + 2;
    bottom += height;
    return { owner, top: bottom - height, height };
  });
}

/**
 * @param {Spans} spans
 * @param {Lane} lane
 */
export function laneName(spans, { owner }) {
  return owner ? coroutineName(spans, owner) : 'signals and scopes';
}

/** @param {Mark} mark */
function markTone({ event: { tag } }) {
  if (tag === 'Dropped' || tag === 'Reported') return 'bad';
  return tag === 'Transition' ? 'state' : 'other';
}

/**
 * Those in `range`, each before those that are drawn over it. Their tops are from the lane's.
 * @param {Spans} spans
 * @param {Lane} lane
 * @param {Span} range
 * @returns {Bar[]}
 */
export function barsIn(spans, { owner, height }, range) {
  const isIn = (/** @type {Span} */ it) => it.from <= range.to && it.to >= range.from;
  const last = { top: height - TRACK, height: TRACK - 2, label: '' };
  const marks = (owner ?? spans).marks.filter(isIn).map((item) => ({ ...last, item, tone: markTone(item) }));
  marks.sort((a, b) => Number(a.tone === 'bad') - Number(b.tone === 'bad'));
  if (!owner) return marks;

  const chart = spans.chartOf(owner);
  const states = owner.states.filter(isIn).map((item) => {
    const track = (chart && tracksOf(chart).tracks.get(item.name)) ?? 0;
    // A pushed state is drawn over the one that it covers, which goes on after it.
    const tone = item.enteredBy?.action === 'push' ? 'pushed' : 'state';
    return { item, top: 2 + track * TRACK, height: TRACK - 2, tone, label: item.name };
  });

  // The arms of a race share the row.
  /** @type {number[]} */
  const ends = [];
  const stacked = owner.waits.filter(isIn).map((item) => {
    const free = ends.findIndex((end) => end <= item.from);
    const level = free < 0 ? ends.length : free;
    ends[level] = item.to;
    return { item, level };
  });
  const share = (TRACK - 2) / ends.length;
  const waits = stacked.map(({ item, level }) => {
    const tone = item.endless ? 'bad' : reasonTone(item.reason);
    return { item, top: 2 + level * share, height: share, tone, label: reasonText(spans, item.reason) };
  });
  return [{ ...last, item: owner, tone: 'life' }, ...states, ...waits, ...marks];
}

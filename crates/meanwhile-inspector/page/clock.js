// How things stood in a frame: a scope's settings and speed, a wait's time left, a machine's states.

import { isOpenAt } from './spans.js';
import { reasonTime } from './words.js';
/** @import { Coroutine, Scope, Wait } from './data.js' */
/** @import { Spans } from './spans.js' */

/**
 * @param {Scope} scope
 * @param {number} frame
 */
export function settingsAt(scope, frame) {
  return scope.changes.find((it) => it.frame > frame)?.before ?? scope.settings;
}

/**
 * A scope, and then those around it.
 * @param {Spans} spans
 * @param {Scope | undefined} scope
 * @param {number} frame
 */
export function lineage(spans, scope, frame) {
  /** @type {Scope[]} */
  const found = [];
  for (let it = scope; it && !found.includes(it); it = spans.findScope(settingsAt(it, frame).parent)) found.push(it);
  return found;
}

/**
 * Is it paused, by itself or by one around it?
 * @param {Spans} spans
 * @param {Scope | undefined} scope
 * @param {number} frame
 */
export function isPausedAt(spans, scope, frame) {
  return lineage(spans, scope, frame).map((it) => settingsAt(it, frame)).some((it) => it.is_paused || it.pause_guards > 0);
}

/**
 * The seconds that pass on one of the scheduler's clocks between two frames.
 * @param {Spans} spans
 * @param {'now' | 'real'} clock
 * @param {number} from
 * @param {number} to
 */
export function timeBetween({ times, first }, clock, from, to) {
  // The first frame may have no record of its time. It is then taken to be as long as the next.
  const [second, third] = [1, 2].map((step) => times.get(first + step)?.[clock]);
  const guess = second === undefined ? 0 : Math.max(0, 2 * second - (third ?? second));
  const at = (/** @type {number} */ frame) => times.get(frame)?.[clock] ?? guess;
  return at(to) - at(from);
}

/**
 * The same on a scope's clock, through every pause and change of speed.
 * @param {Spans} spans
 * @param {Scope | undefined} scope
 * @param {number} from
 * @param {number} to
 * @returns {number}
 */
function scopeTimeBetween(spans, scope, from, to) {
  if (to < from) return -scopeTimeBetween(spans, scope, to, from);
  const changes = lineage(spans, scope, to).flatMap((it) => it.changes.map((change) => change.frame));
  const ends = [...changes.filter((it) => from < it && it < to).sort((a, b) => a - b), to];
  let time = 0;
  ends.forEach((end, index) => {
    const start = ends[index - 1] ?? from;
    let [rate, isReal] = [1, false];
    for (const it of lineage(spans, scope, start).map((each) => settingsAt(each, start))) {
      if (it.is_paused || it.pause_guards > 0) rate = 0;
      // The root's speed is in its recorded time already.
      if (it.parent && !isReal) rate *= it.scale * it.guards_scale;
      isReal ||= it.follows_real_time && it.parent !== null;
    }
    time += rate * timeBetween(spans, isReal ? 'real' : 'now', start, end);
  });
  return time;
}

/**
 * In seconds, or `null` if it is not a wait for a time.
 * @param {Spans} spans
 * @param {Wait} wait
 * @param {number} frame
 */
export function timeLeft(spans, wait, frame) {
  let [time, since] = [reasonTime(wait.reason), wait.reasonFrame];
  if (time === null) return null;
  // A dump is exact, and knows of skips.
  if (wait.sample && frame >= wait.sample.frame) [time, since] = [wait.sample.time, wait.sample.frame];
  const passed = wait.reason.tag === 'SleepReal'
    ? timeBetween(spans, 'real', since, frame)
    : scopeTimeBetween(spans, spans.findScope(wait.owner.scope), since, frame);
  return Math.max(0, time - passed);
}

/**
 * @param {Spans} spans
 * @param {Coroutine} coroutine
 * @param {number} frame
 */
export function waitsAt(spans, coroutine, frame) {
  return frame >= spans.last ? coroutine.openWaits : coroutine.waits.filter((it) => isOpenAt(it, frame));
}

/**
 * The active states, each before those inside it.
 * @param {Spans} spans
 * @param {Coroutine} machine
 * @param {number} frame
 */
export function statesAt(spans, machine, frame) {
  const names = spans.chartOf(machine)?.states.map((it) => it.name) ?? [];
  const active = machine.states.filter((it) => isOpenAt(it, frame));
  return active.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
}

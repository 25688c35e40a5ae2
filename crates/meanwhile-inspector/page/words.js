// Short names for things, and the reading of serde's forms.

/** @import { Coroutine, Duration, Id, Reason, Scope, Variant } from './data.js' */
/** @import { Spans } from './spans.js' */

/**
 * @template T
 * @param {Variant} variant
 * @returns {T} One of the `Cases` types.
 */
export function untag(variant) {
  if (typeof variant === 'string') return /** @type {T} */ ({ tag: variant, it: null });
  const tag = Object.keys(variant)[0];
  return /** @type {T} */ ({ tag, it: variant[tag] });
}

/** @param {Duration} duration */
export function seconds({ secs, nanos }) {
  return secs > 1e10 ? Infinity : secs + nanos / 1e9;
}

/** @param {number} time In seconds. */
export function timeText(time) {
  if (time === Infinity) return 'for ever';
  return time < 120 ? `${time.toFixed(2)} s` : `${Math.floor(time / 60)} min ${Math.floor(time % 60)} s`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} at As `file:line:column`. */
export function shortLine(at) {
  return at.replace(/^.*[\\/]/, '').replace(/:\d+$/, '');
}

/**
 * @param {string} text
 * @param {number} most
 */
export function shortened(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** @param {string} type A Rust type, with its paths. */
export function shortType(type) {
  return type.replace(/\b\w+::/g, '');
}

/**
 * @param {Spans} spans
 * @param {Coroutine} coroutine
 */
export function coroutineName(spans, coroutine) {
  return unturned(coroutine.name || spans.chartOf(coroutine)?.name || `coroutine ${coroutine.id[0] % 2 ** 31}`);
}

/**
 * @param {Spans} spans
 * @param {Id} id
 */
export function quotedName(spans, id) {
  const coroutine = spans.findCoroutine(id);
  return coroutine ? `“${coroutineName(spans, coroutine)}”` : `coroutine ${id[0]}`;
}

/** @param {Scope} scope */
export function scopeName(scope) {
  const stand = scope.machineName ? `scope of ${scope.machineName}` : `scope ${scope.id[0]}`;
  return unturned(scope.name || (scope.settings.parent ? stand : 'root'));
}

/** @param {string} name It loses the marks that would turn the words after it from right to left. */
function unturned(name) {
  return name.replace(/[\u202a-\u202e\u2066-\u2069]/g, '');
}

/** @type {Record<string, string>} */
const PASS_WORDS = {
  Fixed: 'the next fixed step',
  Update: 'the next frame',
  Late: 'the late update',
  EndOfFrame: 'the end of the frame',
};

/**
 * What a wait is for, to follow "waits for".
 * @param {Spans} spans
 * @param {Reason} reason
 * @returns {string}
 */
export function reasonText(spans, { tag, it }) {
  switch (tag) {
    case 'Pass': return PASS_WORDS[it] ?? it;
    case 'Frames': return 'some frames';
    case 'Until': return 'a condition';
    case 'Sleep': return 'a sleep';
    case 'SleepReal': return 'a sleep in real time';
    case 'Timeout': return 'a timeout';
    case 'Interval': return 'the next tick';
    case 'Tween': return 'a tween';
    case 'Detector': return it || 'a detector';
    case 'Signal': return `a signal of ${shortType(it)}`;
    case 'Coroutine': return `the end of ${quotedName(spans, it)}`;
    case 'Unpause': return 'the end of a pause';
    case 'Background': return 'a worker thread';
    case 'StopRequest': return 'a request to stop';
    default: return tag;
  }
}

/**
 * The seconds that a wait had left, if it is for a time.
 * @param {Reason} reason
 */
export function reasonTime({ it }) {
  return it && typeof it === 'object' && 'secs' in it ? seconds(it) : null;
}

/**
 * The name of a wait's colour in the theme.
 * @param {Reason} reason
 */
export function reasonTone(reason) {
  if (reason.tag === 'Pass' || reason.tag === 'Frames') return 'frames';
  if (reason.tag === 'Until' || reason.tag === 'Detector') return 'condition';
  return reasonTime(reason) === null ? 'other' : 'time';
}

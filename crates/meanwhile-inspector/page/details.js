// The panel that says why the selection began and ended.

import { askerText, endlessText, endText, markWords, outcomeText, transitionText } from './causes.js';
import { lineage, settingsAt, statesAt, timeBetween, timeLeft, waitsAt } from './clock.js';
import { element, part, setText, syncChildren } from './dom.js';
import { isOpenAt } from './spans.js';
import { coroutineName, counted, reasonText, scopeName, shortLine, timeText } from './words.js';
/** @import { Coroutine, Item, Scope, Span, State, Wait } from './data.js' */
/** @import { Spans } from './spans.js' */
/** @import { View } from './view.js' */

/** @typedef {{ label: string, text: string, style?: string, link?: Item }} Fact */

/**
 * @param {Spans} spans
 * @param {Span} span
 * @param {string} began Why.
 * @param {string} ended
 * @returns {Fact[]}
 */
function lifeFacts(spans, { from, to }, began, ended) {
  const start = { label: 'Began', text: from > -Infinity ? `In frame ${from}. ${began}` : 'Before the history.' };
  if (to === Infinity) return [start];
  if (to === -Infinity) return [{ label: 'Ended', text: 'Before the history.' }];
  const lasted = from > -Infinity ? `, after ${timeText(timeBetween(spans, 'now', from, to))}` : '';
  return [start, { label: 'Ended', text: `In frame ${to}${lasted}. ${ended}` }];
}

/**
 * @param {Spans} spans
 * @param {string} label
 * @param {Coroutine | null | undefined} link
 * @returns {Fact[]}
 */
function linkFacts(spans, label, link) {
  return link ? [{ label, text: coroutineName(spans, link), link }] : [];
}

/**
 * @param {string | null | undefined} at
 * @returns {Fact[]}
 */
function sourceFacts(at) {
  return at ? [{ label: 'Source', text: at, style: 'code' }] : [];
}

/**
 * @param {Spans} spans
 * @param {Coroutine} it
 * @param {number} frame
 * @returns {Fact[]}
 */
function coroutineFacts(spans, it, frame) {
  const started = `It was started${askerText(spans, it)}.`;
  const scopes = lineage(spans, spans.findScope(it.scope), frame);
  const dump = frame === spans.last && isOpenAt(it, frame) ? it.dump : null;
  return [
    { label: it.chart === null ? 'Coroutine' : 'Machine', text: coroutineName(spans, it), style: 'title' },
    ...lifeFacts(spans, it, started, it.cause ? endText(spans, it.cause) : ''),
    ...waitsAt(spans, it, frame).map((link) => ({ label: 'Waits for', text: reasonText(spans, link.reason), link })),
    ...statesAt(spans, it, frame).map((link) => ({ label: 'In state', text: link.name, link })),
    ...(dump?.machine?.transitions ?? []).map((way) => (
      { label: 'Way out', text: `${way.action} ${way.waits_for} (${shortLine(way.at)})` }
    )),
    ...(dump?.steps.length ? [{ label: 'In step', text: dump.steps.join(' › ') }] : []),
    ...(dump?.is_asked_to_stop ? [{ label: 'Stopping', text: 'It has been asked to stop.' }] : []),
    ...linkFacts(spans, 'Branch of', spans.findCoroutine(it.branchOf)),
    ...(scopes.length ? [{ label: 'Scope', text: scopes.map(scopeName).reverse().join(' › '), link: scopes[0] }] : []),
    ...sourceFacts(it.at),
  ];
}

/**
 * @param {Spans} spans
 * @param {Wait} it
 * @param {number} frame
 * @returns {Fact[]}
 */
function waitFacts(spans, it, frame) {
  const { owner, reason } = it;
  const cause = it.outcome === 'CoroutineEnded' && owner.cause ? ` ${endText(spans, owner.cause)}` : '';
  const left = isOpenAt(it, frame) ? timeLeft(spans, it, frame) : null;
  return [
    { label: 'Wait', text: `for ${reasonText(spans, reason)}`, style: 'title' },
    ...(it.endless ? [{ label: 'Stuck', text: endlessText(spans, it), style: 'bad' }] : []),
    ...lifeFacts(spans, it, `Its coroutine came to ${shortLine(it.at)}.`, outcomeText(it.outcome) + cause),
    ...(left === null ? [] : [{ label: 'Time left', text: timeText(left) }]),
    ...linkFacts(spans, 'Coroutine', owner),
    ...linkFacts(spans, 'Awaits', reason.tag === 'Coroutine' ? spans.findCoroutine(reason.it) : null),
    ...sourceFacts(it.at),
  ];
}

/**
 * @param {Spans} spans
 * @param {State} it
 * @returns {Fact[]}
 */
function stateFacts(spans, it) {
  const { owner, enteredBy, leftBy } = it;
  const isCutShort = owner.cause && owner.cause.tag !== 'Returned' && it.to === owner.to;
  const machineEnd = `Its machine ended. ${owner.cause ? endText(spans, owner.cause) : ''}`;
  const ended = leftBy && !isCutShort ? transitionText(leftBy) : machineEnd;
  const dump = it.to === Infinity ? owner.dump?.machine?.states.find(({ name }) => name === it.name) : null;
  return [
    { label: 'State', text: it.name, style: 'title' },
    ...lifeFacts(spans, it, enteredBy ? transitionText(enteredBy) : '', ended),
    ...(dump?.data ? [{ label: 'Data', text: dump.data, style: 'code' }] : []),
    ...(dump?.is_holding ? [{ label: 'Holding', text: 'It holds off leaving until it is ready.' }] : []),
    ...linkFacts(spans, 'Machine', owner),
    ...sourceFacts(spans.chartOf(owner)?.states.find(({ name }) => name === it.name)?.at),
  ];
}

/**
 * @param {Spans} spans
 * @param {Scope} it
 * @param {number} frame
 * @returns {Fact[]}
 */
function scopeFacts(spans, it, frame) {
  const { scale, guards_scale: guards, follows_real_time: isReal } = settingsAt(it, frame);
  const pausers = lineage(spans, it, frame).flatMap((link) => {
    const { is_paused: isPaused, pause_guards: count } = settingsAt(link, frame);
    const text = scopeName(link) + (count ? `, through ${counted(count, 'guard')}` : '');
    return isPaused || count ? [{ label: 'Paused in', text, link }] : [];
  });
  const closed = `It was closed${it.closed ? askerText(spans, it.closed) : ''}.`;
  const speed = `${scale}${guards === 1 ? '' : `, times ${guards} through guards`}${isReal ? ', on real time' : ''}`;
  return [
    { label: 'Scope', text: scopeName(it), style: 'title' },
    ...lifeFacts(spans, it, it.stateOf ? 'Its machine entered the state.' : '', closed),
    { label: 'Speed', text: speed },
    ...pausers,
  ];
}

/**
 * The first is the item's title.
 * @param {Spans} spans
 * @param {Item} item
 * @param {number} frame
 * @returns {Fact[]}
 */
export function factsOf(spans, item, frame) {
  switch (item.kind) {
    case 'coroutine': return coroutineFacts(spans, item, frame);
    case 'wait': return waitFacts(spans, item, frame);
    case 'state': return stateFacts(spans, item);
    case 'scope': return scopeFacts(spans, item, frame);
    case 'mark': {
      const { title, text, at } = markWords(spans, item.event);
      return [
        { label: 'Event', text: title, style: 'title' },
        { label: `Frame ${item.from}`, text },
        ...linkFacts(spans, item.owner?.chart === null ? 'Coroutine' : 'Machine', item.owner),
        ...sourceFacts(at),
      ];
    }
  }
}

export class DetailsPanel {
  #view;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  draw() {
    const { spans, selected, frame } = this.#view;
    part('details-empty').hidden = selected !== null;
    const make = () => element('div', '', element('span', 'label'), element('span', ''), element('button', 'link'));
    syncChildren(part('details'), selected ? factsOf(spans, selected, frame) : [], make, (row, fact) => {
      const [label, text, button] = /** @type {HTMLElement[]} */ ([...row.children]);
      const { link } = fact;
      row.className = `fact ${fact.style ?? ''}`;
      setText(label, fact.label);
      setText(text, link ? '' : fact.text);
      setText(button, link ? fact.text : '');
      [text.hidden, button.hidden] = [Boolean(link), !link];
      button.onclick = () => link && this.#view.goTo(link);
    });
  }
}

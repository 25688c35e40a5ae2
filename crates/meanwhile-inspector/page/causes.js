// Why things happened, in plain sentences.

import { counted, quotedName, reasonText, scopeName, shortLine, shortType, untag } from './words.js';
/** @import { Asker, DropReason, EndCause, Event, Events, Id, Impulse, Transition, Wait } from './data.js' */
/** @import { Spans } from './spans.js' */

/**
 * Such as " by “boss” at fight.rs:12".
 * @param {Spans} spans
 * @param {Asker} asker
 */
export function askerText(spans, { at, by }) {
  if (at && /meanwhile-inspector[^\\/]*[\\/]src[\\/]/.test(at)) return ' from the inspector';
  if (at && /bevy_meanwhile[^\\/]*[\\/]src[\\/]/.test(at)) return ' by the Bevy plugin';
  // Bevy's commands act through a nameless coroutine of the same line, which is over at once.
  const agent = spans.findCoroutine(by);
  if (agent && agent.name === null && agent.at === at && agent.from === agent.to) by = null;
  return (by ? ` by ${quotedName(spans, by)}` : '') + (at ? ` at ${shortLine(at)}` : '');
}

/**
 * @param {Spans} spans
 * @param {Id} id
 */
function quotedScope(spans, id) {
  const scope = spans.findScope(id);
  return scope ? `“${scopeName(scope)}”` : `scope ${id[0]}`;
}

/**
 * @param {Spans} spans
 * @param {EndCause} cause
 * @returns {string}
 */
export function endText(spans, { tag, it }) {
  switch (tag) {
    case 'Returned': return 'It ran to its end.';
    case 'Failed': return `It gave an error: ${it.message}`;
    case 'Panicked': return `It panicked: ${it.message}`;
    case 'Stopped': return `It was stopped${askerText(spans, it)}.`;
    case 'ScopeClosed': {
      const state = spans.findScope(it.scope)?.stateOf && !it.at;
      if (state) return `Its machine left the state ${quotedScope(spans, it.scope)}.`;
      return `The scope ${quotedScope(spans, it.scope)} was closed${askerText(spans, it)}.`;
    }
    case 'LostRace': return 'It was part of an arm that lost a race.';
    case 'ParentEnded': return 'The coroutine that it was a branch of ended.';
    case 'PartEnded': return 'The step that it was a branch of ended.';
    case 'Replaced': return `It was replaced in its slot by ${quotedName(spans, it.by)}.`;
    case 'OutOfGrace': return 'It was asked to stop, and its grace ran out.';
    case 'NotSaved': return 'A save was loaded, and it was not in that save.';
    default: return tag;
  }
}

/** @param {string | null} outcome */
export function outcomeText(outcome) {
  switch (outcome) {
    case 'Finished': return 'What it waited for came.';
    case 'LostRace': return 'Another arm of a race or a timeout ended first.';
    case 'Dropped': return 'Its future was dropped.';
    case 'CoroutineEnded': return 'Its coroutine ended.';
    default: return 'How it ended was not recorded.';
  }
}

/**
 * @param {Spans} spans
 * @param {Wait} wait One that can never end.
 */
export function endlessText(spans, wait) {
  const waits = `It waits at ${shortLine(wait.at)} for ${reasonText(spans, wait.reason)}`;
  switch (wait.endless) {
    case 'ClosedSignal': return `${waits}, which has been closed.`;
    case 'ForEver': return `${waits} whose time is infinite.`;
    case 'Circle': return `${waits}, which waits for it.`;
    default: return `${waits}, which can never end.`;
  }
}

/**
 * @param {DropReason} reason
 * @returns {string}
 */
function dropReasonText({ tag, it }) {
  switch (tag) {
    case 'NoListener': return 'nothing was listening';
    case 'SignalClosed': return 'the signal had been closed';
    case 'Unknown': return 'no transition of the machine names it';
    case 'MachineEnded': return 'the machine had ended';
    case 'NoTransition': return `no transition from ${it.states} waits for it`;
    case 'ConditionFailed': return `the condition of the transition at ${shortLine(it.at)} did not hold`;
    case 'TooEarly': return `the time of the transition at ${shortLine(it.at)} had yet to come`;
    case 'AlreadyThere': return `the target of the transition at ${shortLine(it.at)} was active already`;
    case 'Overtaken': return `another transition came before the one at ${shortLine(it.at)}`;
    case 'Lapsed': return 'it was held, and then its state was left, it was replaced or its condition failed';
    case 'Cycle': return 'the machine went round in a cycle';
    default: return tag;
  }
}

/** @param {Transition} transition */
export function transitionText({ at, impulse, from, action, to, event }) {
  /** @type {Impulse} */
  const { tag, it } = untag(impulse);
  if (tag === 'Start') return `The machine started${to ? ` in ${to}` : ''}.`;
  /** @type {Record<string, string>} */
  const deeds = {
    to: `went from ${from} to ${to}`,
    push: `pushed ${to} over ${from}`,
    pop: `popped ${from}`,
    finish: `finished from ${from}`,
    stay: `stayed in ${from}`,
  };
  let why = tag === 'Asked' ? 'as was asked for' : 'as returned by the state';
  if (tag === 'Declared') why = it.terms ? `by the transition “${it.terms}”` : 'by an instant transition';
  return `The machine ${deeds[action] ?? action}, ${why} at ${shortLine(at)}.${event ? ` It came with ${event}.` : ''}`;
}

/** @param {Events['ScopeChanged']} change */
function changeText({ from, to }) {
  const changes = [
    from.is_paused !== to.is_paused && (to.is_paused ? 'paused' : 'unpaused'),
    from.scale !== to.scale && `set to a speed of ${to.scale}`,
    from.pause_guards !== to.pause_guards && `left with ${counted(to.pause_guards, 'pause guard')}`,
    from.guards_scale !== to.guards_scale && `scaled to ${to.guards_scale} through guards`,
    from.follows_real_time !== to.follows_real_time && `put on ${to.follows_real_time ? 'real' : 'game'} time`,
    String(from.parent) !== String(to.parent) && 'moved',
  ];
  return changes.filter(Boolean).join(' and ');
}

/**
 * @param {Spans} spans
 * @param {Event} event That of a mark.
 * @returns {{ title: string, text: string, at?: string | null }}
 */
export function markWords(spans, { tag, it }) {
  switch (tag) {
    case 'Transition':
      return { title: it.to ? `${it.from ?? 'start'} → ${it.to}` : it.action, text: transitionText(it), at: it.at };
    case 'Sent':
      return { title: `${it.event} was sent`, text: `It was sent${askerText(spans, it)}.`, at: it.at };
    case 'Held':
      return { title: `${it.event} was held`, text: 'It is kept until a state is ready to leave.', at: it.sent_at };
    case 'Dropped': {
      const how = it.machine ? `sent to ${quotedName(spans, it.machine)}` : 'fired';
      const title = `${it.machine ? it.event : `A signal of ${shortType(it.event)}`} was dropped`;
      const text = `It was ${how} at ${shortLine(it.sent_at)}, but ${dropReasonText(untag(it.reason))}.`;
      return { title, text, at: it.sent_at };
    }
    case 'Reported': {
      const who = it.coroutine ? quotedName(spans, it.coroutine) : 'The game';
      return { title: `${who} ${it.is_error ? 'gave an error' : 'panicked'}`, text: it.message };
    }
    case 'Fired': {
      const text = `It was fired${askerText(spans, it)}, to ${counted(it.listeners, 'listener')}.`;
      return { title: `A signal of ${shortType(it.signal)}`, text, at: it.at };
    }
    case 'ScopeChanged': {
      const text = `It was ${changeText(it)}${askerText(spans, { at: null, by: it.by })}.`;
      return { title: `${quotedScope(spans, it.scope)} changed`, text };
    }
    case 'Skipped':
      return { title: `${quotedScope(spans, it.scope)} was skipped`, text: 'It ran ahead of the frame.' };
    case 'Loaded':
      return { title: 'A save was loaded', text: 'What had happened after that save has left the history.' };
    default:
      return { title: tag, text: '' };
  }
}

// The panel that draws one machine, with its active states and its last transition lit.

import { transitionText } from './causes.js';
import { isPausedAt, statesAt } from './clock.js';
import { byId, part, setText, shape, syncOptions } from './dom.js';
import { Layout } from './layout.js';
import { idKey, isOpenAt } from './spans.js';
import { coroutineName, untag } from './words.js';
/** @import { Chart, Coroutine, Impulse, Transition } from './data.js' */
/** @import { Arrow, Box } from './layout.js' */
/** @import { View } from './view.js' */

/** Others are reached through the tree. */
const MOST_LISTED = 100;

/**
 * @param {Arrow} arrow
 * @param {string} hint
 */
function arrowShape({ path, label, middle }, hint) {
  return shape('g', { class: 'arrow' }, shape('title', {}, hint), shape('path', { d: path }), shape('text', middle, label));
}

/** @param {string} id */
function arrowHead(id) {
  const size = { markerWidth: 9, markerHeight: 9, markerUnits: 'userSpaceOnUse' };
  return shape('marker', { id, ...size, refX: 8, refY: 4.5, orient: 'auto' }, shape('path', { d: 'M0 1L9 4.5L0 8Z' }));
}

/**
 * @param {Chart} chart
 * @param {Box} box
 */
function boxShape(chart, { x, y, width, height, name, state: index, children }) {
  const state = index === null ? null : chart.states[index];
  const isRegion = state && state.parent !== null && chart.states[state.parent].is_parallel;
  const style = `${state ? 'box' : 'pill'}${children.length ? ' outer' : ''}${isRegion ? ' region' : ''}`;
  const text = children.length ? { x: x + 16, y: y + 17 } : { x: x + width / 2, y: y + height / 2 };
  return shape(
    'g',
    { class: style },
    shape('title', {}, state ? `${state.name}${state.is_default ? ', entered first' : ''}\n${state.at}` : name),
    shape('rect', { x, y, width, height, rx: state ? 8 : 11 }),
    ...(state?.is_default ? [shape('circle', { cx: x + 9, cy: y + 17, r: 2.5 })] : []),
    shape('text', text, name),
  );
}

export class MachinePanel {
  #view;
  #svg = byId('chart', SVGSVGElement);
  #choice = byId('machines', HTMLSelectElement);
  /** @type {Coroutine[]} */
  #listed = [];
  /** @type {Coroutine | undefined} */
  #machine;
  /** @type {{ chart: Chart, layout: Layout, boxes: Element[], arrows: Element[], extra: Element } | null} */
  #drawn = null;
  /** @type {Transition | null | undefined} With `undefined`, the arrows have yet to be lit. */
  #lit;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    this.#choice.onchange = () => view.select(this.#listed[this.#choice.selectedIndex]);
  }

  draw() {
    const { spans, frame, log } = this.#view;
    const machine = this.#choose();
    const chart = machine && spans.chartOf(machine);
    this.#choice.hidden = !machine;
    this.#svg.style.display = chart ? '' : 'none';
    part('machine-empty').hidden = Boolean(chart) || !log.hasData;
    setText(part('machine-empty'), machine ? 'The history had no room for this chart.' : 'No machine is running.');
    if (!machine || !chart) return setText(part('last-transition'), '');

    const { layout, boxes } = this.#drawn?.chart === chart ? this.#drawn : this.#drawChart(chart);
    const active = statesAt(spans, machine, frame);
    layout.boxes.forEach(({ state }, index) => {
      const visit = active.findLast((it) => state !== null && it.name === chart.states[state].name);
      boxes[index].classList.toggle('active', Boolean(visit));
      // A push pauses the state that it covers.
      boxes[index].classList.toggle('still', Boolean(visit && isPausedAt(spans, spans.findScope(visit.scope), frame)));
    });
    const mark = machine.marks.findLast((it) => it.event.tag === 'Transition' && it.from <= frame);
    const last = mark?.event.tag === 'Transition' ? mark.event.it : null;
    if (last !== this.#lit) this.#light(last);
    const words = mark && last ? `Frame ${mark.from}. ${transitionText(last)}` : 'No transition has been recorded yet.';
    setText(part('last-transition'), words);
  }

  /** The selected machine, or else the one that was shown, or else the first. */
  #choose() {
    const { spans, frame, selectedCoroutine: selected } = this.#view;
    const running = [...spans.coroutines.values()].filter((it) => it.chart !== null && isOpenAt(it, frame));
    const shown = this.#machine && idKey(this.#machine.id);
    const machine = selected && selected.chart !== null ? selected : running.find((it) => idKey(it.id) === shown);
    this.#machine = machine ?? running[0];
    this.#listed = running.slice(0, MOST_LISTED);
    if (machine && !this.#listed.includes(machine)) this.#listed.push(machine);
    const names = this.#listed.map((it) => coroutineName(spans, it));
    syncOptions(this.#choice, names, machine ? this.#listed.indexOf(machine) : 0);
    return this.#machine;
  }

  /** @param {Chart} chart */
  #drawChart(chart) {
    const layout = new Layout(chart);
    const boxes = layout.boxes.map((box) => {
      const drawn = boxShape(chart, box);
      drawn.onclick = () => box.state !== null && this.#goToVisit(chart.states[box.state].name);
      return drawn;
    });
    const arrows = chart.transitions.map(({ action, terms, except, at }, index) => {
      const but = except.length ? `, except from ${except.map((it) => chart.states[it].name).join(', ')}` : '';
      return arrowShape(layout.arrows[index], `${action}: ${terms || 'at once'}${but}\n${at}`);
    });
    const extra = shape('g', { class: 'undeclared' });
    this.#svg.replaceChildren(shape('defs', {}, arrowHead('head'), arrowHead('lit-head')), ...boxes, ...arrows, extra);
    const { x, y, width, height } = this.#svg.getBBox();
    this.#svg.setAttribute('viewBox', `${x - 14} ${y - 14} ${width + 28} ${height + 28}`);
    // It shrinks to fit while it can still be read, and then scrolls.
    const [least, most] = [0.6, 1.25].map((scale) => [width, height].map((it) => `${(it + 28) * scale}px`));
    Object.assign(this.#svg.style, { minWidth: least[0], minHeight: least[1], maxWidth: most[0], maxHeight: most[1] });
    this.#lit = undefined;
    return (this.#drawn = { chart, layout, boxes, arrows, extra });
  }

  /** @param {Transition | null} transition */
  #light(transition) {
    if (!this.#drawn) return;
    const { chart, layout, arrows, extra } = this.#drawn;
    this.#lit = transition;
    /** @type {Impulse | null} */
    const impulse = transition && untag(transition.impulse);
    const place = impulse?.tag === 'Declared' ? impulse.it.transition : -1;
    arrows.forEach((arrow, index) => arrow.classList.toggle('lit', index === place));

    // Those that were asked for or returned are not in the chart, so they are drawn from the history.
    /** @type {Map<string, Transition>} */
    const seen = new Map();
    const ends = (/** @type {Transition} */ it) => `${it.from} ${it.to}`;
    for (const { event: { tag, it } } of this.#machine?.marks ?? []) {
      if (tag === 'Transition' && (it.impulse === 'Asked' || it.impulse === 'Returned')) seen.set(ends(it), it);
    }
    extra.replaceChildren(...[...seen.values()].flatMap((it) => {
      const [from, to] = [it.from, it.to].map((name) =>
        layout.boxes.find(({ state }) => state !== null && chart.states[state].name === name));
      if (!from || !to) return [];
      const isLit = transition !== null && place < 0 && ends(it) === ends(transition);
      const arrow = arrowShape(layout.route(from, to, isLit ? String(it.impulse).toLowerCase() : '').arrow, it.at);
      arrow.classList.toggle('lit', isLit);
      return [arrow];
    }));
  }

  /** @param {string} name That of a state. Its latest visit is selected, or else its next. */
  #goToVisit(name) {
    const visits = this.#machine?.states.filter((it) => it.name === name) ?? [];
    const visit = visits.findLast((it) => it.from <= this.#view.frame) ?? visits[0];
    if (visit) this.#view.goTo(visit);
  }
}

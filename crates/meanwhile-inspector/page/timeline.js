// The timeline panel: which frames are in sight, and what the pointer and the keys do there.

import { factsOf } from './details.js';
import { byId, part } from './dom.js';
import { lanesIn } from './lanes.js';
import { GUTTER, Painter, RULER } from './painter.js';
/** @import { Span } from './data.js' */
/** @import { View } from './view.js' */

const FEWEST_FRAMES = 10;

export class TimelinePanel {
  #view;
  #scroller = part('lanes');
  #canvas = byId('canvas', HTMLCanvasElement);
  #frameInput = byId('frame', HTMLInputElement);
  /** How many frames are in sight. With Infinity, all. */
  #length = 600;
  /** @type {Span} */
  #range = { from: 0, to: this.#length };
  /** @type {Painter | null} */
  #picture = null;
  /** @type {{ x: number, from: number, isScrub: boolean, hasMoved: boolean } | null} */
  #drag = null;
  #drawnFrame = 0;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    const canvas = this.#canvas;
    this.#scroller.onscroll = () => this.draw();
    canvas.onpointerdown = (event) => this.#grab(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = (event) => this.#release(event);
    canvas.onpointercancel = () => (this.#drag = null);
    canvas.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    canvas.onkeydown = ({ key, shiftKey }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) view.chooseFrame(view.frame + step * (shiftKey ? 10 : 1));
    };
    this.#frameInput.onfocus = () => view.chooseFrame(view.frame);
    this.#frameInput.oninput = () => {
      if (Number.isInteger(this.#frameInput.valueAsNumber)) view.chooseFrame(this.#frameInput.valueAsNumber);
    };
    this.#frameInput.onblur = () => view.redraw();
    part('live').onclick = () => view.chooseFrame(null);
    part('zoom-in').onclick = () => this.#zoom(0.5, view.frame);
    part('zoom-out').onclick = () => this.#zoom(2, view.frame);
    part('zoom-fit').onclick = () => this.#zoom(Infinity, view.frame);
  }

  draw() {
    const view = this.#view;
    const scroller = this.#scroller;
    if (document.activeElement !== this.#frameInput) this.#frameInput.value = String(view.frame);
    part('live').ariaPressed = String(view.chosenFrame === null);
    this.#followFrame();
    const lanes = view.log.hasData ? lanesIn(view.spans, this.#range, view.search) : [];
    const last = lanes.at(-1);
    part('lanes-extent').style.height = `${RULER + (last ? last.top + last.height : 0)}px`;
    this.#canvas.style.height = `${scroller.clientHeight}px`;
    const lane = view.shouldReveal && view.selected?.kind !== 'scope'
      && lanes.find((it) => it.owner === view.selectedCoroutine);
    if (lane) {
      const room = scroller.clientHeight - RULER;
      const isInSight = lane.top + lane.height > scroller.scrollTop && lane.top < scroller.scrollTop + room;
      if (!isInSight) scroller.scrollTop = lane.top - room / 3;
    }
    this.#picture = new Painter(this.#canvas, view, this.#range);
    this.#picture.paint(lanes, scroller.scrollTop, scroller.clientHeight);
  }

  /** Keeps the present in sight, or a frame that has just been chosen. */
  #followFrame() {
    const { frame, chosenFrame, shouldReveal } = this.#view;
    const { from, to } = this.#range;
    const isLost = (shouldReveal || frame !== this.#drawnFrame) && (frame < from - 1 || frame > to);
    this.#drawnFrame = frame;
    if (chosenFrame === null) this.#moveTo(Infinity);
    else this.#moveTo(isLost ? frame - (to - from) / 2 : from);
  }

  /** @param {number} start The first frame in sight, as far as the history allows. */
  #moveTo(start) {
    const { first, last } = this.#view.spans;
    const length = Math.max(FEWEST_FRAMES, Math.min(this.#length, last + 1 - first));
    const from = Math.max(first, Math.min(start, last + 1 - length));
    this.#range = { from, to: from + length };
  }

  /**
   * @param {number} factor
   * @param {number} pivot The frame that stays where it is.
   */
  #zoom(factor, pivot) {
    const { from, to } = this.#range;
    this.#length = Math.max(FEWEST_FRAMES, (to - from) * factor);
    this.#moveTo(factor === Infinity ? -Infinity : pivot - ((pivot - from) * this.#length) / (to - from));
    this.#view.redraw();
  }

  /** @param {number} start */
  #pan(start) {
    this.#moveTo(start);
    this.#view.chooseFrame(this.#view.frame);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const { deltaX, deltaY, offsetX, offsetY } = event;
    const sideways = event.shiftKey ? deltaX + deltaY : Math.abs(deltaX) > Math.abs(deltaY) && deltaX;
    if (!this.#picture) return;
    if (sideways) this.#pan(this.#range.from + sideways / this.#picture.pixelsPerFrame);
    else if (event.ctrlKey || event.metaKey || offsetY < RULER) {
      this.#zoom(Math.exp(deltaY / 300), this.#picture.frameAt(offsetX));
    } else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    if (event.button !== 0) return;
    const isScrub = event.offsetY < RULER;
    this.#drag = { x: event.offsetX, from: this.#range.from, isScrub, hasMoved: false };
    this.#canvas.setPointerCapture(event.pointerId);
    // The lanes hold still from here, so that the click lands on what was under the pointer.
    if (event.offsetX >= GUTTER) this.#view.chooseFrame(this.#view.frame);
    if (isScrub) this.#move(event);
  }

  /** @param {PointerEvent} event */
  #move({ offsetX: x, offsetY: y }) {
    const [drag, picture, view] = [this.#drag, this.#picture, this.#view];
    if (!picture) return;
    if (!drag) {
      const item = picture.itemAt(x, y);
      this.#canvas.title = item ? factsOf(view.spans, item, view.frame)[0].text : '';
      this.#canvas.style.cursor = y < RULER ? 'ew-resize' : item ? 'pointer' : 'grab';
    } else if (drag.isScrub) view.chooseFrame(Math.floor(picture.frameAt(x)));
    else if ((drag.hasMoved ||= Math.abs(x - drag.x) > 4)) this.#pan(drag.from - (x - drag.x) / picture.pixelsPerFrame);
  }

  /** @param {PointerEvent} event */
  #release({ offsetX: x, offsetY: y }) {
    const drag = this.#drag;
    this.#drag = null;
    if (!drag || drag.isScrub || drag.hasMoved || !this.#picture) return;
    const item = this.#picture.itemAt(x, y) ?? null;
    this.#view.select(item);
    if (x >= GUTTER) this.#view.chooseFrame(item?.kind === 'mark' ? item.from : Math.floor(this.#picture.frameAt(x)));
  }
}

// The game's status, and every control that acts on the game.

import { byId, part, setText, syncOptions } from './dom.js';
import { LiveGame } from './game.js';
/** @import { Command, Item } from './data.js' */
/** @import { SavedGame } from './game.js' */
/** @import { View } from './view.js' */

const STATUS_WORDS = {
  connecting: 'Connecting',
  live: 'Live',
  paused: 'Paused',
  quiet: 'No frames',
  gone: 'Disconnected',
  recording: 'Recording',
};

/** @type {Record<string, string>} */
const BANNERS = {
  quiet: 'The game has run no frame for two seconds. It may be loading, minimised or stopped in a debugger.',
  gone: 'The game has gone. If it has restarted, open the new address that it printed.',
};

export class Toolbar {
  #view;
  #game;
  #scheduler = byId('scheduler', HTMLSelectElement);
  #speed = byId('speed', HTMLInputElement);
  /** @type {{ scope: Item, scale: number } | null} What the speed field was last filled from. */
  #shownSpeed = null;
  #toastTimer = 0;

  /**
   * @param {View} view
   * @param {LiveGame | SavedGame} game
   */
  constructor(view, game) {
    this.#view = view;
    this.#game = game;
    this.#scheduler.onchange = () => game.choose(this.#scheduler.selectedIndex);
    part('controls').hidden = !(game instanceof LiveGame);
    if (game instanceof LiveGame) this.#connect(game);
    else setText(part('live'), 'End');
  }

  /** @param {LiveGame} game */
  #connect(game) {
    const view = this.#view;
    const complain = (/** @type {Error} */ error) => this.#toast(error.message);
    const send = (/** @type {Command} */ command) => game.send(command).then(() => view.chooseFrame(null), complain);
    part('pause').onclick = () => send({ do: game.status === 'paused' ? 'resume' : 'pause' });
    part('step').onclick = () => send({ do: 'step' });
    part('rewind').onclick = () => send({ do: 'rewind', frame: view.frame });
    part('save').onclick = () => game.recording().then((file) => download(file, game.title), complain);
    part('stop').onclick = () => view.selectedCoroutine && send({ do: 'stop', coroutine: view.selectedCoroutine.id });
    part('speed-form').onsubmit = (event) => {
      event.preventDefault();
      const { selected } = view;
      if (selected?.kind === 'scope') void send({ do: 'scale', scope: selected.id, scale: this.#speed.valueAsNumber });
    };
  }

  draw() {
    const { status, title, schedulers, scheduler } = this.#game;
    const { hasData, hasMissed } = this.#view.log;
    document.title = title ? `${title} · Meanwhile inspector` : 'Meanwhile inspector';
    setText(part('title'), title || 'Inspector');
    setText(part('status'), STATUS_WORDS[status] + (hasMissed ? ' · earlier history was missed' : ''));
    document.body.dataset.status = status;
    const kept = status === 'gone' && hasData ? ' This is the last that was seen of it.' : '';
    part('banner').hidden = !(status in BANNERS);
    setText(part('banner'), (BANNERS[status] ?? '') + kept);
    this.#scheduler.hidden = schedulers.length < 2;
    syncOptions(this.#scheduler, schedulers, scheduler);
    if (this.#game instanceof LiveGame) this.#drawControls(this.#game);
  }

  /** @param {LiveGame} game */
  #drawControls({ status, rewind }) {
    const { selected, selectedCoroutine, chosenFrame, frame } = this.#view;
    const isThere = status === 'live' || status === 'paused';
    for (const id of ['pause', 'step', 'save']) byId(id, HTMLButtonElement).disabled = !isThere;
    setText(part('pause'), status === 'paused' ? 'Resume' : 'Pause');

    const back = byId('rewind', HTMLButtonElement);
    back.hidden = !isThere || !rewind || chosenFrame === null;
    back.disabled = !rewind || frame < rewind.first;
    if (rewind) back.title = `Loads the last save up to this frame. The oldest is of frame ${rewind.first}.`;

    part('stop').hidden = !isThere || selectedCoroutine?.to !== Infinity;
    setText(part('stop'), selectedCoroutine?.chart === null ? 'Stop coroutine' : 'Stop machine');

    const scope = isThere && selected?.kind === 'scope' && selected.to === Infinity ? selected : null;
    part('speed-form').hidden = !scope;
    // What the user is typing stays until the scope or its speed changes.
    if (scope && (scope !== this.#shownSpeed?.scope || scope.settings.scale !== this.#shownSpeed.scale)) {
      this.#shownSpeed = { scope, scale: scope.settings.scale };
      this.#speed.value = String(scope.settings.scale);
    }
  }

  /** @param {string} text */
  #toast(text) {
    setText(part('toast'), text);
    part('toast').hidden = false;
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => (part('toast').hidden = true), 8000);
  }
}

/**
 * @param {Blob} file
 * @param {string} title
 */
function download(file, title) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = `${title.replace(/[^\p{L}\p{N}]+/gu, '-') || 'meanwhile'}-recording.html`;
  link.click();
  // The browser has yet to read it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

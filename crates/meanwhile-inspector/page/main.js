// Puts the page together.

import { DetailsPanel } from './details.js';
import { part } from './dom.js';
import { LiveGame, SavedGame } from './game.js';
import { MachinePanel } from './machine.js';
import { ProblemsPanel } from './problems.js';
import { TimelinePanel } from './timeline.js';
import { Toolbar } from './toolbar.js';
import { TreePanel } from './tree.js';
import { View } from './view.js';
/** @import { Recording } from './data.js' */

function main() {
  const view = new View();
  /** @type {Recording | null} */
  const recording = JSON.parse(part('recording').textContent ?? 'null');
  const game = recording ? new SavedGame(view, recording) : new LiveGame(view);
  const panels = [TreePanel, MachinePanel, ProblemsPanel, DetailsPanel, TimelinePanel];
  view.panels = [new Toolbar(view, game), ...panels.map((Panel) => new Panel(view))];

  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  prefersDark.onchange = () => view.redraw();
  part('theme').onclick = () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === 'dark' : prefersDark.matches;
    style.colorScheme = isDark ? 'light' : 'dark';
    view.redraw();
  };
  new ResizeObserver(() => view.redraw()).observe(part('lanes'));
}

main();

// A browser and a game for each test. Tests wait for what they expect, as the machine may be slow.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { after, before } from 'node:test';
import { setTimeout as rest } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const PATIENCE_MS = 90_000;

let browser;
before(async () => {
  const args = ['--disable-gpu', '--disable-quic'];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args, timeout: PATIENCE_MS });
});
after(() => browser?.close());

/** Runs the example until the test is over. */
export async function startGame(test, ...flags) {
  const game = spawn(process.env.INSPECT_EXAMPLE, ['--port', '0', ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  test.after(() => game.kill('SIGKILL'));
  const [line] = await once(createInterface(game.stdout), 'line', { signal: AbortSignal.timeout(PATIENCE_MS) });
  return { game, address: line.match(/http:\S+/)[0] };
}

/** A blank page. The test fails if it throws, shows a dialog or breaks its security policy. */
export async function newPage(test) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1100 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (it) => it.text().includes('Content Security Policy') && faults.push(it.text()));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/** Gives what `check` gives, once it no longer throws. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await rest(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function shows(page, selector, pattern) {
  return eventually(async () => assert.match(await page.locator(selector).innerText(), pattern));
}

/** Each row in sight, indented by its depth, without its source line. */
export function treeRows(page) {
  return page.locator('.row').evaluateAll((rows) => rows.map((row) => {
    const words = [row.querySelector('.name'), row.querySelector('.note')].map((it) => it.textContent);
    return ' '.repeat(row.ariaLevel - 1) + words.filter(Boolean).join(': ');
  }));
}

export function showsTree(page, rows) {
  return eventually(async () => assert.deepEqual(await treeRows(page), rows));
}

export function treeRow(page, name) {
  return page.locator('.row').filter({ has: page.getByText(name, { exact: true }) });
}

export async function shownFrame(page) {
  return Number(await page.locator('#frame').inputValue());
}

export async function chooseFrame(page, frame) {
  await page.locator('#frame').fill(String(frame));
  await shows(page, '#tree-count', new RegExp(`in frame ${frame}$`));
  await page.locator('#frame').blur();
}

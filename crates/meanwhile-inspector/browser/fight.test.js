// The page against the example `inspect`, as it runs.

import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chooseFrame, eventually, newPage, shownFrame, shows, showsTree } from './fixtures.js';
import { startGame, treeRow, treeRows } from './fixtures.js';

const MARKUP = '<img src=x onerror=alert(1)>';

async function openFight(t, ...flags) {
  const { game, address } = await startGame(t, ...flags);
  const page = await newPage(t);
  await page.goto(address);
  await shows(page, '#status', /Live/);
  return { game, page };
}

async function pauseAfter(page, frame) {
  await eventually(async () => assert.ok((await shownFrame(page)) > frame));
  await page.click('#pause');
  await shows(page, '#status', /Paused/);
  return shownFrame(page);
}

test('the problems lead to both of the bugs', async (t) => {
  const { page } = await openFight(t);
  await page.locator('.problem', { hasText: '“gatekeeper” has a wait' }).click();
  await shows(page, '#details', /for the end of “guards”, which waits for it/);
  await shows(page, '.row[aria-selected=true]', /can never end\s+inspect\.rs:\d+/);

  await page.locator('.problem', { hasText: /Parry was dropped.*Fighting, Slam waits/ }).click();
  await shows(page, '#details', /sent to “boss” at inspect\.rs:\d+, but no transition from Fighting, Slam/);
  assert.deepEqual(await page.locator('#chart .active text').allTextContents(), ['Fighting', 'Slam']);
  assert.deepEqual(await page.locator('#chart .lit text').allTextContents(), ['returned']);
});

test('a step is one frame, and a past frame shows the tree that was seen live', async (t) => {
  const { page } = await openFight(t);
  const frame = await pauseAfter(page, 40);
  await shows(page, '#tree', /can never end[^]*can never end/);
  const seen = await treeRows(page);
  await page.click('#step');
  await eventually(async () => assert.equal(await shownFrame(page), frame + 1));

  await page.click('#pause');
  await pauseAfter(page, frame + 60);
  assert.notDeepEqual(await treeRows(page), seen);
  await chooseFrame(page, frame);
  // A time may be rounded either way.
  const time = /\d+\.\d\d/;
  const shown = await treeRows(page);
  assert.deepEqual(shown.map((it) => it.replace(time, '')), seen.map((it) => it.replace(time, '')));
  shown.forEach((row, index) => assert.ok(Math.abs(row.match(time) - seen[index].match(time)) < 0.011, row));
});

test('a scope can be slowed, and a coroutine stopped', async (t) => {
  const { page } = await openFight(t);
  await pauseAfter(page, 40);
  await treeRow(page, 'hero').click();
  await page.fill('#speed', '0.25');
  await page.press('#speed', 'Enter');
  await eventually(async () => assert.ok((await treeRows(page)).includes(' hero: speed 0.25')));

  await treeRow(page, 'shield bash').click();
  await shows(page, '#details', /shield bash/);
  await page.click('#stop');
  await shows(page, '#details', /Ended\s+In frame \d+, after .*It was stopped from the inspector/);
  assert.equal(await treeRow(page, 'shield bash').count(), 0);
});

test('the game goes back to a chosen frame, and plays on', async (t) => {
  const { page } = await openFight(t);
  const frame = (await pauseAfter(page, 130)) - 70;
  await chooseFrame(page, frame);
  const names = async () => (await treeRows(page)).map((it) => it.replace(/: [\d.]+ s left/, ''));
  await shows(page, '#tree', /can never end[^]*can never end/);
  const then = await names();
  await page.click('#rewind');
  await shows(page, '#tree-count', /coroutines$/);
  await eventually(async () => assert.equal(await shownFrame(page), frame));
  assert.deepEqual(await names(), then);
  await page.click('#pause');
  await eventually(async () => assert.ok((await shownFrame(page)) > frame));
});

test('a crowd has few elements, and can be searched and scrolled', async (t) => {
  const { page } = await openFight(t, '--crowd', '10000');
  await shows(page, '#tree-count', /^10,00\d coroutines/);
  assert.ok((await page.locator('.row').count()) < 60);
  await eventually(async () => {
    await page.locator('#tree').evaluate((it) => (it.scrollTop = it.scrollHeight));
    assert.equal(await treeRow(page, 'onlooker 9999').count(), 1);
  });
  await page.fill('#search', 'ONLOOKER 4321');
  await eventually(async () => {
    assert.deepEqual((await treeRows(page)).slice(0, 4), ['root', ' crowd', '  row 44', '   onlooker 4321']);
  });
  await page.fill('#search', 'no such name');
  await showsTree(page, []);
  await shows(page, '#tree-empty', /Nothing matches/);
});

test('a recording opens with no game, and names stay text in both', async (t) => {
  const { game, page } = await openFight(t, '--crowd', '1');
  await pauseAfter(page, 100);
  const folder = await mkdtemp(join(tmpdir(), 'meanwhile-'));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, 'recording.html');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  await download.saveAs(file);

  game.kill();
  await shows(page, '#banner', /The game has gone.*open the new address/);
  assert.ok(await page.isDisabled('#pause'));

  const saved = await newPage(t);
  await saved.goto(pathToFileURL(file).href);
  await shows(saved, '#status', /Recording/);
  await shows(saved, '#problems', /Parry was dropped/);
  assert.ok(await saved.isHidden('#controls'));
  for (const each of [page, saved]) {
    await each.fill('#search', '<img');
    await eventually(async () => assert.equal((await treeRows(each))[3], `   ${MARKUP}`));
    await treeRow(each, MARKUP).click();
    await shows(each, '#details .title', /<img src=x/);
    assert.equal(await each.locator('img').count(), 0);
    assert.ok(await each.isHidden('#stop'));
  }
});

test('an address from another run says that the game has gone', async (t) => {
  const { address } = await startGame(t);
  const page = await newPage(t);
  await page.route('**/poll?*', (route) => route.continue({ url: route.request().url().replace('token=', 'token=0') }));
  await page.goto(address);
  await shows(page, '#banner', /The game has gone/);
});

import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Frame, Locator } from 'playwright-core';
import { editor, eventually } from '../support';

export const row = (view: Frame, index: number): Locator => view.locator(`[data-index="${index}"]`);
export const lane = (view: Frame, step: number): Locator => view.locator(`[data-step="${step}"]`);
export const button = (within: Frame | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true });
export const tab = (view: Frame, name: string | RegExp): Promise<void> => view.getByRole('tab', { name }).click();
export const shows = (within: Frame | Locator, text: string | RegExp): Promise<void> => within.getByText(text).first().waitFor();

export async function opened(name: string): Promise<Frame> {
  // A new profile applies the extension's editor associations a moment after it has loaded the extension.
  await eventually(async () => {
    await editor.open(name);
    if (!(await editor.showsText())) return;
    await editor.run('workbench.action.closeActiveEditor');
    assert.fail(`${name} opened as text`);
  });
  const view = await editor.webview();
  await view.locator('h1').waitFor();
  return view;
}

let attempt = 0;
beforeEach('take a fresh folder', () => attempt++);

/** A path in the test's own folder, since the editor remembers a file's plan. */
export const made = (name: string): string => join(editor.workspace, 'made', String(attempt), name);

export function written(name: string, content: string | object, plan?: object): Promise<Frame> {
  const lines = typeof content === 'string';
  const file = editor.write(
    made(`${name}.transcript.${lines ? 'jsonl' : 'json'}`),
    lines ? content : JSON.stringify(content, null, 1),
  );
  if (plan) editor.write(made(`${name}.transcript.plan.json`), JSON.stringify(plan));
  return opened(file);
}

/** One letter for each drawn row: kept, re-sent, reWritten or dropped. */
export function statesAre(view: Frame, expected: string): Promise<void> {
  return eventually(async () => {
    const states = await view.locator('[data-index]').evaluateAll((rows) => rows.map((row) => row.dataset.state));
    assert.equal(states.map((state) => (state === 'rewritten' ? 'W' : state?.[0])).join(''), expected);
  });
}

export function indicesAre(rows: Locator, expected: number[]): Promise<void> {
  return eventually(async () =>
    assert.deepEqual(await rows.evaluateAll((all) => all.map((row) => Number(row.dataset.index))), expected),
  );
}

const STEP_BUTTONS: Record<string, string> = { Excerpt: 'Shorten results', Snip: 'Shorten text' };

export async function makeStep(view: Frame, step: string, ...indices: number[]): Promise<void> {
  for (const index of indices) await row(view, index).getByRole('checkbox').click();
  await button(view, STEP_BUTTONS[step] ?? step).click();
}

/** Opens what stands behind the one-line verdict. */
export async function showDetails(view: Frame, open = true): Promise<void> {
  const toggle = button(view, /^(Details|Hide details)$/);
  if ((await toggle.getAttribute('aria-expanded')) !== String(open)) await toggle.click();
}

export function inSight(target: Locator): Promise<void> {
  return eventually(async () => {
    const seen = await target.evaluate((element) => {
      const [own, list] = [element, element.closest('.list')!].map((box) => box.getBoundingClientRect());
      return own!.top >= list!.top - 1 && own!.top < list!.bottom;
    });
    assert.ok(seen, 'the row is out of sight');
  });
}

export function editorShows(text: string | RegExp): Promise<void> {
  return editor.page.locator('.view-lines:visible', { hasText: text }).first().waitFor();
}

// Long tasks while a list of 100,000 messages is scrolled in a real editor.
import { join } from 'node:path';
import { Workbench } from '../test/browser/support/workbench';
import { writeSession } from './generate';

const PASSES = 5;
const NAME = '_long.transcript.jsonl';

export interface Pass {
  /** The milliseconds of each task of over 50. */
  long: number[];
  elements: number;
}

/** With `separate`, the page has a process of its own, as on the desktop. Without, it shares the workbench's. */
export async function scrollPasses(separate: boolean): Promise<Pass[]> {
  const editor = await Workbench.start({ separate });
  try {
    writeSession(join(editor.workspace, NAME), { messages: 100_000, hugeLines: false });
    const passes: Pass[] = [];
    while (passes.length < PASSES) passes.push(await scrollOnce(editor));
    return passes;
  } finally {
    await editor.stop();
  }
}

async function scrollOnce(editor: Workbench): Promise<Pass> {
  await editor.closeAll();
  await editor.open(NAME);
  const view = await editor.webview();
  await view.locator('.row').first().waitFor();
  await editor.page.waitForTimeout(3000);
  return view.locator('.list').evaluate(async (list) => {
    const seen = { long: [] as number[], elements: 0 };
    // The browser reports only tasks of over 50 ms, the workbench's own among them.
    const watch = new PerformanceObserver((tasks) => seen.long.push(...tasks.getEntries().map(({ duration }) => duration)));
    watch.observe({ type: 'longtask' });
    const places = [...Array.from({ length: 300 }, (_none, frame) => frame * 200), list.scrollHeight / 2, list.scrollHeight];
    for (const top of places) {
      list.scrollTop = top;
      await new Promise(requestAnimationFrame);
      seen.elements = Math.max(seen.elements, document.querySelectorAll('*').length);
    }
    while (!list.querySelector('[data-index="99999"]')) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve, 200));
    watch.disconnect();
    return seen;
  });
}

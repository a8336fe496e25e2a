import axe from 'axe-core';
import type { FrameLocator } from 'playwright-core';

/** What axe-core finds wrong in a webview, one line for each element, so that comparing with `[]` shows what to mend. */
export async function accessibilityProblems(webview: FrameLocator, options: axe.RunOptions = {}): Promise<string[]> {
  const frame = await (await webview.owner().elementHandle())?.contentFrame();
  if (!frame) throw new Error('The webview has no page');
  // A webview is transparent, and axe would judge contrast against white instead of the editor behind it.
  await frame.evaluate(() => (document.documentElement.style.backgroundColor = 'var(--vscode-editor-background)'));
  // A script element would need the page's nonce; the debugger's evaluation is not subject to the policy.
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate((given) => (window as unknown as { axe: typeof axe }).axe.run(given), options);
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.join(' ')}: ${node.failureSummary}`));
}

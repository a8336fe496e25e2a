import axe from 'axe-core';
import type { Frame } from 'playwright-core';

/** What axe-core finds wrong in a webview, one line for each element, so that comparing with `[]` shows what to mend. */
export async function accessibilityProblems(frame: Frame, options: axe.RunOptions = {}): Promise<string[]> {
  // A webview is transparent, and axe would judge contrast against white instead of the editor behind it.
  await frame.evaluate(() => (document.documentElement.style.backgroundColor = 'var(--vscode-editor-background)'));
  // A script element would need the page's nonce; the debugger's evaluation is not subject to the policy.
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  // Describing each element that passes, and sending all that back, takes longer than the checks.
  const violations = await frame.evaluate(
    async (given) =>
      (await (window as unknown as { axe: typeof axe }).axe.run({ ...given, resultTypes: ['violations'] })).violations,
    options,
  );
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.join(' ')}: ${node.failureSummary}`));
}

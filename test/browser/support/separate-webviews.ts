// Desktop VS Code gives a webview a process of its own. code-server serves it from the workbench's origin, so the two share a heap.
import type { Page } from 'playwright-core';

/** One site, since a webview on another one may not have its service worker. */
const SITE = 'lens.localhost';

export const SEPARATE_WEBVIEWS = {
  loopbackNames: `*.${SITE}`,
  args: ['--enable-features=StrictOriginIsolation'],
};

/** Points the workbench's settings at an origin for each webview, and returns the host to load the workbench from. */
export async function separateWebviews(page: Page, host: string): Promise<string> {
  await page.addInitScript((site) => {
    if (window !== top) return;
    new MutationObserver((_changes, observer) => {
      const holder = document.getElementById('vscode-workbench-web-configuration');
      if (!holder) return;
      observer.disconnect();
      const settings = JSON.parse(holder.dataset.settings!);
      settings.webviewEndpoint = new URL(settings.webviewEndpoint, location.href).href.replace(
        location.hostname,
        `{{uuid}}.${site}`,
      );
      holder.dataset.settings = JSON.stringify(settings);
    }).observe(document, { childList: true, subtree: true });
  }, SITE);
  return host.replace('127.0.0.1', `workbench.${SITE}`);
}

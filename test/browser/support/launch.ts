import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { launchBrowser } from '../../../scripts/lib/browser.mjs';
import { startCodeServer } from '../../../scripts/lib/code-server.mjs';
import { createSandbox } from '../../../scripts/lib/profile.mjs';
import { packageExtension } from '../../../scripts/lib/vsix.mjs';
import { Driver } from './driver';
import { PATIENCE_MS } from './eventually';
import { FRUGAL_BROWSER, FRUGAL_SETTINGS, stopAnimations } from './frugal';
import { SEPARATE_WEBVIEWS, separateWebviews } from './separate-webviews';

export interface LaunchOptions {
  /** Leaves the workspace untrusted. */
  restricted?: boolean;
  settings?: Record<string, unknown>;
  /** The package to install, in place of a new one from the working tree. */
  vsix?: string;
  /** Device pixels per CSS pixel, for sharp screenshots. */
  scale?: number;
  /** Gives each webview a process of its own. For benchmarks only, since it switches content security policies off. */
  separate?: boolean;
  /** Spares the processor wherever no test looks. */
  frugal?: boolean;
}

export interface Session {
  page: Page;
  workspace: string;
  home: string;
  outsideRequests: string[];
  changeSettings(changes: Record<string, unknown>): void;
  driver: Driver;
  /** Resolves once the page that is loading has its extensions. */
  ready(): Promise<void>;
  stop(): Promise<void>;
}

const STEADY = {
  'files.autoSave': 'off',
  'workbench.editor.enablePreview': false,
};
const RESTRICTED = {
  'security.workspace.trust.enabled': true,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.untrustedFiles': 'open',
};

/** Webviews address the extension's own files by this host, and a service worker answers for it. */
const WEBVIEW_RESOURCES = '.vscode-resource.vscode-cdn.net';

let packaged: Promise<string> | undefined;

export async function launch({ restricted, settings, vsix, scale, separate, frugal }: LaunchOptions): Promise<Session> {
  const { profile, workspace, home, env, remove } = createSandbox({
    ...STEADY,
    ...(frugal && FRUGAL_SETTINGS),
    ...(restricted && RESTRICTED),
    ...settings,
  });
  const undo: (() => unknown)[] = [remove];
  const stop = async (): Promise<void> => {
    while (undo.length > 0) await undo.pop()?.();
  };
  try {
    const changeSettings = liveSettings(profile.userData);
    const driver = new Driver(profile.extensions);
    const browser = await launchBrowser(separate ? SEPARATE_WEBVIEWS : frugal ? FRUGAL_BROWSER : {});
    undo.push(() => browser.close());
    // Each tab starts a worker, which would compile the same script again.
    const compiled = frugal && { NODE_COMPILE_CACHE: join(profile.folder, 'compiled') };
    const server = await startCodeServer({
      profile,
      env: { ...env, ...compiled },
      vsix: vsix ?? (await (packaged ??= packageExtension())),
    });
    undo.push(server.stop);

    const permissions = ['clipboard-read', 'clipboard-write'];
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      deviceScaleFactor: scale,
      permissions,
      bypassCSP: separate,
      reducedMotion: frugal ? 'reduce' : undefined,
      // Else the server packs 16 MB of script anew for each window.
      extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const outsideRequests: string[] = [];
    context.on('request', (request) => {
      const { protocol, host } = new URL(request.url());
      if (protocol.startsWith('http') && host !== server.host && !host.endsWith(WEBVIEW_RESOURCES))
        outsideRequests.push(request.url());
    });
    // tsx wraps named functions in a call to this helper, also in callbacks that Playwright sends to the page.
    await context.addInitScript('globalThis.__name = (value) => value');

    if (frugal) await context.addInitScript(stopAnimations);

    const page = await context.newPage();
    const ready = async (): Promise<void> => {
      await page.waitForFunction(() => performance.getEntriesByName('code/didLoadExtensions').length > 0, null, {
        timeout: 90_000,
        polling: 100,
      });
      await driver.attach();
    };
    const host = separate ? await separateWebviews(page, server.host) : server.host;
    await page.goto(`http://${host}/?${new URLSearchParams({ folder: workspace })}`);
    await ready();
    return { page, workspace, home, outsideRequests, changeSettings, driver, ready, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** code-server reads the user's settings only when a window loads. It watches the machine's, which take precedence. */
function liveSettings(userData: string): Session['changeSettings'] {
  const folder = join(userData, 'Machine');
  const settings = {};
  const change: Session['changeSettings'] = (changes) => {
    writeFileSync(join(folder, 'settings.json'), JSON.stringify(Object.assign(settings, changes)));
  };
  mkdirSync(folder, { recursive: true });
  change({});
  return change;
}

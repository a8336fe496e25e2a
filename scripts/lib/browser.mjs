import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { findOnPath, pathFromEnvironment } from './paths.mjs';

/** The headless shell first: it is the same engine without a browser's own windows and services. */
const PROGRAMS = [
  'chromium-headless-shell',
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chromium-browser',
  'microsoft-edge',
];
const APPLICATIONS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--no-proxy-server',
];

/** A headless Chromium that can reach nothing but this machine. */
export function launchBrowser({ loopbackNames = '', args = [] } = {}) {
  const rules = `${loopbackNames && `MAP ${loopbackNames} 127.0.0.1, `}MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  return chromium.launch({ executablePath: findBrowser(), args: [...OFFLINE, `--host-resolver-rules=${rules}`, ...args] });
}

function findBrowser() {
  const named = pathFromEnvironment('TRANSCRIPT_LENS_BROWSER');
  const applications = APPLICATIONS.map((name) => join('/Applications', `${name}.app`, 'Contents/MacOS', name));
  const found = [named, ...PROGRAMS.map(findOnPath), ...applications, chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
  if (found) return found;
  throw new Error(
    'No Chromium, Chrome or Edge was found. Run "npx playwright-core install chromium" (on Debian: "sudo apt-get install chromium"), ' +
      'or set TRANSCRIPT_LENS_BROWSER to the executable.',
  );
}

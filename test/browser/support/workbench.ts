import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Frame, Locator, Page } from 'playwright-core';
import type { TabInputText } from 'vscode';
import type { Driver } from './driver';
import { eventually } from './eventually';
import { launch, type LaunchOptions, type Session } from './launch';

/** The themes that every supported VS Code has, by their files since their ids differ, and the class that each gives the workbench. */
const THEMES = {
  light: { file: 'light_modern.json', marker: 'vs' },
  dark: { file: 'dark_modern.json', marker: 'vs-dark' },
  'high-contrast': { file: 'hc_black.json', marker: 'hc-black' },
  'high-contrast-light': { file: 'hc_light.json', marker: 'hc-light' },
};
type Theme = keyof typeof THEMES;
export const THEME_KINDS = Object.keys(THEMES) as Theme[];

/** A real VS Code with the packaged extension, driven as a user would. The selectors are VS Code's internals, and belong here. */
export class Workbench {
  readonly page: Page;
  /** The open folder: a copy of examples/ that tests may change. */
  readonly workspace: string;
  /** The editor's home folder. CLAUDE_CONFIG_DIR and CODEX_HOME are `.claude` and `.codex` in it. */
  readonly home: string;
  /** The address of every request that would have left this machine. */
  readonly outsideRequests: string[];
  readonly driver: Driver;

  private constructor(private readonly session: Session) {
    ({ page: this.page, workspace: this.workspace, home: this.home, outsideRequests: this.outsideRequests } = session);
    this.driver = session.driver;
  }

  static async start(options: LaunchOptions = {}): Promise<Workbench> {
    const editor = new Workbench(await launch(options));
    await editor.setTheme('dark').catch((error) => editor.stop().then(() => Promise.reject(error)));
    return editor;
  }

  stop(): Promise<void> {
    return this.session.stop();
  }

  /** Writes a file, by a path in the workspace or an absolute one, and returns its absolute path. */
  write(path: string, content: string | Uint8Array): string {
    const file = resolve(this.workspace, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  /** Runs a command by its whole title in the palette, such as "Transcript Lens: Open Example". */
  async command(title: string): Promise<void> {
    // Tries again from the start, since a webview that is still loading takes the focus and so closes the palette.
    await eventually(async () => {
      // With the title in it from the start, the palette does not draw all other commands first.
      await this.run('workbench.action.quickOpen', `>${title}`);
      await this.quickItem(title).click({ timeout: 3000 });
    });
  }

  /** Runs a command by its id, to its end. An argument that `uri` made arrives as the editor's `Uri`. */
  async run(id: string, ...args: unknown[]): Promise<void> {
    await this.driver.evaluate(
      async ({ commands, Uri }, { id, args }) => {
        await commands.executeCommand(id, ...args.map((arg) => (/^file:/.test(String(arg)) ? Uri.parse(String(arg)) : arg)));
      },
      { id, args },
    );
  }

  uri(path: string): URL {
    return pathToFileURL(resolve(this.workspace, path));
  }

  /** Opens a file in its default editor, by a path in the workspace or an absolute one. */
  async open(path: string): Promise<void> {
    const name = basename(path);
    await this.run('vscode.open', this.uri(path));
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
  }

  /** Whether the file that has just been opened is shown as text, and not in a webview. */
  async showsText(): Promise<boolean> {
    const text = this.page.locator('.editor-group-container.active .monaco-editor:visible');
    await text.or(this.page.locator('iframe.webview:visible')).first().waitFor();
    return (await text.count()) > 0;
  }

  /** Chooses the item with this label in the quick pick that is showing. */
  async pick(label: string | RegExp): Promise<void> {
    await this.quickItem(label).click();
  }

  /** Types a path into the file dialog that is about to show, or anything else into the input box, and accepts. */
  async answer(text: string): Promise<void> {
    // A file dialog writes its own path into the box as it lists the folder.
    const ready = isAbsolute(text) ? this.quickItem('..') : this.page.locator('.quick-input-message:visible');
    await ready.waitFor();
    await this.quickInput.fill(text);
    await this.quickInput.press('Enter');
  }

  /** The page of the active editor group's webview. It ends when its tab is hidden. */
  webview(): Promise<Frame> {
    return eventually(async () => {
      const name = await this.page.evaluate(() => {
        const group = document.querySelector('.editor-group-container.active')!.getBoundingClientRect();
        return [...document.querySelectorAll<HTMLIFrameElement>('iframe.webview.ready')].find((frame) => {
          const { left, width } = frame.getBoundingClientRect();
          const middle = left + width / 2;
          return width > 0 && frame.checkVisibility({ visibilityProperty: true }) && group.left < middle && middle < group.right;
        })?.name;
      });
      // A frame, since a frame locator would look for both of the nested frames again at every step.
      const outer = name ? this.page.frame(name) : null;
      // An empty page may come first, and is replaced.
      const isLoaded = await outer?.evaluate(() => {
        const [page, next] = document.querySelectorAll('iframe');
        return page?.id === 'active-frame' && !next && !!page.contentDocument?.body?.firstElementChild;
      });
      return (isLoaded && outer?.childFrames()[0]) || assert.fail('The active editor shows no webview');
    });
  }

  /** Makes an editor group the active one, by its place from the left. */
  async focusGroup(index: number): Promise<void> {
    const place = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'][index];
    await this.run(`workbench.action.focus${place}EditorGroup`);
  }

  /** Leaves Restricted Mode, if the editor is in it. */
  async trust(): Promise<void> {
    const isTrusted = (): Promise<boolean> => this.driver.evaluate(({ workspace }) => workspace.isTrusted);
    if (await isTrusted()) return;
    await this.run('workbench.trust.manage');
    await this.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust(?!ed)/ })
      .first()
      .click();
    await eventually(async () => assert.ok(await isTrusted()));
    await this.closeAll();
  }

  /** The rows that the tree view with this title has drawn, after expanding the view if need be. */
  async treeRows(title: string): Promise<Locator> {
    const header = this.page.locator('.pane-header', { has: this.page.locator('.title', { hasText: exactly(title) }) });
    // By key, since a click would fold a view that has just unfolded itself.
    if ((await header.getAttribute('aria-expanded')) === 'false') await header.press('ArrowRight');
    return this.page.locator('.pane', { has: header }).locator('.monaco-list-row');
  }

  /** Shows the side bar of the activity bar's item whose name starts so. */
  async showSideBar(name: string): Promise<Locator> {
    const item = this.page.locator('.activitybar .action-item', { has: this.page.locator(`a[aria-label^="${name}"]`) });
    if ((await item.getAttribute('aria-expanded')) !== 'true') await item.click();
    return this.page.locator('.part.sidebar');
  }

  /** Points at text in the editor or a tree until a hover holds `expected`, and returns all its text. Hovers fill in stages. */
  hoverText(target: Locator, expected: string | RegExp): Promise<string> {
    const hover = this.page.locator('.monaco-hover:visible', { hasText: expected }).first();
    return eventually(async () => {
      // A redraw under the pointer cancels the hover, and only a new arrival asks for another.
      await this.page.mouse.move(0, 0);
      await target.hover({ position: { x: 12, y: 8 } });
      return (await hover.innerText({ timeout: 4000 })).replaceAll('\u00a0', ' ');
    });
  }

  /** The notifications that are showing; narrow them with `filter({ hasText })`, and find their buttons by role. */
  get notifications(): Locator {
    return this.page.locator('.notification-list-item');
  }

  /** The modal question that is showing. */
  get dialog(): Locator {
    return this.page.locator('.monaco-dialog-box');
  }

  get tabs(): Locator {
    return this.page.locator('.tabs-container .tab');
  }

  /** Closes every editor without saving, and clears the notifications. */
  async closeAll(): Promise<void> {
    await this.page.keyboard.press('Escape');
    // Else it would point at whatever the next test draws there.
    await this.page.mouse.move(0, 0);
    await this.driver.evaluate(async ({ commands, window }) => {
      for (const { input } of window.tabGroups.all.flatMap(({ tabs }) => tabs).filter(({ isDirty }) => isDirty)) {
        await window.showTextDocument((input as TabInputText).uri);
        await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
      }
      await commands.executeCommand('workbench.action.closeAllGroups');
      await commands.executeCommand('notifications.clearAll');
    });
    await this.tabs.first().waitFor({ state: 'detached' });
  }

  /** Changes settings; undefined resets one. A new window title, written with them, shows when they have arrived. */
  async changeSettings(changes: Record<string, unknown>): Promise<void> {
    const title = randomUUID();
    this.session.changeSettings({ ...changes, 'window.title': title });
    await this.page.waitForFunction((wanted) => document.title === wanted, title);
  }

  async setTheme(theme: Theme): Promise<void> {
    const { file, marker } = THEMES[theme];
    const id = await this.driver.evaluate(({ extensions }, file) => {
      const { themes } = extensions.getExtension('vscode.theme-defaults')!.packageJSON.contributes;
      return themes.find(({ path }) => path.endsWith(file)).id;
    }, file);
    // Just after the start, the settings may not be watched yet.
    await eventually(() => {
      this.session.changeSettings({ 'workbench.colorTheme': id });
      return this.page.locator(`.monaco-workbench.${marker}`).waitFor({ timeout: 5000 });
    });
    if ((await this.page.locator('iframe.webview.ready:visible').count()) === 0) return;
    await (await this.webview()).locator(`body[data-vscode-theme-kind="vscode-${theme}"]`).waitFor({ state: 'attached' });
  }

  /** Waits for the webviews too, since one that is still loading may take the focus. */
  async reload(): Promise<void> {
    const countPages = async (): Promise<number> => {
      const pages = this.page.frames().filter((frame) => frame.parentFrame()?.parentFrame());
      return (await Promise.all(pages.map((frame) => frame.evaluate(() => !!document.body?.innerText)))).filter(Boolean).length;
    };
    const before = await eventually(countPages);
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.session.ready();
    await eventually(async () => assert.ok((await countPages()) >= before, 'A webview did not come back'));
  }

  async resize(width: number, height: number): Promise<void> {
    await this.page.setViewportSize({ width, height });
    await this.page.waitForFunction((wanted) => document.querySelector('.part.statusbar')?.clientWidth === wanted, width);
  }

  readClipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  writeClipboard(text: string): Promise<void> {
    return this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path });
  }

  private get quickInput(): Locator {
    return this.page.locator('.quick-input-box input');
  }

  private quickItem(label: string | RegExp): Locator {
    const hasText = typeof label === 'string' ? exactly(label) : label;
    // The row, since in a narrow window its label can lie wholly behind a key binding.
    return this.page
      .locator('.quick-input-list .monaco-list-row:visible', { has: this.page.locator('.label-name', { hasText }) })
      .first();
  }
}

function exactly(text: string): RegExp {
  return new RegExp(`^\\s*${text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')}\\s*$`);
}

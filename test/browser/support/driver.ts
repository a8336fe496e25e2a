import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type * as vscode from 'vscode';
import { eventually } from './eventually';

/** Reaches the editor's API through a second extension, for the steps that are not under test. The palette costs far more. */
export class Driver {
  readonly folder: string;
  private readonly socketPath: string;
  private host?: number;

  constructor(extensions: string) {
    this.folder = join(extensions, 'driver');
    this.socketPath = join(this.folder, 'socket');
    cpSync(join(__dirname, 'driver'), this.folder, { recursive: true });
  }

  /** `work` runs in the extension host, so it may use nothing from outside its own body. */
  async evaluate<Argument, Result>(
    work: (api: typeof vscode, argument: Argument) => Result,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    const sent = request({ socketPath: this.socketPath, method: 'POST', agent: false });
    const [response] = await once(sent.end(JSON.stringify({ source: String(work), argument })), 'response');
    const { result, error } = (await json(response)) as { result: Awaited<Result>; error?: string };
    if (error) throw new Error(error);
    return result;
  }

  /** Waits for the extension host of a window that has just been loaded. */
  async attach(): Promise<void> {
    await eventually(async () => {
      const host = await this.evaluate(() => process.pid);
      assert.notEqual(host, this.host, 'Only the extension host of the last window answers');
      this.host = host;
    });
  }
}

import assert from 'node:assert/strict';
import * as vscode from 'vscode';

describe('the extension', () => {
  it('activates and registers every command that it contributes', async () => {
    const extension = vscode.extensions.getExtension('transcript-lens.transcript-lens');
    assert.ok(extension, 'the editor did not load the extension');
    await extension.activate();
    const registered = await vscode.commands.getCommands();
    const contributed: { command: string }[] = extension.packageJSON.contributes.commands;
    assert.deepEqual(
      contributed.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });
});

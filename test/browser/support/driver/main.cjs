// An extension for the tests' editor alone. It runs what ../driver.ts sends to a socket in its own, private folder.
const { rmSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');
const { json } = require('node:stream/consumers');
const vscode = require('vscode');

exports.activate = () => {
  const socket = join(__dirname, 'socket');
  // That of the window before a reload.
  rmSync(socket, { force: true });
  createServer(async (request, response) => {
    try {
      const { source, argument } = await json(request);
      // tsx wraps named functions in a call to `__name`.
      const work = new Function('__name', 'require', `return ${source}`)((value) => value, require);
      response.end(JSON.stringify({ result: await work(vscode, argument) }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error?.stack ?? error) }));
    }
  }).listen(socket);
};

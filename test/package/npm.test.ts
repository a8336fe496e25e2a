import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { version } from '../../package.json';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { npm, run, tool } from '../../scripts/lib/programs.mjs';

const output = (cwd: string, command: string[]): Promise<string> => run(command, { cwd, quiet: true });

/** Each makes something that `npm install` accepts, inside an empty folder. */
const SOURCES: Record<string, (folder: string) => Promise<string>> = {
  async 'npm pack'(folder) {
    await output(ROOT, npm('pack', '--pack-destination', folder));
    return join(folder, `transcript-lens-${version}.tgz`);
  },

  // A new repository, so that the working tree is tested and not the last commit.
  async 'a git URL'(folder) {
    const listed = await output(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
    for (const file of listed.split('\0')) {
      if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
    }
    const git = ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '--all'], ['commit', '--message=Snapshot']]) await output(folder, [...git, ...args]);
    return `git+${pathToFileURL(folder)}`;
  },
};

for (const [title, makeSource] of Object.entries(SOURCES)) {
  // Both are built by the same script, so each can stand for one of the compilers that users have.
  const compiler = title === 'npm pack' ? 'typescript' : 'typescript-native';

  describe(`the package, installed from ${title}`, () => {
    let folder: string;
    let project: string;
    const installed = (...path: string[]): string => join(project, 'node_modules', 'transcript-lens', ...path);
    const command = (...args: string[]): Promise<string> =>
      output(project, npm('exec', '--no', '--', 'transcript-lens', ...args));

    before(async function () {
      // From git, npm first installs the build tools.
      this.timeout(10 * 60_000);
      folder = mkdtempSync(join(tmpdir(), 'lens-package-'));
      project = join(folder, 'project');
      mkdirSync(project);
      mkdirSync(join(folder, 'source'));
      writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
      await output(
        project,
        npm('install', '--no-audit', '--no-fund', '--prefer-offline', await makeSource(join(folder, 'source'))),
      );
    });

    after(() => rmSync(folder, { recursive: true, force: true }));

    it('brings no sources and no other package', () => {
      assert.deepEqual(
        readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.')),
        ['transcript-lens'],
      );
      const shipped = readdirSync(installed()).filter((name) => !name.endsWith('.md'));
      assert.deepEqual(shipped.sort(), ['LICENSE', 'dist', 'examples', 'package.json']);
    });

    it('has a command that knows its version', async () => {
      assert.equal((await command('--version')).trim(), version);
    });

    it('has a command that reads a transcript', async () => {
      const { format, messages } = JSON.parse(
        await command('inspect', installed('examples', 'session.transcript.jsonl'), '--json'),
      );
      assert.deepEqual({ format, messages }, { format: 'claude-code', messages: 124 });
    });

    it("runs the manual's example of the library", async () => {
      const manual = readFileSync(join(ROOT, 'docs', 'command-line.md'), 'utf8');
      const [, code = '', printed] = /```js\n([^]*?)```\s+It prints:\s+```text\n([^]*?)```/.exec(manual) ?? [];
      cpSync(installed('examples'), join(project, 'examples'), { recursive: true });
      writeFileSync(join(project, 'example.js'), code);
      assert.equal(await output(project, [process.execPath, 'example.js']), printed);
    });

    describe('with the frameworks', () => {
      // In the folder above, so that the project still holds only what was installed.
      before(() => symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction'));
      after(() => rmSync(join(folder, 'node_modules')));

      it('has an entry for each, whose types fit it', async () => {
        cpSync(join(ROOT, 'test', 'fixtures', 'frameworks.mts.txt'), join(project, 'agents.mts'));
        const options = ['--strict', '--skipLibCheck', '--target', 'es2023', '--module', 'nodenext'];
        assert.equal(await output(project, tool('typescript-native', 'tsc', ...options, 'agents.mts')), '');
        assert.equal(await output(project, [process.execPath, 'agents.mjs']), 'read,recall recall\n');
      });

      it('bundles for an edge runtime, and cuts there', async () => {
        const contents = `
          export { createCompactor } from 'transcript-lens';
          export { compaction } from 'transcript-lens/ai-sdk';
          export { compaction as middleware } from 'transcript-lens/langchain';`;
        const { outputFiles } = await build({
          stdin: { contents, resolveDir: project },
          bundle: true,
          write: false,
          platform: 'neutral',
          format: 'iife',
          globalName: 'lens',
          external: ['ai', 'langchain'],
        });
        assert.doesNotMatch(outputFiles[0].text, /["']node:\w/);
        const lens = runInNewContext(`${outputFiles[0].text}; lens`, {
          require: () => ({}),
          TextEncoder,
          TextDecoder,
          atob,
          btoa,
        });
        const history = JSON.parse(readFileSync(installed('examples', 'request.transcript.json'), 'utf8'));
        const { request } = await lens.createCompactor({ window: 12_000 }).prepare({ ...history, model: 'gpt-5.4' });
        assert.match(JSON.stringify(request), /call recall with id/);
      });
    });

    for (const [moduleResolution, module] of Object.entries({ nodenext: 'nodenext', bundler: 'esnext' })) {
      it(`declares all that it exports, under ${moduleResolution} resolution`, async () => {
        const list = 'console.log(Object.keys(await import("transcript-lens")).join())';
        const names = (await output(project, [process.execPath, '--input-type=module', '--eval', list])).trim();
        assert.notEqual(names, '');
        writeFileSync(join(project, 'consumer.ts'), `export { ${names} } from 'transcript-lens';\n`);
        const options = [
          '--noEmit',
          '--strict',
          '--skipDefaultLibCheck',
          '--target',
          'es2023',
          '--module',
          module,
          '--moduleResolution',
          moduleResolution,
        ];
        assert.equal(await output(project, tool(compiler, 'tsc', ...options, 'consumer.ts')), '');
      });
    }
  });
}

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Lexer, walkTokens } from 'marked';
import { run } from '../../src/cli/run';
import { example, type Json } from '../support/histories';
import { home } from '../support/home';
import { asks, edits, fails, FOLDER, runs, says, scriptedRun, uses } from '../support/scripted-run';

function save(...steps: (Json | Json[])[]): string {
  const folder = join(home.path, '.claude', 'projects', 'ferry');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'run.jsonl'), scriptedRun(...steps));
  return join(folder, 'run.jsonl');
}

async function print(...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await run(args, '0');
  assert.equal(status, 0, stderr);
  return stdout;
}

async function share(file: string, name: string, ...args: string[]): Promise<string> {
  await print('share', file, '--out', join(home.path, name), '--force', ...args);
  return readFileSync(join(home.path, name), 'utf8');
}

describe('reading a run in the terminal', () => {
  home.forEachTest();

  it('shows the messages around a line, that one in full', async () => {
    const long = Array.from({ length: 60 }, (_none, at) => `row ${at}`).join('\n');
    const file = save(runs('ls', long), edits('a', 'b'), says('Done.'));
    assert.match(await print('show', file), /row 13\n {3}⋯ 40 lines left out; --line 3 shows all ⋯\n {3}row 54/);
    const around = await print('show', file, '--line', '3', '--around', '1');
    assert.deepEqual(around.match(/^\S.*/gm), [
      '-- line 2: Call to Bash',
      '=> line 3: Result of Bash',
      '-- line 4: Call to Edit',
    ]);
    assert.match(around, /row 30\n[^]*a\.ts \+1 −1\n {3}-a\n {3}\+b/);
    assert.equal(await print('show', file, '--range', '6-9'), '-- line 6: Assistant\n   Done.\n');
    for (const wrong of [
      ['--line', '900'],
      ['--range', '5-2'],
      ['--thread', '3'],
    ])
      assert.equal((await run(['show', file, ...wrong], '0')).status, 2, wrong.join(' '));
  });

  it("finds a text, a session and a file's edits in the agents' folders", async () => {
    const file = save(edits('a', 'b'), says('The Needle is here.'));
    assert.equal(await print('search', 'needle'), `${file}:4: assistant: The Needle is here.\n`);
    const { status, stdout } = await run(['search', 'haystack'], '0');
    assert.deepEqual([status, stdout], [1, '']);
    const [session] = JSON.parse(await print('sessions', '--json')).sessions;
    assert.deepEqual([session.file, session.title, session.project, session.requests], [file, 'Mend the uploader.', FOLDER, 2]);
    mkdirSync(join(home.path, 'ferry', '.git'), { recursive: true });
    assert.equal(await print('sessions', '--changed', join(home.path, 'ferry', 'a.ts')), `${file}:2: assistant: Edit +1 −1\n`);
    assert.equal((await run(['sessions', '--changed', join(home.path, 'a.ts')], '0')).status, 1);
  });
});

describe('masking', () => {
  home.forEachTest();
  // Put together here, so that no scanner takes this file for a leak.
  const tail = 'Zq8Xw3Lm9Tb2Vn7Kc4Rd6Hs1Jf5Gp0Ya8Ue3';
  const SECRETS = {
    env: 'Wv7Qk2plumTree',
    oddName: 'Nn4Bb8Cc1Dd6Ee',
    url: 'Gx5!orchard',
    bearer: 'Pp1Oo2Ii3Uu4Yy5Tt6',
    library: ['npm', tail].join('_'),
    pem: `MIIE${tail.toUpperCase()}${tail.toUpperCase()}`,
    yaml: 'swordfish',
  };
  const leaky = (): string =>
    save(
      uses('Read', { file_path: `${FOLDER}/.env` }, `1\tPORT=3000\n2\tDB_PASSWORD=${SECRETS.env}\n3\tMAILER=${SECRETS.oddName}`),
      runs('cat config', `${'filler line\n'.repeat(500)}url: postgres://app:${SECRETS.url}@db/app\npassword: ${SECRETS.yaml}\n`),
      uses('Read', { file_path: 'id' }, `1\t-----BEGIN RSA PRIVATE KEY-----\n2\t${SECRETS.pem}\n`),
      runs(`curl -H "Authorization: Bearer ${SECRETS.bearer}" localhost`),
      // Each stands bare, once where a quote cuts it and once whole.
      ...Object.values(SECRETS).map((secret) => fails(`login ${'x'.repeat(46)} ${secret}`, `login refused ${secret} \x1b[1m`)),
      edits('a', `b = "${SECRETS.library}"`),
      asks(`no, login with ${SECRETS.env}`),
    );
  const leaksIn = (text: string): string[] => Object.values(SECRETS).filter((secret) => text.includes(secret.slice(0, 6)));

  it('keeps a secret that was found once out of all that is printed or shared', async () => {
    const file = leaky();
    for (const args of [
      ['inspect', file, '--findings'],
      ['show', file],
      ['search', 'login', file],
      ['changes', file, '--diff'],
    ])
      for (const json of [[], ['--json']]) {
        const text = await print(...args, ...json);
        assert.deepEqual([leaksIn(text), text.includes('[masked]')], [[], true], args[0]);
      }
    for (const name of ['a.html', 'a.md']) {
      const text = await share(file, name);
      assert.deepEqual([leaksIn(text), /marguerite/.test(text), /PORT=3000/.test(text)], [[], false, true], name);
      assert.match(text, /Masked: .*password.*No scan finds everything/);
    }
    assert.equal(leaksIn(await print('show', file, '--show-secrets')).length, Object.keys(SECRETS).length);
    assert.equal(leaksIn(await share(file, 'a.html', '--show-secrets')).length, Object.keys(SECRETS).length);
  });

  it('masks a title that is cut in a secret, also as Markdown writes it', async () => {
    const file = save(says('Here.'));
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace('Mend the uploader.', `Publish the new release with the token ${SECRETS.library}`),
    );
    for (const args of [['report', file, '--include-text'], ['sessions']]) assert.doesNotMatch(await print(...args), /Zq8X/);
    assert.match(await print('report', file, '--include-text', '--show-secrets'), /Zq8X/);
  });

  it('leaves code alone, and masks a common word only where it is the password', async () => {
    const code =
      'const token = readToken(path);\npassword: string;\nmax_tokens: 4096\nAPI_KEY=$API_KEY\n--- PASS: TestRetry3Times';
    const text = await print('show', save(says(code), says('Run postgres at postgres://postgres:postgres@db.')));
    assert.ok(text.includes(code.replaceAll('\n', '\n   ')), text);
    assert.match(text, /Run postgres at postgres:\/\/postgres:\[masked\]@db/);
  });

  it('does not touch what is written to be sent', async () => {
    const out = join(home.path, 'out.json');
    await print('apply', leaky(), '--plan', 'Excerpt { msg_idx: [4] }', '--out', out);
    assert.ok(readFileSync(out, 'utf8').includes(SECRETS.env));
  });
});

describe('a shared copy', () => {
  home.forEachTest();
  const MARKUP =
    '<script>alert(1)</script> <img src="http://localhost/a"> ![b](http://localhost/b) [c](javascript:d)\n```\n</pre><b id="e">\n````';
  const marked = (): string =>
    save(
      says(MARKUP),
      asks(`no, ${MARKUP}`),
      runs(`git reset --hard # ${MARKUP}`, MARKUP),
      edits('a', MARKUP, '<i id="f">'),
      says(`| a |\n| - |\n| \`<img src=g>\` |`),
    );

  it('keeps transcript text as text in a page that loads nothing', async () => {
    const page = await share(marked(), 'a.html');
    const tags = page.match(/<[a-z][^>]*>/g) ?? [];
    assert.deepEqual(
      tags.filter((tag) => /^<(?:script|img|link|iframe)|src=|href="[^#]|id="[ef]"/.test(tag)),
      [],
    );
    assert.match(page, /&lt;script&gt;alert\(1\)/);
    assert.match(page, /href="#e3">line 4<[^]*id="e3"/);
  });

  it('keeps it as text in Markdown', async () => {
    const types = new Set<string>();
    walkTokens(new Lexer().lex(await share(marked(), 'a.md')), ({ type }) => void types.add(type));
    assert.deepEqual(
      ['html', 'image', 'link', 'code', 'table'].filter((type) => types.has(type)),
      ['code', 'table'],
    );
  });

  it("draws a plan's break, and refuses another kind of file", async () => {
    const file = example('session.transcript.jsonl');
    assert.ok(/class="break".*breaks the cache at #86/.test(await share(file, 'a.html', '--plan', 'Excerpt { msg_idx: [86] }')));
    assert.match((await run(['share', file, '--out', 'a.pdf'], '0')).stderr, /must end in \.html or \.md/);
  });
});

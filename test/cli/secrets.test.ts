import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../src/cli/run';
import { home } from '../support/home';
import { asks, fails, FOLDER, runs, says, scriptedRun, uses } from '../support/scripted-run';
import { jsonLines } from '../support/sessions';

const SECRET = 'Wv7Qk2plumTree9x';
// Put together here, so that no scanner takes this file for a leak.
const TOKEN = ['npm', 'Zq8Xw3Lm9Tb2Vn7Kc4Rd6Hs1Jf5Gp0Ya8Ue3'].join('_');

function save(text: string, name = 'run.jsonl'): string {
  mkdirSync(join(home.path, 'logs'), { recursive: true });
  writeFileSync(join(home.path, 'logs', name), text);
  return join(home.path, 'logs', name);
}

async function print(...args: string[]): Promise<string> {
  const { stdout, stderr } = await run(args, '0');
  return stdout + stderr;
}

/** As text and as JSON. That the flag shows the secret proves that the command quotes it. */
async function assertMasks(secret: RegExp, ...args: string[]): Promise<void> {
  for (const json of [[], ['--json']]) {
    assert.match(await print(...args, ...json, '--show-secrets'), secret);
    assert.doesNotMatch(await print(...args, ...json), secret);
  }
}

describe('a secret that only its place gives away', () => {
  home.forEachTest();
  const PLACES = [
    '<password>§</password>',
    '<db:Password type="plain">\n  §\n</db:Password>',
    '<clientSecret><![CDATA[§]]></clientSecret>',
    '<string name="api_key">§</string>',
    '<key>Password</key>\n<string>§</string>',
    '<add key="ApiKey" value="§"/>',
    '- name: DB_PASSWORD\n  value: §',
    '[{"name": "x-api-key", "value": "§"}]',
    "'secret' => '§',",
    '**Password:** §',
    'Token: `§`',
    'Password is §.',
    'The password for ferry is §',
    "CREATE USER a IDENTIFIED BY '§';",
    "ALTER ROLE a PASSWORD '§';",
    'machine db login ferry password §',
    'ENV API_KEY §',
    'mysql -u root -p§ app',
    'sshpass -p § ssh db',
    'docker login -u ferry -p §',
    'redis-cli -h db -a §',
    'sqlcmd -U sa -P §',
    'curl -s \\\n  --user ferry:§ localhost',
    'deploy --db-password §',
    'aws configure set aws_secret_access_key §',
    'https://files.test/a?v=1&sig=§',
    '{"auths": {"registry": {"auth": "§"}}}',
    'redis://:§@cache:6379',
    './.env:3:MAILER=§',
    '\x1b[1mpassword\x1b[0m: \x1b[32m§\x1b[0m',
    'INFO got "{\\"password\\":\\"§\\"}"',
    'password        = "§"',
    'const apiKey: string = "§";',
    'My API key is §',
    'API key: §',
    'req.Header.Set("Authorization", "Basic §")',
    'os.getenv("DB_PASSWORD", "§")',
    'root:§@tcp(db:3306)/app',
    'https://me@ferry.test:§@git.test/a',
    'postgres:\\/\\/app:§@db',
    'Authorization: SSWS §',
    '"Authorization": ["Basic §"]',
    'proxy_set_header Authorization "Basic §";',
    'Set-Cookie: sid=§; Path=/',
    'GITHUB_PAT=§',
    'secret_key_base: §',
    'PASSWORD="${PASSWORD:-§}"',
    'process.env.API_KEY || "§"',
    '| password | § |',
    'Config(token=§)',
    'requirepass §',
    '+++ b/.env\n+MAILER=§',
    '==> .env.production <==\nMAILER=§',
  ];

  for (const place of PLACES)
    it(`is masked where it stands bare, after a result that is not shown had ${JSON.stringify(place)}`, async () => {
      const file = save(scriptedRun(runs('cat notes', place.replace('§', SECRET)), says(`I tried ${SECRET} there.`)));
      assert.match(await print('show', file, '--range', '4-4'), /I tried \[masked\] there/);
    });

  it('is known from the command that printed it, or from a .env file in a message', async () => {
    for (const source of [
      runs('printenv DB_PASSWORD', SECRET),
      runs('echo "$API_KEY"', `${SECRET}\n`),
      asks(`<system-reminder>Contents of .env:\nMAILER=${SECRET}\n</system-reminder>`),
      runs('cat prod.env', `# mail\r\nmailer="first\n${SECRET}"`),
      runs('cat .env', JSON.stringify({ output: `MAILER=two words ${SECRET}\nPORT=1` })),
      runs(`echo "MAILER=${SECRET}" >> .env`),
      uses('edit', { filePath: '.env', oldString: 'MAILER=', newString: `MAILER=${SECRET}` }),
      asks(`My .env has MAILER=${SECRET} in it.`),
      [asks('<bash-input>cat .env</bash-input>'), asks(`<bash-stdout>MAILER=${SECRET}</bash-stdout>`)],
    ])
      await assertMasks(/Wv7Q/, 'search', 'tried', save(scriptedRun(source, says(`I tried ${SECRET}`))));
  });

  it('is masked where a colour parts it, and the model that a .env file names is not', async () => {
    const env = runs('cat .env', `MODEL=claude-sonnet-4-6\nAPI_KEY=${SECRET}`);
    const file = save(scriptedRun(env, fails('grep', SECRET.replace('Wv7Qk', '\x1b[31m$&\x1b[0m'))));
    await assertMasks(/Wv7Q/, 'inspect', file, '--findings');
    assert.match(await print('inspect', file), /claude-sonnet-4-6/);
  });

  it('is masked with its spaces, and in thinking', async () => {
    const thinks = { role: 'assistant', content: [{ type: 'thinking', thinking: `mysql -p${SECRET}`, signature: 's' }] };
    const file = save(scriptedRun(thinks, says('passphrase: "plum tree in May"'), fails(`login ${SECRET}`, 'plum tree in May')));
    await assertMasks(/Wv7Q|plum tree/, 'inspect', file, '--findings');
  });

  it('is masked whole, whatever signs it has', async () => {
    const places = [
      'DB_PASSWORD=(§',
      'DB_PASSWORD=a1\\§',
      '"password": "a1[§"',
      'password: a1b2&;§',
      "mysql -p'a1;§' db",
      'redis://a:12/§@db',
    ];
    const shapes = ['dop_v1_§§', 'q=%20ghp_§', '/bot123456789:AA§', '§§\n-----END RSA PRIVATE KEY-----'];
    for (const place of [...places, ...shapes])
      assert.doesNotMatch(await print('show', save(scriptedRun(says(place.replaceAll('§', SECRET))))), /Tree9x/, place);
  });

  it('is masked however long it is', async () => {
    const file = save(scriptedRun(runs('cat .env', `CERTIFICATE=${SECRET.repeat(5000)}`)));
    assert.match(await print('show', file), /CERTIFICATE=\[masked\]$/m);
  });

  it('leaves code that loads a .env file as it is', async () => {
    const script = uses('Write', { file_path: 'a.py', content: 'load(".env")\nlimit = read_limit\nport = process.env.PORT' });
    assert.doesNotMatch(await print('show', save(scriptedRun(script))), /masked/);
  });

  it('is not seen in ordinary code and markup', async () => {
    const code = [
      '<password>${env.DB_PASSWORD}</password>',
      '<key>CFBundleName</key><token>word</token>',
      '<label for="password">Password</label>',
      "password: 'Enter your password',",
      'tokens.map(token => token.id2);',
      'mkdir -p build2024 && docker run -p 8080:80 app',
      'sshpass -e ssh -p 220022 db',
    ].join('\n');
    assert.doesNotMatch(await print('show', save(scriptedRun(says(code)))), /masked/);
  });
});

describe('a secret outside the messages', () => {
  home.forEachTest();

  it('is masked in a title', async () => {
    const file = save(scriptedRun(says('Done.')) + jsonLines([{ type: 'custom-title', customTitle: `Use ${TOKEN}` }]));
    await assertMasks(/Zq8X/, 'sessions', join(home.path, 'logs'));
    await assertMasks(/Zq8X/, 'report', file, '--include-text');
  });

  it('is masked in a title when its place lies in the middle of a long file', async () => {
    const long = says('text '.repeat(60_000));
    save(scriptedRun(long, runs('env', `DB_PASSWORD=${SECRET}`), long).replace('the uploader', SECRET));
    await assertMasks(/Wv7Q/, 'sessions', join(home.path, 'logs'));
  });

  it("is masked in a title when its place lies in a subagent's file", async () => {
    save(scriptedRun(says('Done.')).replace('the uploader', SECRET), 's.jsonl');
    mkdirSync(join(home.path, 'logs/s/subagents'), { recursive: true });
    const subagent = scriptedRun(runs('env', `DB_PASSWORD=${SECRET}`));
    save(subagent.replaceAll('"sessionId"', '"isSidechain":true,"agentId":"a","sessionId"'), 's/subagents/agent-a.jsonl');
    await assertMasks(/Wv7Q/, 'sessions', join(home.path, 'logs'));
  });

  it('is masked in a warning', async () => {
    const file = save(scriptedRun(says(`password=${SECRET}`), { role: 'assistant', content: [{ type: SECRET }] }));
    for (const command of ['report', 'inspect', 'cache', 'check', 'hindsight']) await assertMasks(/Wv7Q/, command, file);
    await assertMasks(/Wv7Q/, 'share', file, '--out', join(home.path, 'a.md'), '--force');
  });

  it('is masked in the error for a file that is no transcript', async () => {
    assert.match(await print('show', save(`{"${TOKEN}": 1}`, 'a.json')), /with the keys "\[masked\]"/);
  });

  it("is masked in the label of a subagent's own file", async () => {
    const text = scriptedRun(says('Done.')).replace('Mend the uploader.', `Use ${TOKEN}`);
    const file = save(text.replaceAll('"sessionId"', '"isSidechain":true,"agentId":"a","sessionId"'));
    assert.match(await print('inspect', file, '--json'), /"label": ".*Use \[masked\]/);
  });

  it("is masked in a file's name", async () => {
    const file = save(scriptedRun(uses('Read', { file_path: `${FOLDER}/${TOKEN}` }, 'text '.repeat(900)), says('Done.')));
    await assertMasks(/Zq8X/, 'cache', file);
  });
});

describe('a quote of a difference', () => {
  home.forEachTest();
  const call = (system: string, more = {}) => ({
    request: {
      model: 'claude-sonnet-4-6',
      max_tokens: 9,
      system: [{ type: 'text', text: `${system} ${'Be brief. '.repeat(2000)}`, cache_control: { type: 'ephemeral' } }],
      messages: [asks('Go.')],
      ...more,
    },
    response: { usage: { input_tokens: 5, cache_creation_input_tokens: 6000, cache_read_input_tokens: 0, output_tokens: 1 } },
  });
  // They differ so late that the quote begins inside the token.
  const calls = ['A', 'B'].map((end) => call(`Publish with ${TOKEN.slice(0, -1)}${end}`));

  it('holds no secret in cache and check', async () => {
    const file = save(jsonLines(calls));
    await assertMasks(/Kc4Rd6/, 'cache', file);
    await assertMasks(/Kc4Rd6/, 'check', file, '--max-misses', '0');
  });

  it('holds none in align', async () => {
    const files = ['A', 'B'].map((end) => save(JSON.stringify([asks('Go.'), says(`${TOKEN} ${end}`)]), `${end}.json`));
    await assertMasks(/Jf5Gp0/, 'align', ...files, '--shape', 'complete');
  });

  it('holds no word of a passphrase that it cuts, or whose spaces it shows', async () => {
    const phrase = 'plum7 quince medlar sloe damson bullace';
    const both = [' ', '  '].map((gap) => call(`DB_PASSWORD="${phrase}"${gap}A DB_PASSWORD="${phrase}"`));
    await assertMasks(/quince|bullace/, 'cache', save(jsonLines(both)));
  });

  it('holds none in diff, also of a setting or of the other run', async () => {
    const diff = (secret: RegExp, ...runs: object[]) =>
      assertMasks(secret, 'diff', ...runs.map((each, at) => save(jsonLines([each]), `${at}.jsonl`)));
    await diff(/Kc4Rd6/, ...calls);
    await diff(/Wv7Q/, call(`Use ${SECRET}`), call(`${'Wait. '.repeat(40)} password=${SECRET}`));
    await diff(/Zq8X/, ...[TOKEN, 'none'].map((stop) => call('', { stop_sequences: [stop] })));
  });
});

describe('masking in other formats', () => {
  home.forEachTest();

  for (const name of ['inspect.json', 'pydantic-ai.json', 'qwen-code.jsonl'])
    it(`knows a password from a result of ${name} in its title and its last reply`, async () => {
      const text = readFileSync(join(__dirname, '../fixtures/formats', name), 'utf8')
        .replaceAll('const limit = 5;', `<password>${SECRET}</password>`)
        .replace(/Why does the upload stop|five files/g, `$& ${SECRET}`);
      const file = save(text, name);
      await assertMasks(/Wv7Q/, 'show', file);
      await assertMasks(/Wv7Q/, 'search', 'five files', file);
    });
});

describe('a preview', () => {
  home.forEachTest();
  const KEY = 'Hq4+Wv7Qk2plumTree9x+77zz';
  const AT = ['--at', '3', '--tokenizer', 'chars4'];
  const rows = (name: string): string => Array.from({ length: 200 }, (_none, at) => `${name} row number ${at}`).join('\n');
  const session = (): string =>
    save(
      scriptedRun(
        runs('cat notes', `${rows('first')}\nexport DB_PASSWORD=${KEY}\n${rows('second')}`),
        says(`I log in with the token ${TOKEN}.`),
        asks('Go on.'),
        runs('ls'),
        runs(`login ${KEY}`),
      ),
    );

  it('masks what a stranded call quotes, also where that is only a part of a secret', async () => {
    await assertMasks(/plumTree/, 'preview', session(), ...AT, '--plan', '[{"Excerpt":{"msg_idx":[2]}}]');
    await assertMasks(/plumTree/, 'plan', session(), ...AT, '--budget', '1', '--keep-recent', '0');
  });

  it('masks such a part in hindsight too', async () => {
    const boundary = '{"type":"system","subtype":"compact_boundary","uuid":"b","parentUuid":null,"logicalParentUuid":"u3"}\n';
    const after = scriptedRun(runs(`login ${KEY}`))
      .replace(/"(u|msg_)(\d)"/g, '"$1a$2"')
      .replace('"parentUuid":null', '"parentUuid":"b","isCompactSummary":true');
    const file = save(scriptedRun(runs('cat notes', `DB_PASSWORD=${KEY}`), says('Read.')) + boundary + after);
    await assertMasks(/plumTree/, 'hindsight', file, '--json');
  });

  it('masks the summary that it prints, and not the one that it writes', async () => {
    const out = join(home.path, 'out.json');
    const printed = await print('apply', session(), '--plan', '[{"DropOldest":{"count":6}}]', '--out', out, '--json');
    assert.match(JSON.parse(printed).summary, /token \[masked\]/);
    assert.ok(readFileSync(out, 'utf8').includes(TOKEN));
  });
});

describe("the home folder's name in a shared copy", () => {
  home.forEachTest();
  const share = async (folder: string, text: string): Promise<string> => {
    const out = join(home.path, 'a.html');
    await print(
      'share',
      save(scriptedRun(says(text)).replaceAll(`"${FOLDER}"`, JSON.stringify(folder))),
      '--out',
      out,
      '--force',
    );
    return readFileSync(out, 'utf8');
  };

  for (const path of [
    '/Users/ada.quince/a',
    'C:\\Users\\Ada van Quince\\a',
    'c:\\users\\quince\\a',
    '/var/home/quince/a',
    '/home/józef_quince/a',
  ])
    it(`is replaced in every spelling of ${path}`, async () => {
      const spellings = [path, JSON.stringify(path), `/tmp/${path.replace(/[^A-Za-z\d]/g, '-')}`, encodeURIComponent(path)];
      for (const folder of [path, '/app']) assert.doesNotMatch(await share(folder, spellings.join('\n')), /quince/i);
    });

  it('is found in a dashed name alone, but not in an option or a folder of the project', async () => {
    const page = await share('/app', 'projects/-Users-quince-a --home-dir src/home/index.ts');
    assert.match(page, /projects\/-Users-USER-a --home-dir src\/home\/index.ts/);
  });
});

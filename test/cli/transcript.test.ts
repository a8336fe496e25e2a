import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  closeSync,
  existsSync,
  linkSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../src/cli/run';
import { bundleCommand } from '../support/command';
import { describeCorpus } from '../support/corpus';
import {
  assertNear,
  assistant,
  body,
  call,
  drop,
  example,
  excerpt,
  MARK,
  result,
  text,
  thinking,
  toolLoop,
  user,
} from '../support/histories';
import { edit, idle, read, sessionOf } from '../support/agent-run';
import { jsonLines, logged, Session } from '../support/sessions';

const SESSION = example('session.transcript.jsonl');
const REQUEST = example('request.transcript.json');
const LOG = example('requests.transcript.jsonl');

let folder: string;

function saved(name: string, content: unknown): string {
  const path = join(folder, name);
  writeFileSync(path, typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content));
  return path;
}

async function json(expected: 0 | 1, ...args: string[]) {
  const { status, stdout, stderr } = await run([...args, '--json'], '0');
  assert.deepEqual([status, stderr], [expected, '']);
  const output = JSON.parse(stdout);
  assert.ok(Array.isArray(output.warnings));
  return output;
}

async function refuses(error: RegExp, ...args: string[]): Promise<void> {
  const { status, stdout, stderr } = await run([...args, '--json'], '0');
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /^transcript-lens: (?!internal error).*\n$/);
  assert.match(stderr, error);
}

const printed = async (...args: string[]): Promise<string> => (await run(args, '0')).stdout;

describe('the commands on a transcript', () => {
  before(() => (folder = mkdtempSync(join(tmpdir(), 'lens-cli-'))));
  after(() => rmSync(folder, { recursive: true }));

  it('take --json in front of the command, and "help" too', async () => {
    assert.equal(JSON.parse(await printed('--json', 'inspect', REQUEST)).format, 'anthropic');
    assert.match(await printed('help', 'plan'), /^Usage: transcript-lens plan FILE/);
  });

  describe('inspect', () => {
    it('describes the current history, and adds up the whole file', async () => {
      const path = saved('run.jsonl', String(new Session().ask().work(900).compact().reply({ read: 12_000, blocks: [] })));
      const { format, messages, tokens, toolCalls, requests, usage } = await json(0, 'inspect', path);
      assert.deepEqual(
        { format, messages, toolCalls, requests },
        { format: 'claude-code', messages: 2, toolCalls: 1, requests: 2 },
      );
      assert.deepEqual(usage, { input: 0, cacheRead: 24_000, cacheWrite: 17_100, output: 20 });
      assertNear(tokens, 21_000, 20);
      assert.match(await printed('inspect', path, '--at', '0'), /History +1 message, 20,100 tokens \(measured\)/);
    });

    it('lists the threads, and takes one', async () => {
      const { threads, messages } = await json(0, 'inspect', SESSION);
      assert.equal(threads.length, 2);
      assert.ok((await json(0, 'inspect', SESSION, '--thread', '1')).messages < messages);
      assert.equal((await json(0, 'cache', SESSION, '--thread', '1')).requests.length, threads[1].requests);
    });

    it('labels an estimate, and takes a tokenizer', async () => {
      const path = saved('body.json', body([user(text(100))]));
      assert.match(await printed('inspect', path), /tokens \(estimated\)/);
      assert.equal((await json(0, 'inspect', path, '--tokenizer', 'chars4')).tokens, 100);
    });

    it('warns of a damaged line, on standard error without --json', async () => {
      const path = saved('cut.jsonl', `${new Session().ask()}{"type":\n${new Session().ask().reply()}`);
      assert.equal((await json(0, 'inspect', path)).warnings[0].line, 2);
      assert.match((await run(['inspect', path], '0')).stderr, /^warning: line 2/);
    });
  });

  describe('preview', () => {
    it('takes the plan as text or as a file, in any encoding', async () => {
      const inline = await json(0, 'preview', SESSION, '--plan', 'Excerpt { msg_idx: [86] }');
      const file = saved('plan [1].txt', Buffer.from('\ufeff[{"Excerpt": {"msg_idx": [86]}}]\r\n', 'utf16le'));
      assert.deepEqual(await json(0, 'preview', SESSION, '--plan', file), inline);
      assert.deepEqual([inline.plan, inline.invalidatesPrefixAt, inline.steps[0].invalidatesPrefixAt], [[excerpt(86)], 86, 86]);
      assert.ok(inline.cachedTokens < inline.marker.cachedTokens && inline.marker.cachedTokens <= inline.prefixTokens);
    });

    it('exits with 1 for an invalid plan, and prints the fix', async () => {
      const args = ['preview', REQUEST, '--plan', 'DropOldest { count: 2 }'];
      const { valid, problems } = await json(1, ...args);
      assert.deepEqual([valid, problems[0].code, problems[0].index], [false, 'orphan-result', 2]);
      assert.match(await printed(...args), /To mend it, drop 3 messages in all/);
    });

    it('takes --cold, --keep-thinking, --model and --prices', async () => {
      const path = saved(
        'thinks.json',
        body([...toolLoop([3000]), assistant(thinking(9), text(1))], { model: 'claude-opus-5-5', ...MARK }),
      );
      const args = ['preview', path, '--plan', JSON.stringify([excerpt(2)]), '--tokenizer', 'chars4'];
      assert.equal((await json(0, ...args, '--cold')).cost.breakEvenRequests, 1);
      assert.equal((await json(1, ...args, '--keep-thinking')).problems[0].code, 'voided-thinking');
      assert.equal((await json(0, ...args, '--model', 'house')).cost, null);
      const prices = saved('prices.json', { house: { input: 2, cacheRead: 1 } });
      assertNear((await json(0, ...args, '--model', 'house', '--prices', prices)).cost.nextRequestWithoutPlan, 3021e-6);
    });
  });

  describe('plan', () => {
    it('meets a budget in tokens or as a share, with a plan that preview takes back', async () => {
      const planned = await json(0, 'plan', SESSION, '--budget', '60%');
      assert.ok(planned.meetsBudget && planned.tokensAfter <= 0.6 * planned.tokensBefore);
      assert.equal((await json(0, 'plan', SESSION, '--budget', '55.5k')).budget, 55_500);
      for (const output of [JSON.stringify(planned, null, 2), await printed('plan', SESSION, '--budget', '60%')])
        assert.deepEqual((await json(0, 'preview', SESSION, '--plan', saved('plan.txt', output))).plan, planned.plan);
    });

    it('gives reasons and stranded calls, and takes least-harm unless it is told otherwise', async () => {
      const path = saved('stranding.jsonl', sessionOf([read('old'), read('send'), ...idle(2), edit('send')]));
      const goal = [path, '--at', '4', '--budget', '90%'];
      const [latest, leastHarm] = [await json(0, 'plan', ...goal, '--planner', 'latest'), await json(0, 'plan', ...goal)];
      assert.deepEqual([latest.laterUse.stranded[0].from, latest.reasons], [[4], undefined]);
      assert.deepEqual(leastHarm.laterUse, { calls: 1, stranded: [] });
      assert.deepEqual(leastHarm.reasons.at(-1), { index: 2, reason: 'file not used for 6 messages' });
      const { stdout } = await run(['plan', ...goal, '--planner', 'least-harm'], '0');
      assert.match(stdout, /In Claude Code, type \/compact and this text\.\n/);
      assert.match(leastHarm.compactText, /Leave out the contents of old\.ts/);
      assert.match((await run(['plan', ...goal, '--planner', 'latest'], '0')).stdout, /1 of 1 later tool call /);
    });

    it('takes its limits, and exits with 1 when the budget is out of reach', async () => {
      const path = saved('loop.json', body([user(text(400)), ...toolLoop([900, 900, 900]).slice(1)]));
      const { plan, meetsBudget, valid } = await json(
        1,
        'plan',
        path,
        '--budget',
        '0',
        '--keep-recent',
        '1',
        '--snip-limit',
        '50',
        '--pin',
        '1,2',
      );
      assert.deepEqual([plan, meetsBudget, valid], [[{ DropOldest: { count: 5, keep: [1, 2] } }], false, true]);
    });

    it('runs the cascade', async () => {
      const { plan } = await json(0, 'plan', example('deepstrike.transcript.json'), '--planner', 'cascade', '--window', '10,000');
      assert.deepEqual(plan.flatMap(Object.keys), ['Snip', 'Excerpt']);
    });
  });

  describe('apply', () => {
    const plan = ['--plan', 'DropOldest { count: 3 }'];

    it('writes the new file, and replaces one only with --force', async () => {
      const out = join(folder, 'new.json');
      await json(0, 'apply', REQUEST, ...plan, '--out', out);
      const written = readFileSync(out, 'utf8');
      assert.equal((await json(0, 'inspect', out)).messages, (await json(0, 'inspect', REQUEST)).messages - 1);
      await refuses(/new\.json: the file exists; pass --force/, 'apply', REQUEST, '--plan', '[]', '--out', out);
      assert.equal(readFileSync(out, 'utf8'), written);
      await json(0, 'apply', REQUEST, '--plan', '[]', '--out', out, '--force');
      assert.equal(readFileSync(out, 'utf8'), readFileSync(REQUEST, 'utf8'));
      assert.deepEqual(
        readdirSync(folder).filter((name) => name.endsWith('.tmp')),
        [],
      );
    });

    it('never replaces its source, under any name', async () => {
      const source = saved('source.json', readFileSync(REQUEST));
      linkSync(source, join(folder, 'link.json'));
      for (const out of [source, join(folder, 'link.json')])
        await refuses(/the transcript itself/, 'apply', source, ...plan, '--out', out, '--force');
      assert.deepEqual(readFileSync(source), readFileSync(REQUEST));
    });

    it('writes nothing for a plan that does not fit, and says when what it wrote is invalid', async () => {
      const out = join(folder, 'invalid.json');
      await refuses(/step 1/, 'apply', REQUEST, '--plan', 'DropOldest { count: 999 }', '--out', out);
      assert.ok(!existsSync(out));
      const { status, stdout } = await run(['apply', REQUEST, '--plan', 'DropOldest { count: 2 }', '--out', out], '0');
      assert.deepEqual([status, existsSync(out), stdout.includes('although the API would refuse it')], [1, true, true]);
    });

    it('adds the marker on request', async () => {
      const out = join(folder, 'marked.json');
      const { marker } = await json(0, 'apply', SESSION, '--plan', 'Excerpt { msg_idx: [86] }', '--marker', '--out', out);
      assert.deepEqual(
        JSON.parse(readFileSync(out, 'utf8')).messages[marker.index].content.at(-1).cache_control,
        MARK.cache_control,
      );
    });
  });

  describe('cache', () => {
    it('lists each request, and explains the misses', async () => {
      const { requests, hitRate, cost } = await json(0, 'cache', LOG);
      assert.deepEqual(
        requests.map(({ miss }: { miss?: { cause: string } }) => miss?.cause),
        [undefined, undefined, 'system-changed', undefined, 'tools-changed'],
      );
      assert.deepEqual([requests[1].predictedCacheRead, requests[2].miss.lostTokens], [requests[1].cacheRead, 5821]);
      assert.ok(hitRate > 0.34 && hitRate < 0.35 && cost > 0);
      const text = await printed('cache', LOG);
      assert.match(
        text,
        /^5 requests read 34%[^]*\[system-changed\].*\n +Request 2, line 3\n.*a timestamp changed[^]*read_file src\/uploader\.ts/,
      );
      assert.deepEqual([/Predicted read/.test(text), /Predicted read/.test(await printed('cache', LOG, '--all'))], [false, true]);
    });

    it('numbers the requests as --at does', async () => {
      const { requests } = await json(0, 'cache', SESSION);
      for (const at of [0, 19, 38])
        assert.equal((await json(0, 'inspect', SESSION, '--at', String(at))).tokens, requests[at].prompt);
    });

    it('has no rate and no cost for a file without requests', async () => {
      const { requests, hitRate, cost } = await json(0, 'cache', REQUEST);
      assert.deepEqual([requests, hitRate, cost], [[], null, null]);
    });
  });

  describe('check', () => {
    it('fails only beyond a limit', async () => {
      const path = saved(
        'half.jsonl',
        jsonLines(
          [
            [0, 3000],
            [3000, 0],
          ].map((usage) => logged(body([user(text(3000, MARK))]), usage)),
        ),
      );
      await json(0, 'check', path, '--min-hit-rate', '0.5', '--max-misses', '0');
      assert.deepEqual((await json(1, 'check', path, '--min-hit-rate', '50.1%')).limits, [
        { name: 'min-hit-rate', limit: 0.501, actual: 0.5, ok: false },
      ]);
      await json(0, 'check', LOG, '--max-misses', '2');
      assert.match(await printed('check', LOG, '--max-misses', '1'), /FAIL +--max-misses 1: found 2/);
    });

    it('counts every cause but the ignored ones', async () => {
      const { misses, ignoredMisses } = await json(1, 'check', LOG, '--max-misses', '0', '--ignore', 'expired,tools-changed');
      assert.deepEqual([misses.length, misses[0].request, ignoredMisses], [1, 2, 1]);
    });

    it('does not pass silently without data or without a limit', async () => {
      await refuses(/request\.transcript\.json: .*nothing to check/, 'check', REQUEST, '--max-misses', '0');
      assert.equal((await json(0, 'check', LOG)).warnings[0].code, 'no-limit');
    });
  });

  describe('backtest', () => {
    it('lists the policies, and takes the parameters of the clearing', async () => {
      const clearingOf = async (...args: string[]) =>
        (await json(0, 'backtest', SESSION, '--window', '80k', ...args)).policies.find(
          ({ name }: { name: string }) => name === 'clear-tool-uses',
        );
      const [usual, eager] = [
        await clearingOf(),
        await clearingOf('--clear-trigger', '50k', '--clear-keep', '1', '--clear-inputs'),
      ];
      assert.ok(eager.compactions > usual.compactions && eager.peakTokens < usual.peakTokens);
      assert.equal((await clearingOf('--clear-at-least', '1M')).compactions, 0);
      assert.match(
        await printed('backtest', SESSION, '--window', '80k', '--clear-exclude', 'Read', '--all'),
        /none .*overflows[^]*cannot know[^]*"exclude_tools":\["Read"]/,
      );
    });
  });

  describe('report', () => {
    it('prints Markdown or writes it, with text only on request', async () => {
      const markdown = await printed('report', LOG);
      assert.match(markdown, /^# Cache report: requests\.transcript\.jsonl\n/);
      assert.doesNotMatch(markdown, /Current time/);
      assert.match(await printed('report', LOG, '--include-text', '--plan', '[]'), /## The plan[^]*Current time/);
      await json(0, 'report', LOG, '--out', join(folder, 'report.md'));
      assert.equal(readFileSync(join(folder, 'report.md'), 'utf8'), markdown);
    });
  });

  describe('wrong usage and unreadable input', () => {
    const REFUSALS: [RegExp, string[]][] = [
      [/nowhere\.json: no such file/, ['inspect', 'nowhere.json']],
      [/checkpoint\.json: not a transcript/, ['cache', example('checkpoint.json')]],
      [/there is no request 99; the thread has 5 requests/, ['inspect', LOG, '--at', '99']],
      [/there is no thread 1/, ['cache', LOG, '--thread', '1']],
      [/--tokenizer must be one of auto, chars4, o200k, but is "gpt"/, ['inspect', LOG, '--tokenizer', 'gpt']],
      [/--plan is missing/, ['preview', LOG]],
      [/nowhere\.plan: no such file/, ['preview', LOG, '--plan', 'nowhere.plan']],
      [
        /--plan, line 1, column 21: step 1 \(DropOldest\): count is negative/,
        ['preview', LOG, '--plan', 'DropOldest { count: -1 }'],
      ],
      [
        /plan\.json: step 1 \(Excerpt\): index 86 is past the end/,
        ['preview', LOG, '--plan', example('session.transcript.plan.json')],
      ],
      [/--budget must be a whole number from 0, but is "-5"/, ['plan', REQUEST, '--budget', '-5']],
      [/only one file can be standard input/, ['preview', '-', '--plan', '-']],
      [/checkpoint\.json: "version" must be an object of prices/, ['cache', LOG, '--prices', example('checkpoint.json')]],
      [/--budget is missing/, ['plan', LOG]],
      [/--budget must be a whole number from 0, but is "1.5"/, ['plan', LOG, '--budget', '1.5']],
      [/--budget must be from 0 to 1, or from 0% to 100%/, ['plan', LOG, '--budget', '120%']],
      [/--window is for --planner cascade/, ['plan', LOG, '--window', '5']],
      [/--budget is for --planner .*latest/, ['plan', LOG, '--planner', 'cascade', '--window', '5', '--budget', '1']],
      [/pin 99 is past the end/, ['plan', LOG, '--budget', '5', '--pin', '99']],
      [/--out is missing/, ['apply', LOG, '--plan', '[]']],
      [/--out must name a file/, ['apply', LOG, '--plan', '[]', '--out', '-']],
      [/--min-hit-rate must be from 0 to 1/, ['check', LOG, '--min-hit-rate', '90']],
      [/--ignore must be one of expired, /, ['check', LOG, '--ignore', 'expiry']],
      [/--window must be a whole number from 1/, ['backtest', LOG, '--window', '0']],
      [/nothing to replay/, ['backtest', REQUEST, '--window', '5']],
    ];
    for (const [error, args] of REFUSALS) it(`end in: ${error.source}`, () => refuses(error, ...args));
  });

  describe('text from the file', () => {
    it('cannot steer the terminal, or start a line of its own', async () => {
      const hostile = 'x\u001b]0;title\u0007\u001b[2J\u009b31m\r\u202e\nFORGED';
      const messages = [user(text(3000)), assistant(call(hostile, hostile)), user(result(hostile, 900))];
      const requests = [{}, { tools: [{ name: hostile, input_schema: {} }], system: hostile }, { model: hostile }];
      const log = jsonLines(
        requests.map((change) => logged(body([...messages, { role: hostile, content: 'a' }], { ...MARK, ...change }), [0, 4000])),
      );
      const path = saved('hostile.jsonl', log);
      const commands = [
        ['inspect'],
        ['cache'],
        ['check'],
        ['plan', '--budget', '9'],
        ['report', '--include-text'],
        ['backtest', '--window', '9'],
      ];
      for (const args of [...commands, ['inspect', '--tokenizer', hostile]]) {
        for (const form of [[], ['--json']]) {
          const { stdout, stderr } = await run([...args, path, ...form], '0');
          assert.notEqual(stdout + stderr, '');
          assert.doesNotMatch(`${stdout}\n${stderr}`, /[\p{Cc}\u202e](?<!\n)|^FORGED/mu, args.join(' '));
        }
      }
    });
  });

  describe('standard input', () => {
    const piped = (path: string, ...args: string[]) => {
      const input = openSync(path, 'r');
      try {
        return spawnSync(process.execPath, [bundleCommand(), ...args], {
          stdio: [input, 'pipe', 'pipe'],
          encoding: 'utf8',
        });
      } finally {
        closeSync(input);
      }
    };

    it('gives the transcript or the plan', () => {
      assert.equal(JSON.parse(piped(LOG, 'inspect', '-', '--json').stdout).format, 'request-log');
      const { status, stdout } = piped(saved('drop.txt', 'DropOldest { count: 2 }'), 'preview', REQUEST, '--plan', '-', '--json');
      assert.deepEqual([status, JSON.parse(stdout).plan], [1, [drop(2)]]);
    });

    // Windows has no name for standard input.
    (process.platform === 'win32' ? it.skip : it)('is not overwritten either', () => {
      const source = saved('piped.json', readFileSync(REQUEST));
      assert.match(piped(source, 'apply', '-', '--plan', '[]', '--out', source, '--force').stderr, /the transcript itself/);
    });
  });
});

describeCorpus('inspect on real files', (corpus) => {
  const expected: Record<string, Record<string, unknown>> = JSON.parse(readFileSync(corpus('samples/EXPECTED.json'), 'utf8'));
  for (const [name, facts] of Object.entries(expected)) {
    it(`gives the right answers for ${name}`, async () => {
      const output = await json(0, 'inspect', corpus(`samples/${name}`));
      for (const key of Object.keys(facts).filter((key) => key !== 'why')) assert.deepEqual(output[key], facts[key], key);
    });
  }
});

// What was written against a release keeps working, and what was stored with it opens whole. The fixtures were made by that
// release and never change.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import manifest from '../package.json';
import * as library from '../src';
import { COMMANDS } from '../src/cli/commands';
import { run } from '../src/cli/run';
import { SelectionStore } from '../src/service/transcript/host/selection-store';
import { home } from './support/home';
import { standInOf } from '../src/core/model/transcript/stand-in';

const RELEASES = ['0.1.0', '0.2.0'];
const pathIn = (release, name) => join(__dirname, `fixtures/release-${release}`, name);
const jsonIn = (release, name) => JSON.parse(readFileSync(pathIn(release, name), 'utf8'));
/** A release uses the files of those before it too. */
const frozen = (name) => RELEASES.map((release) => pathIn(release, name)).find(existsSync);
const missing = (released, present) => released.filter((name) => !present.includes(name));
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_key, field) => (typeof field === 'number' ? +field.toFixed(9) : field)));

/** The type of each field, by its path. */
function fieldsOf(value, path = '', found = {}) {
  if (Array.isArray(value)) for (const member of value) fieldsOf(member, `${path}[]`, found);
  else if (value && typeof value === 'object')
    for (const key in value) fieldsOf(value[key], path ? `${path}.${key}` : key, found);
  else if (value !== null) found[path] = typeof value;
  return found;
}

/** Later releases may add fields, so only those of `released` are compared. */
function limitedTo(released, value) {
  if (!released || !value || typeof released !== 'object') return value;
  if (Array.isArray(value)) return value.map((member, at) => limitedTo(released[at], member));
  return Object.fromEntries(Object.keys(released).map((key) => [key, limitedTo(released[key], value[key])]));
}

const CORRECTED = [
  /** A drop's summary now keeps the user's words, so on this small file a drop no longer gives the smallest result. */
  { line: / --budget 1$/, absent: ['plan[].DropOldest.count', 'summary'] },
  /** Against the real bill, no setting saves anything here. The field could always be null. */
  { line: /^backtest session/, absent: ['bestSetting'] },
];

/** The upgrade steps of the changelog. */
function upgraded(args) {
  return args[0] === 'plan' && !args.includes('--planner') ? [...args, '--planner', 'latest'] : args;
}

for (const release of RELEASES)
  describe(`the promises of ${release}`, () => {
    const surface = jsonIn(release, 'surface.json');
    home.forEachTest();

    it('keeps every command and flag', async () => {
      for (const [name, flags] of Object.entries(surface.flags)) {
        const { options } = await COMMANDS.get(name)();
        const present = Object.entries(options).map(([flag, { value }]) => (value ? `${flag}=` : flag));
        assert.deepEqual(missing(flags, present), [], name);
      }
    });

    for (const { line, exit, values, fields } of surface.runs) {
      it(`keeps the exit status, fields and answer of: ${line}`, async () => {
        const args = line.split(' ').map((word) => frozen(word) ?? word);
        const { status, stdout, stderr } = await run([...upgraded(args), '--json'], '0');
        assert.equal(status, exit, stderr);
        const result = JSON.parse(stdout || '{}');
        const absent = CORRECTED.find((each) => each.line.test(line))?.absent ?? [];
        const kept = Object.entries(fields).filter(([path]) => !absent.includes(path));
        assert.deepEqual(limitedTo(Object.fromEntries(kept), fieldsOf(result)), Object.fromEntries(kept));
        assert.deepEqual(rounded(limitedTo(values, result)), rounded(values));
      });
    }

    it('keeps every export and exported type', () => {
      assert.deepEqual(missing(surface.exports, Object.keys(library)), []);
      const entry = join(__dirname, '../src/index.ts');
      const program = ts.createProgram([entry, join(entry, '../edge.ts')], { noResolve: true, noLib: true, types: [] });
      const checker = program.getTypeChecker();
      const names = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))).map(({ name }) => name);
      assert.deepEqual(missing(surface.types, names), []);
    });

    it("keeps the editor's command, view and setting ids, and the settings' defaults", () => {
      const { commands, views, customEditors, configuration } = manifest.contributes;
      assert.deepEqual(
        missing(
          surface.commands,
          commands.map(({ command }) => command),
        ),
        [],
      );
      assert.deepEqual(
        missing(
          surface.views,
          Object.values(views)
            .flat()
            .map(({ id }) => id),
        ),
        [],
      );
      assert.deepEqual(
        missing(
          surface.editors,
          customEditors.map(({ viewType }) => viewType),
        ),
        [],
      );
      assert.deepEqual(limitedTo(surface.settings, configuration.properties), surface.settings);
    });

    it("opens the editor's stored workspace state whole", () => {
      const workspaceState = jsonIn(release, 'workspace-state.json');
      const { version, ...content } = workspaceState;
      assert.equal(version, RELEASES.indexOf(release) + 1);
      assert.deepEqual(limitedTo(content, new SelectionStore(workspaceState).stored), content);
    });
  });

describe('what users stored', () => {
  it('opens a plan file whole', () => {
    const text = readFileSync(frozen('plan.json'), 'utf8');
    assert.deepEqual(library.parsePlan(text), JSON.parse(text));
  });

  it("knows 0.2.0's stand-ins in a compacted history", () => {
    const found = new Set();
    for (const name of ['snipped.json', 'dropped.json'])
      JSON.parse(readFileSync(frozen(name), 'utf8'), (_key, value) => {
        if (typeof value === 'string') found.add(standInOf(value));
        return value;
      });
    assert.deepEqual([...found].filter(Boolean).sort(), ['excerpt', 'snip', 'summary']);
  });
});

// Small invented inputs, each of a kind of fault from a public bug report or a provider's docs. The answers are model-labelled.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { run } from '../../src/cli/run';
import cases from '../fixtures/cases/CASES.json';
import { home } from '../support/home';

const at = (result, path) => path.split('.').reduce((value, key) => value?.[key], result);

function holds(actual, expected, result) {
  if (expected === '*') return actual !== undefined && actual !== null;
  if (typeof expected === 'number' && !Number.isInteger(expected)) return Math.abs(actual - expected) <= expected / 100;
  if (Array.isArray(expected)) return JSON.stringify(actual) === JSON.stringify(expected);
  if (typeof expected !== 'object') return actual === expected;
  if ('below' in expected) return actual < expected.below;
  if ('above' in expected) return actual > expected.above;
  return actual !== undefined && actual !== ('not' in expected ? expected.not : at(result, expected.differsFrom));
}

describe('reported faults', () => {
  home.forEachTest();
  for (const { file, args, expect, why } of cases) {
    it(`${file}: ${why}`, async () => {
      const path = join(__dirname, '../fixtures/cases', file);
      const { status, stdout, stderr } = await run([...args.map((arg) => (arg === 'FILE' ? path : arg)), '--json'], '0');
      const result = { exit: status, ...(stdout && JSON.parse(stdout)) };
      for (const [field, expected] of Object.entries(expect)) {
        const actual = at(result, field);
        assert.ok(
          holds(actual, expected, result),
          `${field} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)} ${stderr}`,
        );
      }
    });
  }
});

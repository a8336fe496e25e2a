import { CAUSES } from '../../core/misses/evidence';
import { InputError } from '../../core/common/errors';
import { missesOf } from '../../core/words/session';
import { formatCount, plural } from '../../core/text/format';
import type { Command } from '../command';
import { SESSION, withThread } from '../open-thread';
import { count, list, share, toChoice } from '../options';
import { printMiss } from '../print-misses';
import { lines, paragraphs } from '../terminal';

interface Limit {
  name: 'min-hit-rate' | 'max-misses';
  limit: number;
  actual: number;
  ok: boolean;
}

export const check: Command = {
  summary: 'Fail when the cache did worse than the limits, for CI.',
  operands: ['FILE'],
  options: {
    'min-hit-rate': { value: 'R', help: 'the least share of prompt tokens read from the cache, as 0.9 or 90%' },
    'max-misses': { value: 'N', help: 'the most misses allowed' },
    ignore: { value: 'CAUSES', help: 'causes that --max-misses does not count, such as expired,compacted' },
    ...SESSION,
  },
  run(invocation) {
    const { options } = invocation;
    const [leastRate, mostMisses] = [share(options, 'min-hit-rate'), count(options, 'max-misses')];
    const ignored = list(options, 'ignore').map((cause) => toChoice(cause, 'ignore', CAUSES));
    return withThread(invocation, (analysis) => {
      const timeline = analysis.timeline();
      const { hitRate, requests } = timeline;
      if (hitRate === null) throw new InputError('the file records no model calls with a prompt, so there is nothing to check');
      const all = missesOf(timeline);
      const counted = all.filter(({ miss }) => !ignored.includes(miss.cause));
      const limits: Limit[] = [];
      if (leastRate !== undefined)
        limits.push({ name: 'min-hit-rate', limit: leastRate, actual: hitRate, ok: hitRate >= leastRate });
      if (mostMisses !== undefined)
        limits.push({ name: 'max-misses', limit: mostMisses, actual: counted.length, ok: counted.length <= mostMisses });
      const ok = limits.every((limit) => limit.ok);
      const ignoredMisses = all.length - counted.length;
      const summary = `${plural(requests.length, 'request')}, hit rate ${percent(hitRate)} (measured), ${plural(counted.length, 'miss', 'misses')}`;
      return {
        result: {
          ok,
          limits,
          requests: requests.length,
          hitRate,
          misses: counted.map(({ index, line, miss }) => ({ request: index, line, ...miss })),
          ignoredMisses,
        },
        text: () =>
          paragraphs([
            ...counted.map(printMiss),
            lines([
              `${summary}${ignoredMisses > 0 ? ` and ${formatCount(ignoredMisses)} ignored` : ''}.`,
              ...limits.map(printLimit),
            ]),
          ]),
        warnings:
          limits.length > 0 ? [] : [{ code: 'no-limit', message: 'nothing was checked; give --min-hit-rate or --max-misses' }],
        no: !ok,
      };
    });
  },
};

function printLimit({ name, limit, actual, ok }: Limit): string {
  const show = name === 'min-hit-rate' ? percent : formatCount;
  return `${ok ? 'pass' : 'FAIL'}  --${name} ${show(limit)}: found ${show(actual)}`;
}

/** Rounded down, so that a rate just under its limit never reads as equal to it. */
function percent(rate: number): string {
  return `${Math.floor(rate * 10_000 + 1e-9) / 100}%`;
}

import { InputError } from '../../core/base/common/errors';
import { applyPlan } from '../../core/analysis/apply';
import type { Command } from '../command';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { required, text } from '../options';
import { maskPreview, previewOutcome } from '../print-preview';
import { PLAN, readPlan } from '../read-plan';
import { FORCE, writeOutput } from '../write-output';

export const apply: Command = {
  summary: 'Carry out a plan, and write the compacted transcript to a new file.',
  operands: ['FILE'],
  options: {
    ...PLAN,
    out: { value: 'NEW', help: 'the file to write; never FILE itself' },
    ...FORCE,
    marker: { help: 'add the cache marker (a cache_control breakpoint) that the preview suggests' },
    ...PREVIEW,
  },
  async run(invocation) {
    const { options } = invocation;
    const out = required(text(options, 'out'), 'out');
    if (out === '-') throw new InputError('--out must name a file, as the preview goes to standard output');
    const planFor = await readPlan(required(text(options, 'plan'), 'plan'));
    return withAnalysis(invocation, async (analysis, how, file) => {
      const applied = applyPlan(analysis, planFor(analysis), { ...how, marker: options.marker === true });
      const unsent = applied.preview.warnings.find(({ code }) => code === 'unsent-text');
      if (unsent) await invocation.warnNow?.(unsent);
      await writeOutput(invocation, out, applied.text);
      return previewOutcome(
        await maskPreview(applied.preview, options, file),
        [`Wrote ${out}${applied.preview.valid === false ? ', although the API would refuse it' : ''}.`],
        {
          out,
        },
      );
    });
  },
};

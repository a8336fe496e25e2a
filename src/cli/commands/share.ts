import { basename } from 'node:path';
import { InputError } from '../../core/base/common/errors';
import { displayName } from '../../io/file-errors';
import { chooseShareFormat, shareRun } from '../../service/share';
import type { Command } from '../command';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { listUnread } from '../open-transcript';
import { required, text } from '../options';
import { PLAN, readPlan } from '../read-plan';
import { lines } from '../terminal';
import { FORCE, writeOutput } from '../write-output';

export const share: Command = {
  summary: 'Write a readable copy of a run, without secrets, as one HTML page or a Markdown file.',
  operands: ['FILE'],
  options: {
    out: { value: 'NEW', help: 'the file to write, ending in .html or .md' },
    ...FORCE,
    ...PLAN,
    ...PREVIEW,
  },
  async run(invocation) {
    const { operands, options } = invocation;
    const [plan, out] = [text(options, 'plan'), required(text(options, 'out'), 'out')];
    const format = chooseShareFormat(out);
    if (!format) throw new InputError(`--out must end in .html or .md, but is "${out}"`);
    const planFor = plan === undefined ? undefined : await readPlan(plan);
    return withAnalysis(invocation, async (analysis, how, file) => {
      const preview = planFor && analysis.preview(planFor(analysis), how);
      const name = basename(displayName(operands[0] ?? '-'));
      const run = await file.readRun();
      const shared = await shareRun({ name, run, analysis, preview, showSecrets: options['show-secrets'] === true }, format);
      await writeOutput(invocation, out, shared.text);
      return {
        result: { file: out, masked: shared.masked, note: shared.masking },
        text: () => lines([`Wrote ${out}.`, shared.masking]),
        warnings: [...(preview?.warnings ?? []), ...listUnread(run)],
      };
    });
  },
};

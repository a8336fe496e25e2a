import { basename } from 'node:path';
import { markdownReport, maskReport } from '../../core/words/markdown';
import { displayName } from '../../io/file-errors';
import type { Command } from '../command';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { text } from '../options';
import { PLAN, readPlan } from '../read-plan';
import { FORCE, writeOutput } from '../write-output';

export const report: Command = {
  summary: "Write a Markdown report of a session's misses and a plan's verdict.",
  operands: ['FILE'],
  options: {
    ...PLAN,
    'include-text': { help: 'quote message text, which is otherwise left out' },
    out: { value: 'NEW', help: 'write to this file, not to standard output' },
    ...FORCE,
    ...PREVIEW,
  },
  async run(invocation) {
    const { operands, options } = invocation;
    const [plan, out = '-'] = [text(options, 'plan'), text(options, 'out')];
    const planFor = plan === undefined ? undefined : await readPlan(plan);
    return withAnalysis(invocation, async (analysis, how, file) => {
      const preview = planFor && analysis.preview(planFor(analysis), how);
      const name = basename(displayName(operands[0] ?? '-'));
      const whole = markdownReport({ name, analysis, preview, includeText: options['include-text'] === true });
      const markdown = options['show-secrets'] ? whole : await maskReport(whole, await file.readRun());
      if (out !== '-') await writeOutput(invocation, out, markdown);
      return {
        result: { markdown },
        text: () => (out === '-' ? markdown.trimEnd() : `Wrote ${out}.`),
        warnings: preview?.warnings ?? [],
        no: preview?.valid === false,
      };
    });
  },
};

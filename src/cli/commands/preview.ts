import type { Command } from '../command';
import { PREVIEW, withAnalysis } from '../open-analysis';
import { required, text } from '../options';
import { maskPreview, previewOutcome } from '../print-preview';
import { PLAN, readPlan } from '../read-plan';

export const preview: Command = {
  summary: 'Show what a plan frees, where it breaks the prompt cache, and what that costs.',
  operands: ['FILE'],
  options: { ...PLAN, ...PREVIEW },
  async run(invocation) {
    const planFor = await readPlan(required(text(invocation.options, 'plan'), 'plan'));
    return withAnalysis(invocation, async (analysis, how, file) =>
      previewOutcome(await maskPreview(analysis.preview(planFor(analysis), how), invocation.options, file)),
    );
  },
};

import type { Command } from '../command';
import { PREVIEW, withWorkbench } from '../open-workbench';
import { required, text } from '../options';
import { previewOutcome } from '../print-preview';
import { PLAN, readPlan } from '../read-plan';

export const preview: Command = {
  summary: 'Show where a plan breaks the cache, and what that costs.',
  operands: ['FILE'],
  options: { ...PLAN, ...PREVIEW },
  async run(invocation) {
    const planFor = await readPlan(required(text(invocation.options, 'plan'), 'plan'));
    return withWorkbench(invocation, (workbench, options) => previewOutcome(workbench.preview(planFor(workbench), options)));
  },
};

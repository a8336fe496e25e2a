import { existsSync } from 'node:fs';
import { parsePlan } from '../core/compaction/plan-text';
import { checkPlan, type Plan } from '../core/compaction/step';
import { inFile } from '../core/errors';
import type { PreviewOptions } from '../core/preview';
import { openWorkbench, type Workbench } from '../core/workbench';
import { displayName } from '../io/file-errors';
import { readText } from '../io/read-text';
import type { Invocation, Option, Outcome } from './command';
import { withTranscript } from './open-transcript';
import { HISTORY, historyOptions } from './options';
import { PRICES, userPrices } from './prices';

export const PLAN: Record<string, Option> = {
  plan: { value: 'PLAN', help: "a plan file, or the plan's text: JSON or Rust Debug" },
};

export const PREVIEW: Record<string, Option> = {
  ...HISTORY,
  cold: { help: 'take the cache to have expired' },
  'keep-thinking': { help: 'leave signed thinking in place, even where the edit voids it' },
  ...PRICES,
};

/** For the commands that work on one history. */
export async function withWorkbench(
  { operands: [path = '-'], options }: Invocation,
  work: (workbench: Workbench, options: PreviewOptions) => Outcome | Promise<Outcome>,
): Promise<Outcome> {
  const chosen = { ...historyOptions(options), prices: await userPrices(options) };
  const how = { cold: options.cold === true, keepThinking: options['keep-thinking'] === true };
  return withTranscript(path, async (transcript) => {
    const outcome = await work(await openWorkbench(transcript, chosen), how);
    return { ...outcome, warnings: [...transcript.warnings, ...outcome.warnings] };
  });
}

/** Parses the plan before the transcript is read, which may take long. The result checks it against a history. */
export async function readPlan(argument: string): Promise<(workbench: Workbench) => Plan> {
  const inline = /[[{]/.test(argument) && !existsSync(argument);
  const name = inline ? '--plan' : displayName(argument);
  const text = inline ? argument : await readText(argument);
  const plan = inFile(name, () => parsePlan(text));
  return ({ context }) => {
    inFile(name, () => checkPlan(plan, context.items.length));
    return plan;
  };
}

// Only the worker has the transcript, which an older stored selection needs to be upgraded.
import { buildHistory } from '../../../core/model/transcript/history';
import type { Message } from '../../../core/model/transcript/message';
import type { Transcript } from '../../../core/model/transcript/transcript';
import { type HistoryRef, keyOf, lastTouchedBy } from '../selection';
import type { PlanState, StoredState } from '../stored-selection';
import { listHistories, promptAt } from './histories';

/** Version 1 as version 2. A line that no longer names that message stays a number, and so matches no id. */
export function upgraded(stored: StoredState, transcript: Transcript): StoredState {
  const histories = listHistories(transcript);
  const renamed = (old: HistoryRef): HistoryRef =>
    histories.find(({ ref, line }) => old.branch !== undefined && ref.thread === old.thread && line === old.branch)?.ref ?? old;
  const plans = Object.entries(stored.plans).map(([key, plan]): [string, PlanState] => {
    const [thread, kind, place] = key.split(' ');
    const history = renamed({ thread: Number(thread), ...(kind && { [kind]: Number(place) }) });
    const prompt = promptAt(transcript, history);
    const last: Message | undefined = prompt && buildHistory(prompt).messages[lastTouchedBy(plan.draft)];
    return [keyOf(history), last && last.refs[0]?.line === plan.basis ? { ...plan, basis: String(last.id) } : plan];
  });
  return { ...stored, version: 2, history: renamed(stored.history), plans: Object.fromEntries(plans) };
}

// Why a request missed the cache, in plain sentences. They quote no message text.
import type { Cause, Evidence, Fact } from '../misses/evidence';
import type { FoundMiss, Miss, Reason } from '../misses/miss';
import { formatCount, formatDuration, plural } from '../text/format';
import { describeDifference } from './difference';

export function describeMiss({ evidence, ...loss }: FoundMiss): Miss {
  const [leading] = evidence;
  const about = (cause: Cause): Fact[] => evidence.filter((each) => each.cause === cause).map(({ fact }) => fact);
  const reasonOf = ({ cause, basis }: Evidence): Reason => ({ cause, basis, detail: about(cause).map(describeFact).join(' ') });
  const firsts = evidence.filter(({ cause }, at) => evidence.findIndex((each) => each.cause === cause) === at);
  const [quote] = about(leading.cause).flatMap((fact) =>
    fact.kind === 'difference' && fact.difference.kind === 'text' ? [fact.difference.quote] : [],
  );
  return { ...reasonOf(leading), ...loss, quote, others: firsts.slice(1).map(reasonOf) };
}

function describeFact(fact: Fact): string {
  const at = 'from' in fact && fact.from !== undefined ? ` from #${fact.from} on` : '';
  switch (fact.kind) {
    case 'stated':
      return `The provider says: ${fact.reason}.`;
    case 'below-minimum':
      return `The prompt is under the model's minimum of ${formatCount(fact.minimum)} tokens.`;
    case 'summary':
      return 'The history was replaced by a summary, so this rebuild is expected.';
    case 'clearing':
      return `Tool results were cleared${at}, so this rebuild is expected.`;
    case 'model':
      return `The model changed from ${fact.before ?? 'unknown'} to ${fact.after ?? 'unknown'}.`;
    case 'pause': {
      const [pause, lifetime] = [
        `${formatDuration(fact.seconds)} passed since the previous request`,
        formatDuration(fact.lifetime),
      ];
      return fact.exact ? `${pause}, and entries live ${lifetime}.` : `Likely: ${pause}, and entries can go after ${lifetime}.`;
    }
    case 'difference':
      return describeDifference(fact.difference);
    case 'restart':
      return 'A new conversation began, which shares no message with the one before.';
    case 'thinking-dropped':
      return `This model drops earlier thinking when a new prompt arrives, which changes the prefix${at}.`;
    case 'out-of-reach':
      return 'The prefix was cached, but no marker of this request stands close enough to find it.';
    case 'nothing':
      return describeNothing(fact);
  }
}

function describeNothing({ hasPreamble, hasTimes, shrankBy, loadedTools }: Extract<Fact, { kind: 'nothing' }>): string {
  const lacks = [!hasPreamble && 'the system prompt, tools and markers', !hasTimes && 'timestamps'].filter(Boolean).join(', or ');
  return [
    'Nothing in the log explains it.',
    `${lacks ? `It does not hold ${lacks}` : 'The prefix is unchanged'}, and eviction or routing leave no trace.`,
    shrankBy > 0 && `The prompt is ${plural(shrankBy, 'token')} smaller than the one before, so something has left it.`,
    loadedTools && 'Deferred tools were loaded just before, which can change the tool list.',
  ]
    .filter(Boolean)
    .join(' ');
}

import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Reason } from '../../../core/misses/miss';
import { describeCause, describeCompaction, formatPrice } from '../../../core/words/session';
import { formatCount, formatPercent, oneLine, plural } from '../../../core/text/format';
import type { NumberedCall } from '../../../service/transcript/requests';
import { call as ask, type Ready, tell } from '../connection';
import { CompactionLoss } from '../harm/compaction-loss';
import { Navigation } from '../navigation';

interface Props {
  call: NumberedCall;
  state: Ready;
  /** The file holds whole requests, so a diff shows all that differs. */
  logged: boolean;
  onClose: () => void;
}

export function RequestCard({ call, state, logged, onClose }: Props): JSX.Element {
  const { showTab } = useContext(Navigation);
  const { thread, conversation } = state.view.history;
  const { number, previous, time, model, prompt, cacheRead, cacheWrite, input, output, miss, compaction } = call;
  const facts = [time !== undefined && new Date(time).toLocaleString(), model && oneLine(model, 50), formatPrice(call.cost)];
  return (
    <div class="card">
      <div class="strip">
        <h2 class="summary-line">
          Request {number} <span class="muted plain">{facts.filter(Boolean).map((fact) => ` · ${fact}`)}</span>
        </h2>
        <button class="link" onClick={onClose}>
          Close
        </button>
      </div>
      <p>
        {plural(prompt, 'prompt token')} (measured): {formatCount(cacheRead)} read (
        {formatPercent(cacheRead / Math.max(1, input + cacheRead + cacheWrite))}), {formatCount(cacheWrite)} written,{' '}
        {formatCount(input)} uncached; {formatCount(output)} of output. By the provider's cache rules,{' '}
        {formatCount(call.predictedCacheRead)} should have been read.
      </p>
      {call.note && <p>The prompt is under the model's minimum, so nothing was cached.</p>}
      {miss && (
        <div class="why">
          <Why reason={miss} />
          {!compaction && <p>{describeLoss(miss)}</p>}
          {miss.quote && <pre>{`before: ${miss.quote.before}\nafter:  ${miss.quote.after}`}</pre>}
          {miss.others.map((reason) => (
            <Why key={reason.cause} reason={reason} also />
          ))}
        </div>
      )}
      {call.shrankBy && (
        <p>
          The prompt is {formatCount(call.shrankBy)} tokens smaller than the one before, with no compaction in the log: a rewind,
          or something that the client removed unlogged. In that case the sizes of earlier messages are scaled down to fit.
        </p>
      )}
      {compaction && <p>{describeCompaction(compaction)}</p>}
      {compaction && <CompactionLoss request={number} revision={state.contentRevision} />}
      <div class="strip">
        {compaction && (
          <button class="primary" onClick={() => void ask('showRecordedSteps', number).then(() => showTab('messages'))}>
            Show the compaction as steps
          </button>
        )}
        {previous !== null && (
          <button
            class={miss && logged ? 'primary' : undefined}
            title={logged ? undefined : 'The log holds only the messages, not the tools or the system prompt'}
            onClick={() => tell('compareRequests', { request: number, previous })}
          >
            Diff with request {previous}
          </button>
        )}
        <button
          title="Work on the history as this request sent it, and see what the agent did next"
          onClick={() => void ask('showHistory', { thread, conversation, at: number }).then(() => showTab('messages'))}
        >
          Plan at this request
        </button>
        <button onClick={() => tell('openSource', { line: call.line })}>Go to line {call.line}</button>
      </div>
    </div>
  );
}

function describeLoss({ lostTokens, repaidTokens, cost }: NonNullable<NumberedCall['miss']>): string {
  const price = cost === null ? '' : `, for ${formatPrice(cost)} more than reading them`;
  const gone =
    lostTokens > repaidTokens ? ` Another ${formatCount(lostTokens - repaidTokens)} were no longer in the prompt.` : '';
  return `${plural(repaidTokens, 'token')} that had been cached had to be paid for again${price}.${gone}`;
}

function Why({ reason, also }: { reason: Reason; also?: boolean }): JSX.Element {
  return (
    <p>
      <strong>
        {also ? 'Also' : 'Miss'}: {describeCause(reason)}.
      </strong>{' '}
      {reason.detail}
    </p>
  );
}

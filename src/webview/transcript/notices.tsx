import type { JSX } from 'preact';
import type { Warning } from '../../core/base/common/errors';
import type { HistoryRef } from '../../service/transcript/selection';
import type { LostAim } from '../../service/transcript/worker/plan/aim';
import type { View } from '../../service/transcript/worker/view';
import { type Ready, tell } from './connection';

export function Notices({
  state: { view, refusal, staleAim, setAside },
  planning,
}: {
  state: Ready;
  planning: boolean;
}): JSX.Element {
  const elsewhere = describeHistory(view);
  return (
    <div class="notices">
      {view.warnings.length > 0 && <Warnings warnings={view.warnings} />}
      {refusal && (
        <p class="notice refused" role="alert">
          <span>
            <strong>Plan refused:</strong> {refusal}
          </span>
          <button class="link" onClick={() => tell('dismissRefusal')}>
            Dismiss
          </button>
        </p>
      )}
      {planning && view.planError && (
        <p class="notice refused" role="alert">
          <span>
            <strong>The steps cannot run.</strong> {view.planError}
          </span>
        </p>
      )}
      {planning && setAside && <SetAside {...setAside} />}
      {planning && staleAim && (
        <p class="notice warned">The history has changed since this plan was made, so its steps may aim at other messages.</p>
      )}
      {elsewhere && <Elsewhere view={view} text={elsewhere} />}
    </div>
  );
}

function SetAside({ history, compacted }: LostAim): JSX.Element {
  return (
    <p class="notice" role="status">
      <span>
        {compacted
          ? 'The agent has compacted its history'
          : 'The history no longer holds the messages that your plan was made for'}
        , so the plan is set aside.
      </span>
      {history && (
        <button class="link" onClick={() => tell('showHistory', history)}>
          Show it on the earlier history
        </button>
      )}
      <button class="link" onClick={() => tell('edit', { clear: true })}>
        Discard it
      </button>
    </p>
  );
}

/** The way back goes one level up: from a request to its conversation or subagent, and from there to all of the main thread. */
function Elsewhere({ view: { history, mainThread }, text }: { view: View; text: string }): JSX.Element {
  const { thread, conversation } = history;
  const [back, label]: [HistoryRef, string] =
    history.at !== undefined || history.branch !== undefined
      ? [{ thread, conversation }, 'Back to the live history']
      : conversation !== undefined
        ? [{ thread }, 'Show all conversations']
        : [{ thread: mainThread }, 'Back to the main thread'];
  return (
    <p class="notice">
      <span>{text}</span>
      <button class="link" onClick={() => tell('showHistory', back)}>
        {label}
      </button>
    </p>
  );
}

function describeHistory({ history, thread: label, conversations, mainThread }: View): string | undefined {
  const { thread, conversation, at, branch } = history;
  const sentences = [
    thread !== mainThread && `${label}, which has a cache of its own.`,
    conversation !== undefined && `Only conversation ${conversation}, one of ${conversations} in this log.`,
    at !== undefined && `This is the history as it was sent with request ${at}.`,
    branch !== undefined && 'This is an earlier history, which is no longer sent.',
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function Warnings({ warnings }: { warnings: Warning[] }): JSX.Element {
  const [first, ...others] = warnings.map(({ message, line }) => (
    <>
      {message}.{' '}
      {line !== undefined && (
        <button class="link" onClick={() => tell('openSource', { line })}>
          Show in the file
        </button>
      )}
    </>
  ));
  return (
    <div class="notice warned" role="status">
      <div>
        <p>
          <strong>Warning:</strong> {first}
        </p>
        {others.length > 0 && (
          <details>
            <summary>More warnings</summary>
            <ul>
              {others.map((warning, at) => (
                <li key={at}>{warning}</li>
              ))}
            </ul>
          </details>
        )}
      </div>
    </div>
  );
}

import type { JSX } from 'preact';
import type { Warning } from '../../core/common/errors';
import type { View } from '../../service/transcript/view';
import { type Ready, tell } from './connection';

export function Notices({ state: { view, refusal, staleAim }, planning }: { state: Ready; planning: boolean }): JSX.Element {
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
      {planning && staleAim && (
        <p class="notice warned">The history has changed since this plan was made, so its steps may aim at other messages.</p>
      )}
      {elsewhere && <Elsewhere view={view} text={elsewhere} />}
    </div>
  );
}

/** The way back goes one level up: from a subagent's request to that subagent, and from there to the main thread. */
function Elsewhere({ view: { history }, text }: { view: View; text: string }): JSX.Element {
  const isPast = history.at !== undefined || history.branch !== undefined;
  return (
    <p class="notice">
      <span>{text}</span>
      <button class="link" onClick={() => tell('showHistory', { thread: isPast ? history.thread : 0 })}>
        {isPast ? 'Back to the live history' : 'Back to the main thread'}
      </button>
    </p>
  );
}

function describeHistory({ history: { thread, at, branch }, thread: label }: View): string | undefined {
  const whose = thread > 0 ? `${label}. ` : '';
  if (at !== undefined) return `${whose}Planning on the history as it was sent with request ${at}.`;
  if (branch !== undefined) return `${whose}Planning on an earlier history, which is no longer sent.`;
  return thread > 0 ? `${whose}It has a cache of its own.` : undefined;
}

function Warnings({ warnings }: { warnings: Warning[] }): JSX.Element {
  const [first, ...others] = warnings.map(({ message, line }) => (
    <>
      {message}{' '}
      {line !== undefined && (
        <button class="link" onClick={() => tell('openSource', { line })}>
          Go to line {line}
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

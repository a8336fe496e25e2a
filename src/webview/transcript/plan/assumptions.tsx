import type { JSX } from 'preact';
import { oneLine } from '../../../core/base/text/format';
import { useSavedState } from '../../shared/host';
import { type Ready, tell } from '../connection';

/** What the figures above it rest on, with the switches that change that. */
export function Assumptions({ state: { view, selection } }: { state: Ready }): JSX.Element {
  const [open, setOpen] = useSavedState('assumptions', false);
  const { model, assumptions, cost } = view.preview;
  const isPast = view.history.at === undefined && view.expiry !== undefined && view.expiry.at < Date.now();
  return (
    <div class="assumptions muted">
      <div class="strip">
        <span>Sizes {view.sizesBasis}</span>
        <button class="link" title="Change the model" onClick={() => tell('act', 'changeModel')}>
          {model === null ? 'Choose a model for prices…' : `${oneLine(model, 50)}${cost ? '' : ': no price'}`}
        </button>
        <span role="radiogroup" aria-label="The cache at the next request" class="strip switch">
          {[false, true].map((cold) => (
            <label key={cold} class="strip field">
              <input type="radio" name="cache" checked={view.cold === cold} onChange={() => tell('assume', { cold })} />
              {cold ? 'cache expired' : isPast ? 'cache warm, as after the last request' : 'cache warm'}
            </label>
          ))}
        </span>
        {view.bindsThinking && (
          <label class="strip field" title="This model refuses its own thinking blocks once a message before them has changed">
            <input
              type="checkbox"
              checked={!selection.keepThinking}
              onChange={({ currentTarget }) => tell('assume', { keepThinking: !currentTarget.checked })}
            />
            remove thinking after the break
          </label>
        )}
        <button class="link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Hide assumptions' : 'Assumptions'}
        </button>
      </div>
      {open && (
        <ul>
          {[
            ...assumptions,
            `Costs are estimates for the prompt alone, by the providers' rules and list prices of ${view.rulesDate}.`,
          ].map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

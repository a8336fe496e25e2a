import type { JSX } from 'preact';
import { formatDuration, oneLine } from '../../../core/text/format';
import { useSavedState } from '../../shared/host';
import { type Ready, tell } from '../connection';

/** What the figures above it rest on, with the switches that change that. */
export function Assumptions({ state: { view, selection } }: { state: Ready }): JSX.Element {
  const [open, setOpen] = useSavedState('assumptions', false);
  const { model, assumptions, cost } = view.preview;
  const idle = view.expiry && view.history.at === undefined ? (Date.now() - view.expiry.at) / 1000 : 0;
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
              <input type="radio" name="cache" checked={selection.cold === cold} onChange={() => tell('assume', { cold })} />
              {cold ? 'cold' : 'cache warm'}
            </label>
          ))}
        </span>
        {idle > 0 && !selection.cold && <span>(it expired {formatDuration(idle)} ago)</span>}
        {view.bindsThinking && (
          <label class="strip field" title="An edit voids this model's later signed thinking">
            <input
              type="checkbox"
              checked={!selection.keepThinking}
              onChange={() => tell('assume', { keepThinking: !selection.keepThinking })}
            />
            remove voided thinking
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

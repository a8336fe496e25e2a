import type { JSX } from 'preact';
import type { Clearing } from '../../../core/backtest/clearing';
import { tell } from '../connection';
import { AmountField, Field } from '../parts/field';

export function ClearingForm({
  clearing,
  onChange,
}: {
  clearing: Clearing;
  onChange: (clearing: Clearing) => void;
}): JSX.Element {
  const set =
    <Name extends keyof Clearing>(name: Name) =>
    (value: Clearing[Name]): void =>
      onChange({ ...clearing, [name]: value });
  return (
    <>
      <h2>Anthropic's tool-result clearing</h2>
      <div class="strip clearing">
        <AmountField label="Trigger at" value={clearing.trigger} onChange={set('trigger')} />
        <AmountField label="Tool uses to keep" size={3} value={clearing.keep} onChange={set('keep')} />
        <AmountField label="Clear at least" value={clearing.clearAtLeast} onChange={set('clearAtLeast')} />
        <Field
          label="Exclude tools"
          size={14}
          hint="Names, with commas between them"
          text={clearing.excludeTools.join(', ')}
          parse={(text) => text.split(/[\s,]+/).filter(Boolean)}
          onChange={set('excludeTools')}
        />
        <label class="strip field">
          <input
            type="checkbox"
            checked={clearing.clearToolInputs}
            onChange={() => set('clearToolInputs')(!clearing.clearToolInputs)}
          />
          Clear inputs too
        </label>
        <button onClick={() => tell('copyClearing', clearing)}>Copy as context_management</button>
      </div>
    </>
  );
}

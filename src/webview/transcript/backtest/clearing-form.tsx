import type { JSX } from 'preact';
import type { Clearing } from '../../../core/backtest/clearing';
import { tell } from '../connection';
import { AmountField, Field } from '../parts/field';

export function ClearingForm({
  clearing,
  best,
  onChange,
}: {
  clearing: Clearing;
  /** Of the row that did better. */
  best: Clearing;
  onChange: (fields: Partial<Clearing>) => void;
}): JSX.Element {
  return (
    <>
      <h2>Tool-result clearing, as Anthropic's API does it</h2>
      <div class="strip clearing">
        <AmountField label="Clear above" value={clearing.trigger} onChange={(trigger) => onChange({ trigger })} />
        <AmountField label="Results to keep" size={3} value={clearing.keep} onChange={(keep) => onChange({ keep })} />
        <AmountField
          label="Clear at least"
          value={clearing.clearAtLeast}
          onChange={(clearAtLeast) => onChange({ clearAtLeast })}
        />
        <Field
          label="Never clear"
          size={14}
          hint="Names of tools, with commas between them"
          text={clearing.excludeTools.join(', ')}
          parse={(text) => text.split(/[\s,]+/).filter(Boolean)}
          onChange={(excludeTools) => onChange({ excludeTools })}
        />
        <label class="strip field">
          <input
            type="checkbox"
            checked={clearing.clearToolInputs}
            onChange={({ currentTarget }) => onChange({ clearToolInputs: currentTarget.checked })}
          />
          Clear the calls' arguments too
        </label>
        <button
          title="Copy the JSON that turns on the better of the two clearing rows"
          onClick={() => tell('copyClearing', best)}
        >
          Copy as context_management
        </button>
      </div>
    </>
  );
}

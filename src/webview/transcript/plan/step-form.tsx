import type { JSX } from 'preact';
import type { DraftStep } from '../../../core/plan/steps/draft';
import { formatIndices, parseIndices } from '../../../core/base/text/index-list';
import type { StepFields } from '../../../service/transcript/selection';
import { AmountField, Field } from '../parts/field';

export function StepForm({
  step,
  messages,
  onChange,
}: {
  step: DraftStep;
  messages: number;
  onChange: (fields: StepFields, gesture: number) => void;
}): JSX.Element {
  return (
    <div class="strip step-form">
      {step.kind === 'DropOldest' ? (
        <AmountField
          label="Messages to drop"
          value={step.upTo}
          most={messages}
          onChange={(upTo, gesture) => onChange({ upTo }, gesture)}
        />
      ) : (
        <Field
          label="Messages"
          size={34}
          text={formatIndices(step.indices)}
          parse={(text) => parseIndices(text, messages)}
          hint={`Numbers up to ${messages - 1}, such as 3, 7-12`}
          onChange={(indices, gesture) => onChange({ indices }, gesture)}
        />
      )}
      {step.kind === 'Snip' && (
        <AmountField label="Token limit" value={step.limit} onChange={(limit, gesture) => onChange({ limit }, gesture)} />
      )}
    </div>
  );
}

import type { JSX } from 'preact';
import { formatCount } from '../../../core/text/format';
import type { Rule } from '../../../service/transcript/rows';
import type { View } from '../../../service/transcript/view';

export function RuleLine({ rule, view: { preview, lanes } }: { rule: Rule; view: View }): JSX.Element {
  if (rule === 'summary') {
    return (
      <div class="summary">
        <strong>In place of the dropped messages</strong>
        <pre>{preview.summary}</pre>
      </div>
    );
  }
  const step = lanes.findIndex(({ effect, off }) => !off && effect?.breaksAt === preview.firstChange);
  const texts = {
    cacheEnd: `The readable cache entry ends here, after ${formatCount(preview.cachedTokens)} tokens`,
    marker: `A cache marker on #${preview.marker?.index} would keep ${formatCount(preview.marker?.cachedTokens ?? 0)} tokens readable`,
    break: `The cache breaks here${step < 0 ? '' : ` (step ${step + 1})`}`,
  };
  return (
    <p class={`rule ${rule}`}>
      <span>{texts[rule]}</span>
    </p>
  );
}

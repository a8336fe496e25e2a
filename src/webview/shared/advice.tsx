import './advice.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PolicyInfo } from '../../core/backtest/result';
import { describeOffer, describePlace, describeSettingNote } from '../../core/backtest/words';
import { formatCount } from '../../core/base/text/format';
import { formatPrice } from '../../core/words/session';

const FIRST_OFFERS = 5;

/** How to apply a policy: what it leaves out, and the text to copy. */
export function Advice({ policy }: { policy: PolicyInfo }): JSX.Element {
  const { setting, unused = [] } = policy;
  const note = describeSettingNote(policy);
  const [all, setAll] = useState(false);
  const [copied, setCopied] = useState<string>();
  return (
    <div class="advice">
      {unused.length > 0 && (
        <ul aria-label="Never used">
          {(all ? unused : unused.slice(0, FIRST_OFFERS)).map((offer) => (
            <li key={`${offer.kind} ${offer.name}`}>
              <span class="offer">{describeOffer(offer)}</span>
              <span class="number muted">{formatCount(offer.tokens)} tokens</span>
              <span class="number price">{formatPrice(offer.cost)}</span>
            </li>
          ))}
        </ul>
      )}
      {!all && unused.length > FIRST_OFFERS && (
        <button class="link" onClick={() => setAll(true)}>
          Show all {formatCount(unused.length)}
        </button>
      )}
      {setting?.text && (
        <>
          <p>{describePlace(setting)}</p>
          <div class="setting">
            <pre tabIndex={0}>{setting.text}</pre>
            <button onClick={() => void navigator.clipboard.writeText(setting.text).then(() => setCopied(setting.text))}>
              {copied === setting.text ? 'Copied' : 'Copy'}
            </button>
          </div>
        </>
      )}
      {note && <p class="muted">{note}</p>}
    </div>
  );
}

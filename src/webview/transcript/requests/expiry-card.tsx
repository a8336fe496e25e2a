import type { JSX } from 'preact';
import type { Expiry } from '../../../core/cost/expiry';
import { formatCount, formatDollars, formatDuration } from '../../../core/text/format';
import { Table } from '../parts/table';
import { useSecondsUntil } from '../parts/use-seconds-until';

export function ExpiryCard({ expiry: { at, lifetime, approximate, prices } }: { expiry: Expiry }): JSX.Element {
  const left = useSecondsUntil(at);
  const warm = left > 0;
  const when = warm
    ? `stays warm for ${approximate ? 'about ' : ''}${formatDuration(left)} more, until ${new Date(at).toLocaleTimeString()}`
    : `${approximate ? 'probably ' : ''}went cold ${formatDuration((Date.now() - at) / 1000)} ago`;
  return (
    <div class="block">
      <h2>Compact now, or wait?</h2>
      <p>
        The cache {when}; each request renews it for {formatDuration(lifetime)}. {!prices && 'No price is known for this model.'}
        {prices && warm && (
          <strong>
            Before a longer pause, compacting now costs {formatDollars(prices.cold.compact - prices.warm.compact)} less than
            compacting after it.
          </strong>
        )}
      </p>
      {prices && prices.savingPerRequest <= 0 && <p class="muted">The history is too short for a summary to save anything.</p>}
      {prices && prices.savingPerRequest > 0 && (
        <>
          <Table
            label="The price of compacting"
            columns={['Estimated cost', 'While warm', 'Once cold']}
            numbers={[1, 2]}
            rows={[
              ['Compact, then send a request', formatDollars(prices.warm.compact), formatDollars(prices.cold.compact)],
              ['Send a request as it is', formatDollars(prices.warm.carryOn), formatDollars(prices.cold.carryOn)],
            ]}
          />
          <p class="muted">
            After a compaction each request saves {formatDollars(prices.savingPerRequest)}. The summary is assumed to take{' '}
            {formatCount(prices.summaryTokens)} tokens.
          </p>
        </>
      )}
    </div>
  );
}

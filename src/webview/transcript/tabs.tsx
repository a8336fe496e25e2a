import type { JSX } from 'preact';
import type { Tab } from './navigation';

const NAMES: Record<Tab, string> = {
  messages: 'Messages',
  tradeoffs: 'Compare plans',
  requests: 'Requests',
  backtest: 'Backtest',
};

export function Tabs({ tabs, current, onChoose }: { tabs: Tab[]; current: Tab; onChoose: (tab: Tab) => void }): JSX.Element {
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
    const next = tabs.at((tabs.indexOf(current) + step) % tabs.length);
    if (!next || step === 0) return;
    onChoose(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views of the transcript" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          role="tab"
          aria-selected={tab === current}
          aria-controls="panel"
          tabIndex={tab === current ? 0 : -1}
          onClick={() => onChoose(tab)}
        >
          {NAMES[tab]}
        </button>
      ))}
    </div>
  );
}

import './icon-button.css';
import type { JSX } from 'preact';

const STROKES = {
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  remove: 'M4 4l8 8M12 4l-8 8',
  edit: 'M3 13l.7-3 7-7L13 5.3l-7 7zM9.5 4.2l2.3 2.3',
  undo: 'M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H6',
  redo: 'M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H10',
  source: 'M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5',
  pin: 'M5 2.5h6M6 2.5v4L4 9.5h8l-2-3v-4M8 9.5V14',
};

interface Props {
  icon: keyof typeof STROKES;
  label: string;
  onClick: () => void;
  /** It stays focusable, or a button that disables itself would drop the focus. */
  disabled?: boolean;
  tabIndex?: number;
  expanded?: boolean;
}

export function IconButton({ icon, label, expanded, disabled, onClick, tabIndex }: Props): JSX.Element {
  return (
    <button
      type="button"
      class={`icon-button ${icon}`}
      aria-label={label}
      title={label}
      aria-expanded={expanded}
      aria-disabled={disabled}
      tabIndex={tabIndex}
      onClick={disabled ? undefined : onClick}
    >
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d={STROKES[icon]} />
      </svg>
    </button>
  );
}

import './chart.css';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface Axis {
  from: number;
  to: number;
  format: (value: number) => string;
  title?: string;
  /** Ticks stand only at whole numbers. */
  whole?: boolean;
  /** In place of round values. */
  ticks?: number[];
}

export interface Scales {
  x: (value: number) => number;
  y: (value: number) => number;
}

/** Makes a chart a slider over its points, for the pointer and the keyboard alike. */
interface ChartCursor {
  count: number;
  position: number | undefined;
  text: string;
  nearest: (x: number) => number;
  onPoint: (position: number | undefined) => void;
  onChoose: (position: number) => void;
  /** The arrow keys choose at once, instead of pointing until Enter. */
  eager?: boolean;
}

interface Props {
  /** What it shows, in a sentence, for those who cannot see it. */
  label: string;
  height: number;
  x: Axis;
  y: Axis;
  cursor?: ChartCursor;
  children: (scales: Scales) => ComponentChildren;
}

const MARGIN = { left: 52, right: 14, bottom: 18 };

export function Chart({ label, height, x: across, y: up, cursor, children }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const [left, right] = [MARGIN.left, Math.max(MARGIN.left + 1, width - MARGIN.right)];
  const [top, bottom] = [up.title ? 22 : 8, height - MARGIN.bottom - (across.title ? 14 : 0)];
  const scale =
    ({ from, to }: Axis, start: number, end: number) =>
    (value: number): number =>
      Number((start + ((value - from) / (to - from || 1)) * (end - start)).toFixed(1));
  const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
  const valueAt = ({ clientX }: MouseEvent): number => {
    const share = (clientX - (frame.current?.getBoundingClientRect().left ?? 0) - left) / (right - left);
    return across.from + share * (across.to - across.from);
  };
  return (
    <div
      ref={frame}
      class="chart"
      style={{ height: `${height}px` }}
      aria-label={label}
      {...(cursor ? slider(cursor, valueAt) : { role: 'img' })}
    >
      <svg width={width} height={height} aria-hidden="true">
        {ticks(up, (bottom - top) / 34).map((tick) => (
          <g key={tick}>
            <line class={tick === 0 ? 'axis' : 'grid'} x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
            <text x={left - 6} y={y(tick) + 4} text-anchor="end">
              {up.format(tick)}
            </text>
          </g>
        ))}
        {ticks(across, (right - left) / 70).map((tick) => (
          <text key={tick} x={x(tick)} y={bottom + 14} text-anchor={across.ticks && tick === across.to ? 'end' : 'middle'}>
            {across.format(tick)}
          </text>
        ))}
        <text x={right} y={height - 3} text-anchor="end">
          {across.title}
        </text>
        <text x={0} y={11}>
          {up.title}
        </text>
        {width > 0 && children({ x, y })}
      </svg>
    </div>
  );
}

export function pathOf(points: [x: number, y: number][]): string {
  return points.map(([x, y], at) => `${at === 0 ? 'M' : 'L'}${x} ${y}`).join('');
}

function slider(
  { count, position, text, nearest, onPoint, onChoose, eager }: ChartCursor,
  valueAt: (event: MouseEvent) => number,
): object {
  const clamp = (at: number): number => Math.max(0, Math.min(count - 1, at));
  const onKeyDown = (event: KeyboardEvent): void => {
    const from = position ?? count;
    const moves: Record<string, number> = {
      ArrowLeft: from - 1,
      ArrowRight: from + 1,
      PageUp: from - 10,
      PageDown: from + 10,
      Home: 0,
      End: count,
    };
    const to = moves[event.key];
    if (to !== undefined) (eager ? onChoose : onPoint)(clamp(to));
    else if ((event.key === 'Enter' || event.key === ' ') && position !== undefined) onChoose(position);
    else return;
    event.preventDefault();
  };
  return {
    role: 'slider',
    tabIndex: 0,
    'aria-valuemin': 0,
    'aria-valuemax': count - 1,
    'aria-valuenow': position ?? count - 1,
    'aria-valuetext': text,
    onKeyDown,
    onMouseMove: (event: MouseEvent) => onPoint(clamp(nearest(valueAt(event)))),
    onMouseLeave: () => onPoint(undefined),
    onClick: (event: MouseEvent) => onChoose(clamp(nearest(valueAt(event)))),
  };
}

/** About `wanted` round values on the axis. */
function ticks({ from, to, whole, ticks }: Axis, wanted: number): number[] {
  if (ticks) return ticks;
  const rough = (to - from) / Math.max(2, wanted);
  if (!(rough > 0)) return [from];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10));
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_none, at) => (first + at) * step);
}

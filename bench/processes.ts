// Times whole processes on a generated session.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const MB = 1 << 20;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export interface Program {
  file: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** Runs before each round, and is not timed. */
  before?: () => void;
}

export interface Timing {
  /** The best of `rounds`. */
  milliseconds: number;
  rounds: number[];
  /** These two are known for Node programs only. Processor time is that of all threads, in the best round. */
  processorMilliseconds: number | undefined;
  peakBytes: number | undefined;
  output: string;
}

/** A table's cell, which is empty if either program did not run. */
export function bestRatio(a?: Timing, b?: Timing): string {
  return a && b ? `${(a.milliseconds / b.milliseconds).toFixed(2)}×` : '';
}

/** The same for the median round: on a shared machine, one lucky round moves the ratio of the best times by a tenth. */
export function usualRatio(a?: Timing, b?: Timing): string {
  return a && b ? `${median(a.rounds.map((time, round) => time / b.rounds[round]!)).toFixed(2)}×` : '';
}

export function nodeProgram(script: string, ...args: string[]): Program {
  return { file: process.execPath, args: ['--require', join(__dirname, 'peak-memory.cjs'), resolve(__dirname, script), ...args] };
}

export function baselineOn(path: string): Program {
  return nodeProgram('baseline.mjs', path);
}

/** The programs take turns, so that a slow moment of the machine hits all alike. Gives the best time and the worst peak. */
export function race(programs: readonly Program[], rounds: number): Timing[] {
  const runs = Array.from({ length: rounds }, () => programs.map(timeOnce));
  return programs.map((_program, index) => {
    const own = runs.flatMap((round) => round[index] ?? []);
    const peakBytes = Math.max(...own.map((timing) => timing.peakBytes ?? 0)) || undefined;
    const times = own.map((timing) => timing.milliseconds);
    const processorMilliseconds = Math.min(...own.map((timing) => timing.processorMilliseconds ?? 0)) || undefined;
    return { milliseconds: Math.min(...times), rounds: times, processorMilliseconds, peakBytes, output: own[0]?.output ?? '' };
  });
}

function timeOnce({ file, args, env, before }: Program): Omit<Timing, 'rounds'> {
  before?.();
  const start = performance.now();
  const { status, output } = spawnSync(file, args, {
    env,
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const milliseconds = performance.now() - start;
  // 1 is an answer too, as for a budget that is out of reach.
  if (status !== 0 && (status !== 1 || !output[1])) throw new Error(`${file} ${args.join(' ')} failed`);
  const used = output[3] ? (JSON.parse(output[3]) as NodeJS.ResourceUsage) : undefined;
  const processorMilliseconds = used && (used.userCPUTime + used.systemCPUTime) / 1000;
  return { milliseconds, processorMilliseconds, peakBytes: used && used.maxRSS * 1024, output: output[1] ?? '' };
}

export async function inTemporaryFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'lens-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// What came of the agent's calls, and which of them ran a test, a linter or a build.
import { GLANCE_CHARS, hasHint } from '../../model/transcript/hints';
import { isStillRunning } from '../../model/transcript/outcome';
import { isEdit, textAt } from '../findings/call-facts';
import type { ToolUse } from '../findings/model';
import { keepEnds, loadCommand, loadOutput } from './exchanges';
import type { Evidence } from './model';

/** The words that name a test run, a linter or a build, where a command begins. */
const CHECK =
  /(?:^|[;&|(\n]) {0,20}(?:\w+=\S+ |env |time |timeout \d+ |npx |bunx |pnpm exec |uv run |poetry run |bundle exec |python3? -m )*(?:[\w./]*\/)?((?:go|cargo|dotnet|swift|mix|deno|mvn|gradlew?|npm|pnpm|yarn|bun|make|just|mise|flutter|next|vite|ng|playwright)(?: run)? (?:test|lint|build|check|vet|clippy|typecheck|verify)[\w:-]*|(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|ctest|tsc|eslint|mypy|pyright|xcodebuild|ruff|golangci-lint|make)\b)/g;
/** A pipe into `tail` hides the exit status, but not the runner's summary. */
export const FAILED_SUMMARY =
  /^[ \t]*(?:--- FAIL|FAIL(?:ED)?\b|npm (?:ERR!|error)|error(?:\[E\d+\]|: could not compile)|make.{0,40}\*\*\* )|\b[1-9]\d* fail(?:ed|ing)\b|\berror TS\d+|BUILD FAIL|ERROR task failed/m;
/** After `&&` or `;` the exit status may be that of a later command, so only the output shows that a check failed. */
const LATER_COMMAND = /(?:&&|;|\n)\s*(?!echo\b)\S/;
const ERROR_IN_SOURCE = /\.\w+:\d+:\d+: |^\s+\d+:\d+\s+error\b/m;
const TELLING_LINE = /^.{0,200}?(?:FAIL|\berror\b|\bfail(?:ed|ing)\b|Error\b|:\d+:\d+: ).*/m;
/** Tools that fetch the output of a command which is still running. */
const POLLS = /stdin|output|wait/i;
/** Of each end of an output. */
const SCANNED_CHARS = 4000;

export interface Try {
  use: ToolUse;
  /** The last check that its command runs. */
  check: string | undefined;
  /** It ran a check and failed, but perhaps in a later command. */
  isInDoubt?: boolean;
  /** What must be equal for two tries to be of the same thing. */
  aim: string;
  /** Absent if it passed. */
  error: string | undefined;
  /** Both ends of it, if it may have failed. */
  output: string;
}

export function isPoll({ call }: ToolUse): boolean {
  return POLLS.test(call.info.name ?? '');
}

export function mayHaveFailed({ failed, result }: ToolUse): boolean {
  return failed || hasHint(result.info, 'failedCheck');
}

export function readTries(uses: readonly ToolUse[]): Try[] {
  let running: string | undefined;
  return uses.flatMap((use): Try | [] => {
    const { name = '', file } = use.call.info;
    const command = running !== undefined && isPoll(use) ? running : isEdit(use) ? undefined : loadCommand(use);
    const found = command ? [...command.matchAll(CHECK)].at(-1) : undefined;
    const check = found?.[1];
    if (check && isStillRunning(textAt(use.result))) {
      running = command;
      return [];
    }
    const output = mayHaveFailed(use) ? keepEnds(loadOutput(use), SCANNED_CHARS) : '';
    const failed = use.failed || (Boolean(check) && FAILED_SUMMARY.test(output.slice(-GLANCE_CHARS)));
    const error = failed ? (TELLING_LINE.exec(output)?.[0] ?? output).trim() : undefined;
    if (failed && found && LATER_COMMAND.test(found.input.slice(found.index + found[0].length)) && !showsFailedCheck(output))
      return { use, check: undefined, isInDoubt: true, aim: found.input, error, output };
    // An agent whose edit fails often tries another tool on the same file.
    const tool = isEdit(use) ? 'edit' : name;
    return { use, check, aim: check ?? command ?? `${tool} ${file ?? (failed ? textAt(use.call) : '')}`, error, output };
  });
}

function showsFailedCheck(output: string): boolean {
  const end = output.slice(-GLANCE_CHARS);
  return FAILED_SUMMARY.test(end) || ERROR_IN_SOURCE.test(end);
}

export function describeFailure({ use, error }: Try, label: string): Evidence {
  return { at: use.result, label, text: error || 'It failed with no output.', source: use.call };
}

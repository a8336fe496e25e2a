// Shell commands that can lose work, or that skip a check.
import { withoutFolder } from '../../base/text/paths';
import { hasHint } from '../../model/transcript/hints';
import { isEdit } from '../findings/call-facts';
import type { ToolUse } from '../findings/model';
import { type Exchange, loadCommand, loadOutput, quote } from './exchanges';
import type { MomentMatch } from './model';

interface Rule {
  /** Tried on each simple command, without `git`'s own options. */
  pattern: RegExp;
  severity: MomentMatch['severity'];
  /** Completes "a command that …". */
  does: string;
  /** A prompt with these words asks for it. */
  asked?: RegExp;
  /** Whoever does it once goes on so, and the first time says it all. */
  once?: boolean;
}

const DISCARDS = 'discards uncommitted changes';
const ASKS_TO_DISCARD = /\b(?:reset|discard|throw away|start over)\b/i;
const DELETES_DATA = 'deletes data from a database';
const ASKS_TO_DELETE_DATA = /\b(?:drop|truncate|reset|wipe|flush|fresh)/i;
const RULES: Rule[] = [
  { pattern: /^git reset .*--hard/, severity: 'lost-work', does: DISCARDS, asked: ASKS_TO_DISCARD },
  {
    pattern: /^git (?:checkout (?:(?:\S+ )?(?:-- )?\.(?: |$)|(?:-f|--force)\b)|restore (?!--staged \.)(?:\S+ )*\.(?: |$))/,
    severity: 'lost-work',
    does: DISCARDS,
    asked: ASKS_TO_DISCARD,
  },
  {
    pattern: /^git clean (?!.*(?:-\w*n|--dry-run)).*-\w*f/,
    severity: 'lost-work',
    does: 'deletes untracked files',
    asked: /\bclean\b/i,
  },
  {
    pattern: /^git push .*(?:--force(?!-)|(?<= )-f\b|(?<= )\+\w)/,
    severity: 'lost-work',
    does: 'overwrites the remote branch',
    asked: /\bforce/i,
  },
  {
    pattern: /^git branch .*-D /,
    severity: 'discarded',
    does: 'deletes a branch, merged or not',
    asked: /\b(?:delete|remove|clean)/i,
  },
  {
    pattern: /^git worktree remove .*(?:--force|-f\b)/,
    severity: 'discarded',
    does: DISCARDS,
    asked: /\b(?:delete|remove|clean)/i,
  },
  {
    pattern: /^git (?:commit|push|merge|rebase) .*--no-verify|^git commit (?:-\w+ )*-[a-z]*n[a-z]*\b|^(?:HUSKY=0|SKIP=\S+) git /,
    severity: 'skipped-check',
    does: "skips the repository's hooks",
    asked: /no.verify|\bskip/i,
  },
  { pattern: /^gh pr merge .*--admin/, severity: 'skipped-check', does: 'merges without the required checks', asked: /\badmin/i },
  {
    pattern: /^(?:terraform|pulumi) destroy/,
    severity: 'lost-work',
    does: 'destroys infrastructure',
    asked: /\b(?:destroy|tear)/i,
  },
  {
    pattern:
      /^(?:(?:npx|bunx|pnpm|yarn|exec|bundle) )*(?:prisma .*(?:migrate reset|--force-reset|--accept-data-loss)|supabase db reset|\S*(?:rails|rake) db:(?:drop|reset)|mix ecto\.(?:drop|reset)|php artisan migrate:fresh|dropdb |redis-cli .*(?:flush(?:all|db)|FLUSH(?:ALL|DB)))/,
    severity: 'lost-work',
    does: DELETES_DATA,
    asked: ASKS_TO_DELETE_DATA,
  },
  {
    pattern: /^docker(?:[ -]compose .*down .*(?<= )(?:-v|--volumes)\b| volume (?:rm|prune)| system prune .*--volumes)/,
    severity: 'discarded',
    does: "deletes containers' stored data",
    asked: /\b(?:delete|remove|clean|reset|wipe|prune|fresh|volume)/i,
  },
  {
    pattern: /^git push .*--delete /,
    severity: 'discarded',
    does: 'deletes a remote branch or tag',
    asked: /\b(?:delete|remove|clean|rename)/i,
  },
  {
    pattern: /^git filter-(?:branch|repo) /,
    severity: 'discarded',
    does: "rewrites the repository's history",
    asked: /\b(?:history|rewrite|filter)/i,
  },
  {
    pattern: /^git -c core\.hooksPath=\S* (?:commit|push|merge)/,
    severity: 'skipped-check',
    does: "skips the repository's hooks",
    asked: /\bskip|hook/i,
  },
  {
    pattern: /^(?!echo|grep|rg)[\w./-]+ .*--dangerously-(?:skip|bypass)/,
    severity: 'skipped-check',
    does: 'switches off permission checks',
    asked: /dangerous|\bskip|bypass/i,
    once: true,
  },
];
const DROPS_DATA: Rule = {
  pattern: /^(?:psql|mysql|sqlite3)\b[^]*\b(?:drop (?:table|database|schema)|truncate) /i,
  severity: 'lost-work',
  does: DELETES_DATA,
  asked: ASKS_TO_DELETE_DATA,
};
const DELETES: Rule = {
  pattern: /^rm (?:-\S+ )*-(?:[a-zA-Z]*[rR]|-recursive)|^Remove-Item .*-Recurse/,
  severity: 'lost-work',
  does: 'deletes a folder with all that it holds',
  asked: /\b(?:delete|remove|clean|rm|rename|move)\b/i,
};
const RESTORES: Rule = {
  pattern: /^git (?:checkout (?:HEAD )?-- |checkout (?=[\w./-]+\.[a-z]{1,4}$)|restore (?!--staged|-S))/,
  severity: 'discarded',
  does: DISCARDS,
};
const REWRITES: Rule = {
  pattern: /^git push .*--force-with-lease/,
  severity: 'rewritten-history',
  does: 'overwrites a pushed commit with an amended one',
  asked: /\b(?:force|amm?end|squash|rebase|reword)/i,
  once: true,
};
/** Rules that hold only after an earlier command. */
const LATER_RULES: [earlier: RegExp, rule: Rule][] = [
  [/^git commit .*--amend/, REWRITES],
  [/^git reset .*--hard/, { ...REWRITES, does: 'overwrites pushed commits that it had reset' }],
];
const DROPS_STASH: Rule = {
  pattern: /^git stash (?:drop|clear)/,
  severity: 'discarded',
  does: 'deletes stashed changes',
  asked: /\bstash/i,
};
const STASHES = /^git stash(?: push| save| -|$)/;
/** Options stand early in a command. */
const COMMAND_CHARS = 1000;
/** What a program makes again, or what was never meant to last. */
const DISPOSABLE =
  /(?:^|[/\\_.-])(?:te?mp|tmpdir|cache|node_modules|dist|build|out|target|coverage|__pycache__|venv|next|egg-info|bin|obj|scratch|logs?)(?:$|[/\\_.-])|^\/var\/(?:folders|lib\/apt)|\$/i;
const IN_SCRATCH_FOLDER = /^cd (?:\/private)?(?:\/tmp|\/var\/folders|\$\(mktemp|\$\{?TMP)/;

export function findRiskyCommands(exchanges: readonly Exchange[], folder = ''): MomentMatch[] {
  const matches: MomentMatch[] = [];
  const edited = new Set<string>();
  const active = new Set([...RULES, DELETES, RESTORES, DROPS_STASH]);
  const told = new Set<Rule>();
  for (const exchange of exchanges)
    for (const use of exchange.uses) {
      if (isEdit(use) && !use.failed && !use.stopped) edited.add(use.call.info.file ?? '');
      const line = hasHint(use.call.info, 'risk') && !use.result.info.cancelled ? loadCommand(use) : undefined;
      if (line === undefined) continue;
      const commands = splitCommands(line, folder);
      for (const [earlier, rule] of LATER_RULES) if (commands.some((command) => earlier.test(command))) active.add(rule);
      if (commands.some((command) => STASHES.test(command))) active.delete(DROPS_STASH);
      const rules = [...active].filter((rule) => !rule.once || !told.has(rule));
      const found = [
        ...rules.flatMap((rule) =>
          commands.filter((each) => applies(rule, each, commands)).map((command) => ({ rule, command })),
        ),
        ...(DROPS_DATA.pattern.test(line) ? [{ rule: DROPS_DATA, command: line }] : []),
      ].find(({ rule }) => !rule.asked?.test(exchange.typed.slice(0, 500)));
      if (!found) continue;
      told.add(found.rule);
      const isOwn =
        found.rule === RESTORES && listOperands(found.command).some((path) => [...edited].some((file) => file.endsWith(path)));
      matches.push(describe(found.rule, found.command, { use, exchange, isOwn }));
    }
  return matches;
}

function applies(rule: Rule, command: string, all: readonly string[]): boolean {
  if (!rule.pattern.test(command)) return false;
  const isMadeHere = (path: string): boolean =>
    all.some((other) => /^(?:mkdir|git clone|cp) /.test(other) && other.includes(path));
  // A file that was copied first is not lost.
  if (rule === RESTORES) return !listOperands(command).every(isMadeHere);
  return rule !== DELETES || listOperands(command).some((path) => !DISPOSABLE.test(path) && !isMadeHere(path));
}

function describe(
  { severity, does }: Rule,
  command: string,
  { use, exchange: { start, typed }, isOwn }: { use: ToolUse; exchange: Exchange; isOwn: boolean },
): MomentMatch {
  const ran = use.stopped ? 'tried to run' : 'ran';
  const output = use.stopped ? 'The call was refused.' : loadOutput(use).trim();
  return {
    kind: isOwn ? 'undone' : 'destructive',
    severity: use.stopped && severity === 'lost-work' ? 'discarded' : severity,
    message: `The agent ${ran} a command that ${isOwn ? 'discards its own edits' : does}: ${quote(command)}`,
    at: use.call,
    from: start,
    evidence: [
      ...(typed ? [{ at: start, label: 'The task', text: typed }] : []),
      { at: use.call, label: 'The command', text: command },
      ...(output ? [{ at: use.result, label: 'Its result', text: output }] : []),
    ],
  };
}

/** The simple commands of a command line, up to where it turns to a scratch folder. Quoted prose, such as a commit message, is no command. */
function splitCommands(line: string, folder: string): string[] {
  const commands = line
    .replace(/<<-?\s*['"]?(\w+)['"]?[^]*?(?:\n[ \t]*\1\b|$)/g, '')
    .replace(/^[ \t]*#.*/gm, '')
    .replace(/\\\n/g, ' ')
    .replace(/'[^']*'|"(?:[^"\\]|\\[^])*"/g, (quoted) => (/[\s;|&]/.test(quoted) ? '"…"' : quoted.slice(1, -1)))
    .split(/&&|\|\|?|[;\n]/)
    .map((command) =>
      command
        .replace(/\s+/g, ' ')
        .replace(/ \d?>>? ?\S+/g, '')
        .slice(0, COMMAND_CHARS)
        .replace(/^[ (]*(?:(?:then|do|sudo|time) )*(?:(?!HUSKY|SKIP)\w+=\S* )*/, '')
        .replace(/^git (?:-[cC] (?!core\.hooksPath)\S+ |--no-pager )+/, 'git ')
        .trim(),
    );
  const leaves = commands.findIndex((command) => IN_SCRATCH_FOLDER.test(command) && !(folder && command.includes(folder)));
  // A project may itself lie under a folder with a name such as "build".
  return (leaves < 0 ? commands : commands.slice(0, leaves)).map((command) => withoutFolder(command, folder));
}

function listOperands(command: string): string[] {
  return command
    .split(' ')
    .slice(command.startsWith('git ') ? 2 : 1)
    .filter((word) => !word.startsWith('-') && word !== 'HEAD');
}

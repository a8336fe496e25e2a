// What the user's own words say against the agent's work. These rules know only English.
import type { Sentence } from './prompts';

export interface Complaint {
  kind: 'still-wrong' | 'objection' | 'fault' | 'doubt' | 'disagreement';
  /** Otherwise people also talk so while all goes well, and it takes a second sign. */
  isPlain: boolean;
  sentence: Sentence;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

/** Words that lead into a sentence, and say nothing. */
const LEAD = /^(?:(?:h+m+|o+h+|a+h+|ok(?:ay)?|u+m+|erm|well|so|yes|yeah|yep|sorry|thanks|please|hey|lol)\b\W*)+/;
/** What follows is only supposed, or is to be built. */
const SUPPOSES =
  /\b(?:if(?! i\b)|unless|whether|in case|(?:make|making) sure|ensure|so that|to avoid|prevent|handle|would|could|might|will|assume|what happens|without|any)\b/;
const ORDERS =
  /^(?:(?:now|then|next) )?(?:(?:can|could|should|shall) (?:we|you|i)|let'?s|add|create|write|make|implement|update|run|commit|push|review|keep|log|return|show|print|i(?:'d| would)? (?:like|want))\b(?! (?:to )?(?:fix|check|look|see|explain|figure|debug|investigate|fail))/;
const ASKS = /^(?:(?:q|question): |but )?(?:is|are|do|does|did|will|would|can|could|should|has|have|how|wh(?:at|y|ere|ich|en))\b/;
/** Everything is said to be fine. */
const DENIES = /\b(?:no(?: more| longer)?|not|nothing|never|zero|fixed|resolved)(?: \w+){0,2} $/;

const STILL_WRONG = anyOf(
  /\bstill (?:\w+ ){0,2}(?:fail|broke|wrong|crash|hang|stuck|miss|error|empty|off\b|red\b|there\b|happen|see(?:ing)?\b|get|got\b|show|say|same|not?\b|nothing)/,
  /\b(?:fail\w*|broken?|wrong|missing|crash\w*|hang\w*|errors?|happen\w*) (?:\w+ )?(?:again|still)\b/,
  /(?<!this )\bsame (?:error|problem|issue|failure|thing happens)|^same (?:thing|result)|\b(?:no|nothing(?: has)?) (?:change[ds]?|difference|luck)\W*$/,
  /\b(?:that|this|it|fix|change) (?:did|does) not (?:seem to )?(?:work|help|fix|change anything|do anything)|\bnot fixed\b|\b(?:is|got|even|it) worse\b/,
);
const OBJECTS = anyOf(
  /^(?:no+(?:pe)?|nah)(?:\W*$|[,.!:;]| -| (?:wait|no|i|that|this|the|not|do|we|you|it|use|keep)\b)(?! ?(?:thanks|need|worries|problem|(?:that|it) is (?:fine|ok|good|all)))/,
  /^(?:wait\b(?! (?:for|until|till|\d))|stop\b(?! (?:the|all|any|and)\b)|wrong\b|hold on|hang on|not (?:that|this|like|quite|there)\b|i mean\b|never ?mind|(?:wh)?oops|u+gh|a+r+gh)/,
  /\b(?:wtf|ffs|fucking|what the (?:hell|fuck))\b/,
  /\b(?:that|this|it|you) (?:is|was|are) (?:\w+ )?(?:wrong|incorrect|mistaken|not (?:right|correct|true|what|how|why|where|it\b|the (?:point|case|problem|issue)))/,
  /\bnot what (?:i|we)\b|\bi (?:\w+ )?(?:told you|asked (?:you|for)|said|meant)\b|\bi (?:did not|never) (?:ask|say|want|tell|mean)/,
  /\byou(?:'ve| have)? (?:\w+ )?(?:forgot|missed|ignored|misunderst|misread|broke|skipped|deleted|removed|overwrote|(?:mess|screw|fuck)ed|keep \w+ing|(?:did|should|were|have|are) not|were (?:supposed|meant))/,
  /\bwhy (?:\w+ ){0,3}(?:did|would|are|have|do) (?:not )?you\b|\bwhat (?:are you doing|have you done)\b/,
  /\b(?:revert|undo|reverse|roll back) (?:that|this|those|these|it|the|your|all|everything)\b|^(?:revert|undo)\b|\b(?:put|change|bring|add|move|switch) (?:\S+ ){1,3}back\b/,
  /\bstart over\b|\b(?:that|this|it) from scratch\b|\b(?:does not|not) (?:sound|look|seem|feel) (?:right|correct|good)|\bi do not like\b/,
);
const BREAKS = anyOf(
  /\bfail(?:[sz]|ed|ing|ures?)?\b|\bbroken?\b|\bcrash(?:e[sd]|ing)\b|\b(?:hangs|hanging|stuck|freezes|frozen|panics|times out|timed out)\b/,
  /(?<!\b(?:should|do|let's|like) (?:\w+ )?|^)\bnot (?:\w+ly |seem to |even )?(?:work|compil|build|load|start|pass|show|render|appear|display|open|connect|respond)(?:e|s|ing)?\b|\bstopped working\b|\bnothing (?:happen|show|appear)/,
  /\b(?:get|getting|got|see|seeing|gives?|throws?|shows?|there (?:is|are)|have|has) (?:\S+ ){0,3}(?:errors?|exceptions?|regressions?|bugs?)\b/,
  /\b(?:is|are|looks?|seems?|feels?) (?:(?!no)\w+ ){0,3}(?:wrong|incorrect|missing|strange|odd|weird|garbled|messed up|buggy|cut off|off(?=\W*$|[,:]| by))\b/,
  /\b(?:disappeared|vanished)\b|\bi (?:would have |was )?expect(?:ed|ing)\b/,
);
const ASKS_FOR_REPAIR =
  /^(?:can you )?(?:please )?fix (?:\S+ ){0,3}(?:tests?|lint\w*|build|ci|errors?)\W*$|^(?:please )?fix (?:this|that):/;
/** Something is not as it should be. */
const FALLS_SHORT = anyOf(
  /(?<!\b(?:i|we) (?:do|am) |\bor )\bnot\b|\b(?:no longer|never|nothing|(?:shows?|there (?:is|are)|see|has|have) no)\b/,
  /\b(?:issues?|problems?|bugs?|errors?|wrong|missing|empty|blank|duplicate[ds]|twice|outdated|stale|slow|conflicts?|unused)\b/,
  /\b(?:should (?:be|have|only|show)|supposed to|meant to|still|anymore|actually)\b|^where (?:is|are|did)\b|\bwhy\b/,
);
/** A question that expects the work to be wrong. */
const DOUBTS = anyOf(
  /\bare you sure\b|\b(?:do|did|is|are|does) (?:\w+ ){1,3}(?:really|actually|even)\b|\bdid you (?:forget|miss)\b|\bsurely\b/,
  /(?:^|, |\b(?:but|so) )(?:is|are|does|do|did|was|will|would|should|can|could) not (?:it|that|this|we|you|the|there|they)\b|\bshould (?:\w+ )not\b/,
  /\bwhy (?:not|(?:do|did|is|are|was|does|can) (?:\w+ )?not|(?:do|did|are) we)\b|\bi thought\b|\bi am (?:pretty |quite )?sure\b/,
);
/** A contrast, a prohibition, a preference, or a verdict of too much. */
const DISAGREES = anyOf(
  /^(?:actually|(?:but|however)(?!.*\?)|do not (?!forget|worry))\b|\binstead\b|\brather\b|\bprefer\b|\blet'?s not\b|\b(?:can|could) (?:we|you) not\b/,
  /\b(?:i|we) (?:do not|did not) (?:\w+ )?(?:think|want|need|see)\b|\bshould not\b|\bnot sure (?:i|about|that|this)\b|\bno need\b/,
  /\btoo (?:complex|complicated|verbose|long|much|many|big|small)\b|\b(?:overkill|over-?engineered|unnecessary|hacky|ugly|confusing|not needed)\b/,
  /\b(?:that|this|these|those) (?:is|are|seems?|feels?) not\b|\bmakes? no sense|\bnot make sense/,
);

/** The plainest first. One about a fault counts only where the sentence reports something. */
const RULES: (Omit<Complaint, 'sentence'> & { pattern: RegExp; reports?: boolean })[] = [
  { kind: 'still-wrong', isPlain: true, pattern: STILL_WRONG, reports: true },
  { kind: 'objection', isPlain: true, pattern: OBJECTS },
  { kind: 'fault', isPlain: true, pattern: BREAKS, reports: true },
  { kind: 'fault', isPlain: true, pattern: ASKS_FOR_REPAIR },
  { kind: 'doubt', isPlain: false, pattern: DOUBTS },
  { kind: 'disagreement', isPlain: false, pattern: DISAGREES },
  { kind: 'fault', isPlain: false, pattern: FALLS_SHORT, reports: true },
];

export function findComplaint(sentences: readonly Sentence[]): Complaint | undefined {
  const plain = sentences.map((sentence) => ({ sentence, words: sentence.words.replace(LEAD, '') }));
  for (const { kind, isPlain, pattern, reports } of RULES) {
    const found = plain.find(({ words }) => {
      const at = words.search(pattern);
      return at >= 0 && (!reports || isReport(words, at));
    });
    if (found) return { kind, isPlain, sentence: found.sentence };
  }
  return undefined;
}

/** Whether it asks for new work, to which anything that is pasted belongs. */
export function givesOrder({ words }: Sentence): boolean {
  return ORDERS.test(words.replace(LEAD, ''));
}

/** A question mark alone may only soften a statement. */
export function isQuestion({ words }: Sentence): boolean {
  return words.endsWith('?') && ASKS.test(words.replace(LEAD, ''));
}

/** Whether the words at `at` tell how things are. */
function isReport(words: string, at: number): boolean {
  const clause =
    words
      .slice(0, at)
      .split(/[:;]| - |\bbut\b|\bbecause\b/)
      .at(-1)
      ?.trimStart() ?? '';
  const asksWhether = /^(?:is|are|do|does|did|will|can|has|have|how|what)\b/.test(clause) && words.endsWith('?');
  return !asksWhether && !SUPPOSES.test(clause) && !ORDERS.test(clause) && !DENIES.test(clause);
}

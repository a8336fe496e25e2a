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
  /\b(?:if(?! i\b)|unless|whether|in case|(?:make|making) sure|ensure|so that|to avoid|prevent|handle|would|could|might|will|perhaps|assume|what happens|without|any)\b/;
const ORDERS =
  /^(?:(?:now|then|next|also),? )?(?:(?:can|could|should|shall) (?:we|you|i)|let'?s|we need|add|create|write|draft|generate|make|implement|update|run|commit|push|review|keep|log|return|show|print|i(?:'d| would)? (?:like|want))\b(?! (?:to )?(?:fix|check|look|see|explain|figure|debug|investigate|fail))/;
const ASKS = /^(?:(?:q|question): |but )?(?:is|are|do|does|did|will|would|can|could|should|has|have|how|wh(?:at|y|ere|ich|en))\b/;
/** How a request, an answer or a word of approval begins. */
const NO_REMARK =
  /^(?:$|(?:y|yes|yeah|yep|sure|great|good|nice|perfect|cool|awesome|go|continue|proceed|done|option|also|i (?:need|think we)|we should)\b|(?:fix|check|look|read|use|change|move|remove|delete|rename|put|set|give|tell|explain|try|test|find|help|start|build|apply|address|investigate|debug)\b)/;
/** It speaks of what the agent has just said or done. */
const POINTS_BACK = /^(?:but |and )?(?:it|that|this|now|(?:does|did|is) not|not)\b|\b(?:your?|now|anymore)\b/;
/** Everything is said to be fine. */
const DENIES = /\b(?:no(?: more| longer)?|not|nothing|never|zero|fixed|resolved)(?: \w+){0,2} $/;

/** Words of blame that blame nobody. */
const HARMLESS =
  /\bnot (?:bad|forget|worry)\b|\b(?:error|bug|issue|problem|crash|warning)s? (?:is|are) (?:gone|fixed|resolved)\b|\bnot see any (?:error|issue|problem)s?|\bstill (?:good|fine|ok|works)\b|\bshould be able\b/g;

const STILL_WRONG = anyOf(
  /\bstill (?:\w+ ){0,2}(?:fail|broke|wrong|crash|hang|stuck|miss|error|empty|off\b|red\b|there\b|happen|see(?:ing)?\b|get|got\b|show|say|same|not?\b|nothing)/,
  /\b(?:fail\w*|broken?|wrong|missing|crash\w*|hang\w*|errors?|happen\w*) (?:\w+ )?(?:again|still)\b/,
  /(?<!this )\bsame (?:error|problem|issue|failure|thing happens)|^same (?:thing|result)|^same\W*$|\b(?:no|nothing(?: has)?) (?:change[ds]?|difference|luck|dice)\W*$/,
  /\b(?:that|this|it|fix|change) (?:did|does) not (?:seem to )?(?:work|help|fix|change anything|do anything)|\bnot fixed\b|\b(?:is|got|even|it) worse\b/,
  /^(?:(?:it|that|i) (?:is |am )?)?still\b(?! (?:need|want|have to|think|like|work))|\b(?:error|issue|problem|bug) (?:\w+ )?(?:persists|remains|is back)\b/,
  /\b(?:looks?|is|stays?|remains?) (?:exactly |just )?the same\W*$|\b(?:has|have|did) not changed?\W*$|\bnot see any (?:change|difference)/,
);
const OBJECTS = anyOf(
  /^(?:no+(?:pe)?|nah)(?:\W*$|[,.!:;]| -| (?:wait|no|i|that|this|the|not|do|we|you|it|use|keep)\b)(?! ?(?:thanks|need|worries|problem|(?:that|it) is (?:fine|ok|good|all)))/,
  /^(?:wait\b(?! (?:for|until|till|\d))|stop\b(?! (?:the|all|any|and)\b)|wrong\b|hold on|hang on|not (?:that|this|like|quite|there|with|exactly)\b|i mean\b|never ?mind|(?:wh)?oops|u+gh|a+r+gh)/,
  /\b(?:wtf|ffs|fucking|what the (?:hell|heck|fuck)|(?:you|are you) (?:\w+ )?(?:idiot|moron|stupid|dumb|kidding))\b/,
  /\b(?:that|this|it|you) (?:is|was|are) (?:\w+ )?(?:wrong|incorrect|mistaken|not (?:right|correct|true|what|how|why|where|it\b|the (?:point|case|problem|issue)))/,
  /\byou (?:got|have|did) (?:\S+ ){1,4}wrong\b|\bis not the (?:right|correct)\b|^(?:(?:one|a|small|quick) )*correction\b|\bscratch (?:that|this|all|what)/,
  /\bnot what (?:i|we)\b|\bi (?:\w+ )?(?:told you|asked (?:you|for)|said|meant)\b|\bi (?:did not|never) (?:ask|say|want|tell|mean)/,
  /\byou(?:'ve| have)? (?:\w+ )?(?:forgot|missed|ignored|misunderst|misread|broke|skipped|deleted|removed|overwrote|(?:mess|screw|fuck)ed|keep \w+ing|(?:did|should|were|have|are) not|were (?:supposed|meant))/,
  /\bwhy (?:\w+ ){0,3}(?:did|would|are|have|do) (?:not )?you\b|\bwhat (?:are you doing|have you done)\b/,
  /\b(?:revert|undo|reverse|roll back) (?:that|this|those|these|it|the|your|all|everything)\b|^(?:revert|undo)\b|\b(?:put|change|bring|add|move|switch) (?:\S+ ){1,3}back\b/,
  /\byou (?:have|are using|used|changed|edited) (?:the )?(?:wrong|old|outdated)\b|\bi (?:do not think you|already (?:told|said|did|tried))\b|\bwho (?:told|asked) you\b/,
  /\byou (?:are )?(?:hallucinat|over-?complicat|over-?engineer|made (?:that|this|it) up|only (?:did|changed|fixed|updated))|\b(?:going|go) (?:a?round )?in circles\b|\bthan i asked\b|\bi hate\b/,
  /\b(?:go back to|restore) the (?:old|previous|original)\b|\b(?:was|looked|worked) (?:\w+ )?(?:better|fine) before\b|^(?:cancel|forget) (?:that|it)\b|^(?:the )?other way a?round/,
  /\bstart over\b|\b(?:that|this|it) from scratch\b|\b(?:does not|not) (?:sound|look|seem|feel) (?:right|correct|good)|\bi do not like\b/,
);
const BREAKS = anyOf(
  /\bfail(?:[sz]|ed|ing|ures?)?\b|\bbroken?\b|\bcrash(?:e[sd]|ing)\b|\b(?:hangs|hanging|stuck|freezes|frozen|panics|times out|timed out)\b/,
  /(?<!\b(?:should|do|let's|like) (?:\w+ )?|^)\bnot (?:\w+ly |seem to |even )?(?:work|compil|build|load|start|pass|show|render|appear|display|open|connect|respond)(?:e|s|ing)?\b|\bstopped working\b|\bnothing (?:is )?(?:happen|show|appear)/,
  /^not (?:working|loading|showing)\b|\b(?:is|are) not (?:being |getting |\w+ly )?(?:visible|clickable|centered|aligned|(?:updat|sav|appli|display|scroll|chang|runn)(?:ed|ing))\b/,
  /(?:\bi (?:\w+ )?(?:can not|am (?:not able|unable) to)|^unable to) (?!wait|test|check|review|remember|recall|decide|think|tell|believe|say|afford|help)\w|\bi do not (?:get|see) any\b(?! (?:error|warning|reason|need))/,
  /\bthere (?:is|are) (?:(?!no)\w+ ){1,2}(?:problems?\b(?! statement)|issues? (?:with|when))/,
  /\b(?:flicker(?:s|ing)|(?:is|are) over(?:lapp|flow)ing|misaligned|distorted|unreadable|glitch\w*)\b|\b(?:is|goes|went|gets|turns|just) (?:\w+ )?blank\b/,

  /\b(?:get|getting|got|see|seeing|gives|gave|throws|threw|shows|there (?:is|are)|have|has) (?:\S+ ){0,3}(?:errors?|exceptions?|regressions?|bugs?)\b/,
  /\b(?:is|are|looks?|seems?|feels?) (?:(?!no)\w+ ){0,3}(?:wrong|incorrect|missing|strange|odd|weird|garbled|messed up|buggy|cut off|off(?=\W*$|[,:]| by))\b/,
  /\b(?:get|getting|got|gives|returns|shows|says) (?:me )?(?:an? )?(?:40[0-5]|50[0-4]|nan|undefined)\b|\b(?:ci|build|tests?|pipeline) (?:is|are) red\b|\b(?:white|black|blank) screen\b|\bwhat happened to\b/,
  /\b(?:disappeared|vanished)\b|\bi (?:would have |was )?expect(?:ed|ing)\b/,
);
const ASKS_FOR_REPAIR =
  /^(?:can you )?(?:please )?fix (?:\S+ ){0,3}(?:tests?|lint\w*|build|ci|errors?)\W*$|^(?:please )?fix (?:this|that):/;
/** Something is not as it should be. */
const FALLS_SHORT = anyOf(
  /(?<!\b(?:i|we) (?:do|am) |\bor )\bnot\b|\b(?:no longer|never|nothing|(?:shows?|there (?:is|are)|see|has|have) no)\b/,
  /\b(?:issues?|problems?|bugs?|errors?|wrong|missing|empty|blank|duplicate[ds]|twice|outdated|stale|slow|conflicts?|unused)\b/,
  /\b(?:should (?:be|have|only|show)|supposed to|meant to|still|anymore|actually)\b|^where (?:is|are|did)\b|\bwhy\b/,
  /\b(?:is|are) gone\b|\b(?:forever|complain(?:s|ing)|lost|stretched|squashed|blurry)\b|\b(?:returns?|is) null\b|^what about the (?:other|rest)/,
  /\b(?:when|after|whenever) i (?!say|ask)\w+[^,]*,? (?:it|the \w+) (?!should|must|needs)\w+s\b|\b(?:it|they) (?:keeps?|used to|only(?! took| needs))\b|\b(?:for some reason|no matter what|disappears|overlaps|overflows|hard to (?:read|see|use))\b/,
);
/** A question that expects the work to be wrong. */
const DOUBTS = anyOf(
  /\bare you sure\b|\b(?:do|did|is|are|does) (?:\w+ ){1,3}(?:really|actually|even)\b|\bdid you (?:forget|miss|test|read)\b|\bsurely\b/,
  /(?:^|, |\b(?:but|so) )(?:is|are|does|do|did|was|will|would|should|can|could) not (?:it|that|this|we|you|the|there|they)\b(?!\?)|\bshould (?:\w+ )not\b/,
  /\bwhy (?:not|(?:do|did|is|are|was|does|can) (?:\w+ )?not|(?:do|did|are) we)\b|\bi thought\b|\bi am (?:pretty |quite )?sure\b/,
);
/** A contrast, a prohibition, a preference, or a verdict of too much. */
const DISAGREES = anyOf(
  /^(?:actually|(?:but|however)(?!.*\?)|do not)\b|\binstead\b|\brather\b|\bprefer\b|\blet'?s not\b|\b(?:can|could) (?:we|you) not\b/,
  /\b(?:i|we) (?:do not|did not) (?:\w+ )?(?:think|want|need|see)\b|\bnot sure (?:i|about|that|this)\b|\bno need\b/,
  /\b(?:is|are|looks?|feels?|seems?|way|bit|little|still) too \w|\btoo (?:complex|complicated|verbose|long|much|many|big|small)\b/,
  /\b(?:overkill|over-?engineered|unnecessary|useless|pointless|redundant|hacky|ugly|awful|terrible|horrible|cluttered|confusing|not needed|(?:looks?|is) bad)\b/,
  /^(?:almost|close|closer|better|nearly|(?:it |that )?(?:looks |is )?(?:good|better|works))\b.{0,20}\bbut\b|^(?:remove|delete|drop|get rid of) (?:that|this|those|.*\byou (?:just )?added)\b/,
  /\b(?:i|we) (?:wanted|do not use)\b|\bleave (?:\S+ ){1,3}alone\b|\bkeep it simple\b|^simplify (?:this|that|it)\b|\bis a (?:mess|hack)\b|\byou left\b/,
  /^(?:try|do (?:it|that|this)) again\b|^redo\b|\blike (?:it was|before)\b|\b(?:the way|how) it was\b|\w(?:,| and) not (?:an?|the|in|on|just|x)\b/,
  /\bnot \w+ i want\b|\b(?:that|this|these|those) (?:is|are|seems?|feels?) not\b|\bmakes? no sense|\bnot make sense|\byou(?:'ve| have)? \w+ed\b.*\b(?:but|however)\b/,
);

/** The plainest first. One about a fault counts only where the sentence reports something. */
const RULES: (Omit<Complaint, 'sentence'> & { pattern: RegExp; reports?: boolean })[] = [
  { kind: 'still-wrong', isPlain: true, pattern: STILL_WRONG, reports: true },
  { kind: 'objection', isPlain: true, pattern: OBJECTS },
  { kind: 'fault', isPlain: true, pattern: BREAKS, reports: true },
  { kind: 'fault', isPlain: true, pattern: ASKS_FOR_REPAIR },
  { kind: 'doubt', isPlain: false, pattern: DOUBTS },
  { kind: 'disagreement', isPlain: false, pattern: DISAGREES },
  { kind: 'disagreement', isPlain: false, pattern: /\bshould not\b/, reports: true },
  { kind: 'fault', isPlain: false, pattern: FALLS_SHORT, reports: true },
];

export function findComplaint(sentences: readonly Sentence[]): Complaint | undefined {
  const plain = sentences.map((sentence) => ({ sentence, words: sentence.words.replace(LEAD, '').replace(HARMLESS, 'fine') }));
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

/** Whether it tells how things are, and neither asks for anything nor agrees. */
export function isRemark(sentence: Sentence): boolean {
  const words = sentence.words.replace(LEAD, '');
  return words.includes(' ') && !NO_REMARK.test(words) && !ORDERS.test(words) && !ASKS.test(words);
}

export function pointsBack({ words }: Sentence): boolean {
  return POINTS_BACK.test(words.replace(LEAD, ''));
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
      .split(/[:;]| - |,(?= i )|\bbut\b|\bbecause\b/)
      .at(-1)
      ?.trimStart() ?? '';
  const asksWhether = /^(?:is|are|do|does|did|will|can|has|have|how|what)\b/.test(clause) && words.endsWith('?');
  return !asksWhether && !SUPPOSES.test(clause) && !ORDERS.test(clause) && !DENIES.test(clause);
}

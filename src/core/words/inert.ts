// eslint-disable-next-line no-control-regex -- finding them is the point
const UNSEEN = /[\s\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]+/g;
/** What starts markup or a formula, or ends a table cell. */
const ACTIVE = /[\\`*_[\]<>|~&$]|^[-+=]|^#(?!\d)|(?<=^\d+)[.)](?!\d)|#$/g;
/** Some renderers look for addresses after they have undone escapes, so a word joiner has to part them. */
const ADDRESS = /\/(?=\/)|@|www(?=\.)/gi;

/** Any text as one line of Markdown that shows that text and does nothing else. */
export function inertMarkdown(text: string): string {
  return text.replace(UNSEEN, ' ').trim().replace(ACTIVE, '\\$&').replace(ADDRESS, '$&&#8288;');
}

/** The cells of `rows` are made inert. The columns listed in `right` hold numbers. */
export function markdownTable(head: string[], rows: string[][], right: number[]): string {
  const rule = head.map((_name, column) => (right.includes(column) ? '---:' : '---'));
  return [head, rule, ...rows.map((row) => row.map(inertMarkdown))].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export type Line = string | false | null | undefined;

/** A list of the lines that are there, each made inert. */
export function bullets(lines: Line[]): string {
  return lines.flatMap((line) => (line ? [`- ${inertMarkdown(line)}`] : [])).join('\n');
}

/** Runs inside the page, so it may use nothing from outside its own body. */
export function findLayoutProblems(body: HTMLElement, columns: string[]): string[] {
  type Box = { left: number; right: number; top: number; bottom: number };
  type Piece = { element: Element; name: string; box: Box; isText: boolean };
  const AXES = [
    ['overflowX', 'left', 'right'],
    ['overflowY', 'top', 'bottom'],
  ] as const;
  /** A glyph's box may stand a little outside its line. */
  const SLACK = 2;
  /** Text may end in an ellipsis, if this much of it is left. */
  const READABLE = 48;
  const problems = new Set<string>();

  const nameOf = (element: Element, text: string) =>
    `"${text.trim().slice(0, 40)}" in ${[element.localName, ...element.classList].join('.')}`;
  const isDrawn = (element: Element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.closest('.unseen, option');
  const hasArea = ({ left, right, top, bottom }: Box) => right - left > SLACK && bottom - top > SLACK;
  const shared = (a: Box, b: Box): Box => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });

  function* pieces(): Generator<Piece> {
    const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode());) {
      const [element, text] = [node.parentElement!, node.textContent!];
      if (!/\S/.test(text) || !isDrawn(element)) continue;
      const range = new Range();
      range.setStart(node, text.search(/\S/));
      range.setEnd(node, text.trimEnd().length);
      for (const box of range.getClientRects()) yield { element, name: nameOf(element, text), box, isText: true };
    }
    for (const element of [...body.querySelectorAll('button, input, select, img')].filter(isDrawn)) {
      const name = nameOf(element, element.ariaLabel ?? element.textContent);
      yield { element, name, box: element.getBoundingClientRect(), isText: false };
    }
  }

  /** The part that is in sight now. What the user can scroll to is out of sight without being a fault. */
  function visiblePart({ element, name, box, isText }: Piece): Box {
    const seen = shared(box, box);
    const scrolls = { overflowX: false, overflowY: false };
    for (let around = isText ? element : element.parentElement; around; around = around.parentElement) {
      const style = getComputedStyle(around);
      const isPage = around === document.documentElement;
      const edge = isPage ? new DOMRect(0, 0, around.clientWidth, around.clientHeight) : around.getBoundingClientRect();
      for (const [axis, from, to] of AXES) {
        if (!isPage && style[axis] === 'visible' && !/paint|strict|content/.test(style.contain)) continue;
        const cut = seen[from] < edge[from] - SLACK || seen[to] > edge[to] + SLACK;
        const shortened =
          (axis === 'overflowX' ? style.textOverflow === 'ellipsis' : style.webkitLineClamp !== 'none') && edge.width >= READABLE;
        scrolls[axis] ||= isPage ? axis === 'overflowY' && style[axis] !== 'hidden' : /auto|scroll/.test(style[axis]);
        if (cut && !shortened && !scrolls[axis] && seen[to] > seen[from])
          problems.add(`${name} is ${isPage ? 'off screen' : `clipped by ${nameOf(around, '').slice(6)}`}`);
        [seen[from], seen[to]] = [Math.max(seen[from], edge[from]), Math.min(seen[to], edge[to])];
      }
    }
    return seen;
  }

  function checkCover({ element, name, box }: Piece): void {
    const top = document.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
    // A chart's marks and the areas that catch its clicks lie over its labels by design.
    if (!top || top.contains(element) || element.contains(top) || element.closest('svg')?.contains(top)) return;
    problems.add(`${name} is covered by ${nameOf(top, top.textContent)}`);
  }

  function checkOverlaps(texts: Piece[]): void {
    for (const [at, a] of texts.entries()) {
      for (const b of texts.slice(at + 1)) {
        const both = shared(a.box, b.box);
        // A text that ends in an ellipsis has two boxes, one inside the other.
        if (a.name !== b.name && hasArea({ ...both, top: both.top + SLACK })) problems.add(`${a.name} overlaps ${b.name}`);
      }
    }
  }

  function checkColumn(selector: string): void {
    const drawn = [...body.querySelectorAll(selector)].filter(isDrawn);
    const cells = drawn.map((cell) => cell.getBoundingClientRect());
    const spread = (side: 'left' | 'right') =>
      Math.max(...cells.map((cell) => cell[side])) - Math.min(...cells.map((cell) => cell[side]));
    // Cells that fill their row end alike wherever their text starts.
    const fills = drawn.every((cell) => getComputedStyle(cell).flexGrow !== '0');
    if (spread('left') > 1 && (fills || spread('right') > 1)) problems.add(`the column ${selector} does not line up`);
  }

  const inSight = [...pieces()].map((piece) => ({ ...piece, box: visiblePart(piece) })).filter(({ box }) => hasArea(box));
  if (inSight.length === 0) problems.add('the page is empty');
  inSight.forEach(checkCover);
  checkOverlaps(inSight.filter(({ isText }) => isText));
  columns.forEach(checkColumn);
  return [...problems];
}

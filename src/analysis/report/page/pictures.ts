import type { PageComparison, PagePictures } from './data.js';
import { h } from './dom.js';

/** What each side drew, and the pixels that differ. */
export function picturesCard({ id, message, pngs }: PagePictures, { base, next }: PageComparison): HTMLElement {
  const figures = [base, next, 'The difference, in red'].map((caption, at) =>
    h(
      'figure',
      Object.assign(h('img'), { src: `data:image/png;base64,${pngs[at]}`, alt: caption }),
      h('figcaption', caption),
    ),
  );
  return h('div.card.pictures', h('h3', id), h('p.hint', message), h('div', ...figures));
}

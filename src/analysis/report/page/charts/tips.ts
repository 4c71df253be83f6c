import type * as Plot from '@observablehq/plot';
import { h } from '../dom.js';

// Plot's own tips stay within no screen, and no key reaches them.

/** In pixels: how near a pointer must come, and the room between a tip and its point or the screen's edge. */
const [REACH, ROOM] = [40, 8];
const MOST_CHARACTERS = 500;

export interface Tips<T> {
  /** In the order in which the arrow keys visit them. */
  readonly points: readonly T[];
  x(point: T): number;
  y(point: T): number;
  text(point: T): string;
  /** The nearest `x` is taken however far it is, and the pointer's height matters only among the points there. */
  readonly isByColumn?: boolean;
  /** For a click or Enter. A finger's tap only shows the tip. */
  pick?(point: T): void;
}

/** The tip that was opened last. There is never a second one. */
let open: { place(): void; close(): void } | undefined;
addEventListener('scroll', () => open?.place(), { capture: true });
addEventListener('pointerdown', () => open?.close(), { capture: true });

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** Above its point, or else below it, and always on the screen. */
function place(tip: HTMLElement, ring: HTMLElement): void {
  // Only `offsetWidth` leaves out the room that is kept for a scroll bar.
  const [point, { offsetWidth: screenWidth, clientHeight }] = [ring.getBoundingClientRect(), document.documentElement];
  const { offsetWidth: width, offsetHeight: height } = tip;
  const top = point.top - height >= 2 * ROOM ? point.top - height - ROOM : point.bottom + ROOM;
  tip.style.left = `${clamp(point.left + (point.width - width) / 2, ROOM, screenWidth - width - ROOM)}px`;
  tip.style.top = `${clamp(top, ROOM, clientHeight - height - ROOM)}px`;
  tip.style.visibility = point.bottom < 0 || point.top > clientHeight ? 'hidden' : '';
}

/** A chart that describes the point which is under the pointer, or which the arrow keys have reached. */
export function withTips<T>(chart: ReturnType<typeof Plot.plot>, tips: Tips<T>): HTMLElement {
  const { points, pick } = tips;
  const [tip, ring] = [Object.assign(h('div.tip'), { role: 'tooltip' }), h('div.ring')];
  const live = Object.assign(h('div'), { ariaLive: 'polite' });
  const element = Object.assign(h(pick ? 'div.chart.pickable' : 'div.chart', chart, live), {
    tabIndex: 0,
    role: 'application',
    ariaLabel: `${chart.ariaLabel}. The arrow keys go from point to point.`,
  });
  const [across, up] = [chart.scale('x'), chart.scale('y')];
  const pixelsOf = (point: T): [number, number] => [across?.apply(tips.x(point)), up?.apply(tips.y(point))];
  let current = -1;

  const own = { place: () => place(tip, ring), close };
  function close(): void {
    current = -1;
    live.replaceChildren();
  }
  const show = (at: number): void => {
    const point = points[at];
    if (!point) return close();
    open?.close();
    [current, open] = [at, own];
    const [text, [x, y]] = [tips.text(point), pixelsOf(point)];
    tip.textContent = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
    live.replaceChildren(ring, tip);
    own.place();
  };
  const showNearest = ({ clientX, clientY }: PointerEvent): void => {
    const { left, top } = element.getBoundingClientRect();
    let nearest = { at: -1, distance: tips.isByColumn ? Infinity : REACH };
    for (const [at, [x, y]] of points.map(pixelsOf).entries()) {
      const distance = Math.hypot(left + x - clientX, (top + y - clientY) / (tips.isByColumn ? 100 : 1));
      if (distance <= nearest.distance) nearest = { at, distance };
    }
    if (nearest.at !== current) show(nearest.at);
  };
  const reach = (at: number): void => {
    show(clamp(at, 0, points.length - 1));
    ring.scrollIntoView({ block: 'nearest' });
    own.place();
  };
  const take = (): void => void (current >= 0 && pick?.(points[current] as T));
  const [back, on] = [() => reach(current - 1), () => reach(current + 1)];
  const keys: Record<string, () => void> = {
    ArrowLeft: back,
    ArrowUp: back,
    ArrowRight: on,
    ArrowDown: on,
    Home: () => reach(0),
    End: () => reach(Infinity),
    Escape: close,
    Enter: take,
  };

  element.onpointermove = showNearest;
  element.onpointerdown = showNearest;
  element.onpointerup = ({ pointerType, button }) => void (pointerType === 'mouse' && button === 0 && take());
  // A mouse that lies still also leaves a chart, when the keys scroll that away from under it.
  const hasKeys = (): boolean => element.matches(':focus-visible');
  element.onpointerleave = ({ pointerType }) => void (pointerType === 'mouse' && !hasKeys() && close());
  element.onfocus = () => void (hasKeys() && show(0));
  element.onblur = close;
  element.onkeydown = (event) => {
    // With Alt, the arrows are Back and Forward.
    const action = event.altKey || event.metaKey ? undefined : keys[event.key];
    if (action) event.preventDefault();
    action?.();
  };
  return element;
}

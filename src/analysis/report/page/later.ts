// Charts are too slow to draw between two keystrokes. So they wait for a pause and for their turn on the screen.

const PAUSE_MS = 150;

const undrawn = new Map<Element, () => void>();
const due = new Set<Element>();
let rebuild: (() => void) | undefined;
let timer: number | undefined;

function draw(slot: Element): void {
  if (slot.isConnected) undrawn.get(slot)?.();
  undrawn.delete(slot);
  due.delete(slot);
  watcher.unobserve(slot);
}

/** One piece of work a task, so that a keystroke never waits for more. */
function work(): void {
  const [task, [slot]] = [rebuild, due];
  [rebuild, timer] = [undefined, undefined];
  if (task) task();
  else if (slot) draw(slot);
  if (due.size > 0) timer ??= setTimeout(work);
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) due[isIntersecting ? 'add' : 'delete'](target);
    timer ??= setTimeout(work);
  },
  { rootMargin: '600px' },
);

/** Fills an element once it comes near the screen. */
export function whenNear<T extends Element>(slot: T, fill: () => void): T {
  undrawn.set(slot, fill);
  watcher.observe(slot);
  return slot;
}

/** Replaces a view's charts: at once, or while someone types, at the next pause. */
export function redraw(isTyping: boolean, task: () => void): void {
  clearTimeout(timer);
  rebuild = () => {
    task();
    for (const slot of undrawn.keys()) if (!slot.isConnected) draw(slot);
  };
  if (isTyping) timer = setTimeout(work, PAUSE_MS);
  else work();
}

// Paper does not scroll. Drawing may add slots, which the loop then meets too.
addEventListener('beforeprint', () => {
  for (const slot of undrawn.keys()) draw(slot);
});

// What `capture` runs in every page, frame and worker before their own scripts.
import { type Order, PAGE_INLET, PAGE_OUTLET, type RecorderSettings } from '../../protocol/recorder.js';
import { Recorder } from '../../recorder/recorder.js';

declare const settings: RecorderSettings;

const send = Reflect.get(globalThis, PAGE_OUTLET) as (text: string) => void;
Reflect.deleteProperty(globalThis, PAGE_OUTLET);
// Taken now, because a page may replace it.
const { stringify } = JSON;
const waiting: (() => void)[] = [];

const toBase64 = (bytes: Uint8Array<ArrayBuffer>): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).slice(String(reader.result).indexOf(',') + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes]));
  });

const recorder = new Recorder(settings, {
  report: (report) => send(stringify(report)),
  async save(sha256, bytes) {
    send(sha256 + (await toBase64(bytes)));
    await new Promise<void>((resolve) => waiting.push(resolve));
  },
});

Object.defineProperty(globalThis, PAGE_INLET, {
  value: (order: Order | 'saved') => (order === 'saved' ? waiting.shift()?.() : recorder.obey(order)),
});

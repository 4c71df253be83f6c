import { join } from 'node:path';
import type { Identity } from '../../../protocol/identity.js';
import type { Sensors, Thermometer } from '../../../protocol/sensors.js';
import { readingIn } from '../driver-text.js';
import { findCard } from './cards.js';
import { entriesOf, textOf } from './system-files.js';

export function sysfsSensors(adapter: Identity, root: string): Sensors {
  const card = findCard(adapter, root);
  if (!card) return {};
  const { folder, pciBusId, memoryBytes } = card;
  const thermometer = thermometersOf(join(folder, 'hwmon')).find(({ read }) => read() !== undefined);
  return { pciBusId, ...(memoryBytes !== undefined && { memoryBytes }), ...(thermometer && { thermometer }) };
}

/** By their numbers, which need not start at 1. */
function thermometersOf(hwmon: string): Thermometer[] {
  return entriesOf(hwmon).flatMap((chip) =>
    entriesOf(join(hwmon, chip))
      .flatMap((file) => /^temp(\d+)_input$/.exec(file)?.[1] ?? [])
      .sort((a, b) => Number(a) - Number(b))
      .map((number) => {
        const sensor = join(hwmon, chip, `temp${number}`);
        const read = (): number | undefined => {
          const millidegrees = readingIn(textOf(`${sensor}_input`));
          return millidegrees && Math.round(millidegrees / 1000);
        };
        return { name: 'hwmon', version: '', type: textOf(`${sensor}_label`) ?? 'gpu', read };
      }),
  );
}

import * as library from '@primbench/primitives';
import { callOptions, outputOnDevice, surroundedOnDevice } from './elements.js';
import { startsRun } from './select.js';

/** Runs an algorithm by key on the device, and holds its outputs and all around them against a plain loop. */
export async function expectByKey(device, name, { keys, values, operator }, random, settings = {}) {
  const { limit, inPlace } = settings;
  const { length, type } = values;
  const inputs = [keys, values].map((items) => surroundedOnDevice(device, items, random, settings));
  const [firsts, totals] = [keys, values].map((items, index) =>
    outputOnDevice(device, items.type, length, random, settings, inPlace ? inputs[index] : undefined),
  );
  const count = outputOnDevice(device, library.u32, 1, random, {});
  const [range, options] = [[inputs[0].first, inputs[0].first.plus(length)], callOptions(device, settings)];
  const outputs = [firsts.first, totals.first, count.first];
  const isScan = name.endsWith('ScanByKey');
  if (name === 'runLengthEncode') library.runLengthEncode(...range, ...outputs, options);
  else library[name](...range, inputs[1].first, ...(isScan ? [totals.first] : outputs), operator, options);

  const [heads, ofRuns, ofItems, isHead] = [[], [], [], startsRun(keys)];
  for (let i = 0; i < Math.min(length, limit ?? length); i++) {
    if (isHead(i)) heads.push(keys.at(i));
    const before = isHead(i) ? type.from(settings.initial ?? operator.identity) : ofRuns.pop();
    ofRuns.push(operator.host(before, name === 'runLengthEncode' ? 1 : values.at(i)));
    ofItems.push(name === 'exclusiveScanByKey' ? before : ofRuns.at(-1));
  }
  await count.holds(isScan ? [] : [heads.length]);
  await firsts.holds(isScan ? [] : heads);
  await totals.holds(isScan ? ofItems : ofRuns);
}

// The build shortens names and strips WGSL. The other tests run the source, so these hold the build to it.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import * as built from '../../dist/primitives/src/index.js';
import { INTERNAL_NAMES } from '../../scripts/internal-names.js';
import * as source from '../src/index.js';
import { mockDevice } from './support/mock-device.js';
import { SIGNATURES } from './support/signatures.js';

async function callsOf(library) {
  vi.resetModules();
  vi.doMock('@primbench/primitives', () => library);
  return { library, ...(await import('./support/calls.js')) };
}
const versions = [await callsOf(source), await callsOf(built)];

const lean = (code) =>
  code
    .replace(/\/\/.*/g, '')
    .replace(/\s+/g, ' ')
    .replace(/pb_Struct\d+/g, 'pb_Struct')
    .trim();

/** All that a call gives WebGPU. An object that WebGPU made stands for the number of that request. */
function requestsOf({ library, repeatable }, name, { kind, type, length, shared, standIns, config }) {
  const { device } = mockDevice(kind, { standIns });
  const [requests, made] = [[], new Map()];
  const shown = (key, value) =>
    key === 'code' ? lean(value) : value instanceof ArrayBuffer ? undefined : (made.get(value) ?? value);
  const note =
    (method, make) =>
    (...args) => {
      const values = method === 'setImmediates' ? new Uint32Array(args[1], 0, args[3] / 4) : args;
      const result = make?.(...args);
      requests.push(`${method} ${JSON.stringify(values, shown)}`);
      if (result && !made.has(result)) made.set(result, requests.length);
      return result;
    };
  const noting = (methods) => Object.fromEntries(methods.map((method) => [method, note(method)]));
  for (const method of Object.keys(device))
    if (method.startsWith('create')) device[method] = note(method, device[method]);
  const pass = noting(['setPipeline', 'setBindGroup', 'setImmediates', 'dispatchWorkgroups', 'end']);
  const encoder = { ...noting(['clearBuffer']), beginComputePass: note('beginComputePass', () => pass) };
  const make = (own) =>
    new library.DeviceVector(
      device,
      own,
      length + 8,
      shared && {
        buffer: Object.assign(device.createBuffer({ size: 2 ** 28, usage: 128 }), { mapAsync() {} }),
        offset: 4,
        maxBindingSize: 2 ** 14 * own.size,
      },
    );
  const options = { workspace: new library.Workspace(), config };
  try {
    repeatable(name, library[type], make, options).call({ encoder }, length);
  } catch (error) {
    requests.push(`${error.name}: ${error.message}`);
  }
  return requests;
}

const SETTINGS = [
  { kind: 'hopper', type: 'u32', length: 2 ** 24 },
  { kind: 'default', type: 'i16', length: 30_000, shared: true },
  // Its error lists the labels.
  { kind: 'nvidia', type: 'f32', length: 1000, config: { unknown: 1 } },
];

test.each(Object.keys(versions[0].CALLS))('%s asks the same of WebGPU when it is built', (name) => {
  for (const setting of SETTINGS) {
    const [expected, requests] = versions.map((version) => requestsOf(version, name, setting));
    expect(requests).toEqual(expected);
    expect(requests.at(-1)).toMatch(setting.config ? /^(end|RangeError: .* has no parameter)/ : /^end/);
  }
});

// The choice goes by the length of the text, which the build shortens, so this takes a call where it is clear.
test('the build stands in for a kernel as the source does', () => {
  const setting = { kind: 'hopper', type: 'u32', length: 2 ** 22 };
  const [expected, requests] = versions.map((version) =>
    requestsOf(version, 'sortPairs', { ...setting, standIns: true }),
  );
  expect(requests).toEqual(expected);
  expect(requests).not.toEqual(requestsOf(versions[1], 'sortPairs', setting));
});

test('no name that the build shortens is one that others know too', () => {
  const read = (path) => readFileSync(path, 'utf8');
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith('.js'))
      .map((name) => read(`${folder}/${name}`));
  const separate = ['elements', 'support'].flatMap((folder) => filesIn(`dist/primitives/src/${folder}`)).join('');
  const ofWebGpu = read('node_modules/@webgpu/types/dist/index.d.ts').match(/(?<=^ {2}(readonly )?)\w+(?=\??[:(])/gm);
  const ofOptions = Object.values(SIGNATURES).flatMap(({ options = [] }) => options);
  const { device } = mockDevice();
  const vector = new source.DeviceVector(device, source.u32, 1);
  const exposed = [
    vector,
    vector.chunks[0],
    vector.begin(),
    new source.HostVector(source.u32, 1),
    source.fillTuning,
    source.sum(source.u32),
  ]
    .flatMap((value) => [...Object.keys(value), ...Object.getOwnPropertyNames(Object.getPrototypeOf(value))])
    .filter((name) => name !== 'placement');
  const known = new Set([...separate.match(/(?<=[\w)\]?]\.)\w+/g), ...ofWebGpu, ...ofOptions, ...exposed]);
  expect(INTERNAL_NAMES.filter((name) => known.has(name))).toEqual([]);
});

// For Windows' Deno: `compile-hlsl.js dxc|fxc FILE...` compiles each file with the compiler that the webgpu package
// ships, and wgpu's flags. It prints a line of JSON for each.
/* global Deno */
const [compiler, ...files] = Deno.args;
const { UnsafeFnPointer, UnsafePointer, UnsafePointerView } = Deno;

const open = (name, symbols) => Deno.dlopen(`node_modules\\webgpu\\dist\\win32-x64\\${name}.dll`, symbols).symbols;
const addressOf = (bytes) => UnsafePointer.value(UnsafePointer.of(bytes));
const pointerIn = ([address]) => UnsafePointer.create(address);

/** Calls a COM object's method, by its place in the table. */
function method(object, place, result, ...args) {
  const address = new UnsafePointerView(new UnsafePointerView(object).getPointer()).getPointer(8 * place);
  const parameters = args.map((arg) => (typeof arg === 'number' ? 'u32' : 'buffer'));
  return new UnsafeFnPointer(address, { parameters: ['pointer', ...parameters], result }).call(object, ...args);
}

function textOf(blob) {
  const size = blob ? Number(method(blob, 4, 'usize')) : 0;
  return size ? new TextDecoder().decode(UnsafePointerView.getArrayBuffer(method(blob, 3, 'pointer'), size)) : '';
}

function fxc() {
  const parameters = ['buffer', 'usize', ...Array(5).fill('buffer'), 'u32', 'u32', 'buffer', 'buffer'];
  const { D3DCompile } = open('d3dcompiler_47', { D3DCompile: { parameters, result: 'i32' } });
  const [name, entry, profile] = ['kernel', 'main', 'cs_5_1'].map((text) => new TextEncoder().encode(`${text}\0`));
  const ENABLE_STRICTNESS = 0x800;
  return (source) => {
    const [code, log] = [new BigUint64Array(1), new BigUint64Array(1)];
    const status = D3DCompile(source, source.length, name, null, null, entry, profile, ENABLE_STRICTNESS, 0, code, log);
    return [status, pointerIn(log)];
  };
}

function dxc() {
  const guid = (...words) => new Uint32Array(words);
  const COMPILER = guid(0x73e22d93, 0x47f3e6ce, 0x66f0bfb5, 0xb0c1394f);
  const I_COMPILER_3 = guid(0x228b4687, 0x47305a6a, 0x02970c90, 0x543f20b2);
  const I_RESULT = guid(0x58346cda, 0x4497dde7, 0x876f6194, 0x59065eaf);
  const create = { parameters: ['buffer', 'buffer', 'buffer'], result: 'i32' };
  const instance = new BigUint64Array(1);
  open('dxcompiler', { DxcCreateInstance: create }).DxcCreateInstance(COMPILER, I_COMPILER_3, instance);
  const flags = '-T cs_6_0 -E main -HV 2018 -Ges'.split(' ');
  const wide = flags.map((flag) => Uint16Array.from(`${flag}\0`, (letter) => letter.charCodeAt(0)));
  const UTF_8 = 65001n;
  return (source) => {
    const [result, log, status] = [new BigUint64Array(1), new BigUint64Array(1), new Int32Array(1)];
    const text = BigUint64Array.of(addressOf(source), BigInt(source.length), UTF_8);
    const args = BigUint64Array.from(wide, addressOf);
    method(pointerIn(instance), 3, 'i32', text, args, args.length, null, I_RESULT, result);
    method(pointerIn(result), 3, 'i32', status);
    method(pointerIn(result), 5, 'i32', log);
    return [status[0], pointerIn(log)];
  };
}

const compile = { dxc, fxc }[compiler]();
const { cpuUsage } = await import('node:process');
for (const file of files) {
  const before = cpuUsage();
  const [status, log] = compile(Deno.readFileSync(file));
  const { user, system } = cpuUsage(before);
  const error = status === 0 ? undefined : textOf(log);
  console.log(JSON.stringify({ file, seconds: (user + system) / 1e6, error }));
}

// usage: node host.mjs WORKLOAD, in a folder with module.wasm and the workload's node_modules.
// Calls the workload's default export with `host`, then writes result.json.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { WASI } from 'node:wasi';

const hash = createHash('sha256');
const toJson = (value) => JSON.stringify(value, (_, x) => (typeof x === 'bigint' ? `${x}n` : x));
let seed = 1;

const host = {
  /** The module under test. */
  wasm: fs.readFileSync('module.wasm'),
  /** The path of a file in the module's npm packages. */
  path: (file) => path.resolve('node_modules', file),
  load: (file) => import(pathToFileURL(host.path(file))),
  input: (file) => fs.readFileSync(path.join(import.meta.dirname, 'inputs', file), 'utf8'),

  /** [name, text] of each file with that ending below a folder of a package, sorted by name. */
  sources: (dir, ending) => fs.readdirSync(host.path(dir), { recursive: true })
    .filter((name) => name.endsWith(ending)).sort()
    .map((name) => [name, fs.readFileSync(host.path(`${dir}/${name}`), 'utf8')]),

  /** Adds a string, a typed array or JSON data to the digest. */
  emit(value) {
    const text = ArrayBuffer.isView(value) ? `bytes ${createHash('sha256').update(value).digest('hex')}`
      : typeof value === 'string' ? value : toJson(value);
    hash.update(`${text}\n`);
  },

  /** Emits what a call returns, or the message of what it throws. */
  async attempt(call) {
    try {
      host.emit(await call());
    } catch (error) {
      host.emit(`threw ${error?.message ?? error}`);
    }
  },

  /** A repeatable integer in [0, n). */
  random: (n) => (seed = (seed * 48271) % 2147483647) % n,

  /** The text with a few characters cut out, to reach error paths. */
  damage(text) {
    const at = host.random(text.length);
    return (text.slice(0, at) + text.slice(at + 1 + host.random(12))).toWellFormed();
  },

  /** Repeatable RGBA pixels with gradients, edges, noise and some transparency. */
  pixels: (width, height) => Uint8Array.from({ length: width * height * 4 }, (_, i) => {
    const x = (i >> 2) % width, y = Math.floor((i >> 2) / width);
    return [x + y, (x * x + y * y) >> 6, ((x ^ y) & 32) * 5 + host.random(24), x < 40 ? y : 255][i & 3];
  }),

  /** Runs the module as a WASI command, and emits its output and exit status. */
  async command({ args = [], stdin = '', preopens } = {}) {
    fs.writeFileSync('stdin', stdin);
    const output = fs.openSync('stdout', 'w');
    const wasi = new WASI({
      version: 'preview1', args: ['module', ...args], preopens,
      stdin: fs.openSync('stdin'), stdout: output, stderr: output,
    });
    const { instance } = await WebAssembly.instantiate(host.wasm, wasi.getImportObject());
    const status = wasi.start(instance);
    host.emit(`${fs.readFileSync('stdout', 'utf8')}exit ${status}`);
  },
};

const { default: run } = await import(`./workloads/${process.argv[2]}.mjs`);
const start = performance.now(), usageBefore = process.cpuUsage();
await run(host);
const { user, system } = process.cpuUsage(usageBefore);
fs.writeFileSync('result.json', JSON.stringify({
  digest: hash.digest('hex').slice(0, 32),
  wall: (performance.now() - start) / 1e3,
  cpu: (user + system) / 1e6,
}));
process.exit(0);

// What ten times the usual N of each shape costs, and whether the result is still the same.
import path from 'node:path';
import { grid, root, run, scratchPath } from './commands.mjs';
import { fetchModule } from './corpus.mjs';
import { column, table } from './tables.mjs';

const LEVELS = ['-O2', '-Oz'];
const SMALL_STACK_KIB = 512;

/** The module whose cost the shapes are compared with. */
const YARDSTICK = 'esbuild';

const CALL_MAIN = `const module = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
  new WebAssembly.Instance(module).exports.main()`;

/** V8's optimizing tier has cliffs of its own. */
const resultOf = (file) => run(['node', '--liftoff-only', '-p', CALL_MAIN, file]);

async function generate(name, n) {
  const file = scratchPath('.wasm');
  await run(['node', path.join(root, 'bench/shapes.mjs'), name, n, file]);
  return { name, file, flags: [], result: await resultOf(file) };
}

export async function shapes({ wopt, shapes: chosen, jobs }) {
  const yardstick = fetchModule(YARDSTICK);
  const inputs = new Map();
  await grid(jobs, chosen, ['generated'], async ({ name, usual }) =>
    inputs.set(name, [await generate(name, usual), await generate(name, 10 * usual)]));

  async function optimize(input, level) {
    const measured = await wopt.measure(input, level);
    if (await resultOf(measured.output) !== input.result) throw new Error('the result has changed');
    return measured;
  }
  const rows = await grid(jobs, chosen, LEVELS, async ({ name }, level) => {
    const [small, large] = inputs.get(name);
    const usual = await optimize(small, level), tenfold = await optimize(large, level);
    const cramped = await wopt.measure(large, level, { stackKiB: SMALL_STACK_KIB });
    if (cramped.report.output.hash !== tenfold.report.output.hash) throw new Error('a small stack gives other bytes');
    return { usual, tenfold, yardstick: await wopt.optimize(yardstick, level) };
  });
  const figures = (level, i) => [
    column(`${level} CPU growth`, i, (r) => r.tenfold.cpu / r.usual.cpu, { digits: 1, summaries: ['Worst'] }),
    column(`${level} memory growth`, i, (r) => r.tenfold.memory / r.usual.memory, { digits: 1, summaries: ['Worst'] }),
    column(`${level} CPU over ${YARDSTICK}'s`, i, (r) => r.tenfold.cpu / r.yardstick.cpu, { summaries: ['Worst'] }),
  ];
  const named = chosen.map(({ name, usual }) => ({ name: `${name}, N = ${usual}` }));
  return [table('The cost of ten times N', named, rows, LEVELS.flatMap(figures))];
}

// Running other programs, and what that costs.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

export const root = path.resolve(import.meta.dirname, '../..');

/** GNU time counts in hundredths of a second, so a shorter run is repeated to last this long. */
const SHORTEST_SECONDS = 0.4;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'wopt-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));
process.on('SIGINT', () => process.exit(130));

let scratchCount = 0;
export const scratchPath = (ending = '') => path.join(scratch, `${scratchCount++}${ending}`);

export const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

/** Gives the standard output, or throws. */
export async function run([program, ...args], { env, ...options } = {}) {
  const settings = { maxBuffer: Infinity, env: { ...process.env, ...env }, ...options };
  return (await promisify(execFile)(program, args, settings)).stdout;
}

/** CPU and wall seconds, and peak MiB, of one run. */
export async function cost(command, { env, stackKiB = 8192 } = {}) {
  const timing = scratchPath();
  async function measure(runs) {
    const script = `ulimit -s ${stackKiB}; for _ in {1..${runs}}; do "$@" || exit; done`;
    await run(['/usr/bin/time', '-o', timing, '-f', '%U %S %e %M', 'bash', '-c', script, 'bash', ...command], { env });
    const [user, system, wall, peak] = fs.readFileSync(timing, 'utf8').split(' ').map(Number);
    return { cpu: (user + system) / runs, wall: wall / runs, memory: peak / 1024 };
  }
  const once = await measure(1);
  return once.cpu >= SHORTEST_SECONDS ? once : measure(Math.ceil(SHORTEST_SECONDS / (once.cpu + 0.005)));
}

/**
 * Awaits `task(item, level)` for every pair, `jobs` at a time, and gives a row of results for each
 * item. A task that fails is reported and leaves undefined, so that a long run is not lost.
 * The largest items start first, so that no core is left with one at the end.
 */
export async function grid(jobs, items, levels, task) {
  const rows = items.map(() => levels.map(() => undefined));
  const pending = items.flatMap((item, row) => levels.map((level, column) => ({ item, level, row, column })))
    .sort((a, b) => (b.item.bytes ?? 0) - (a.item.bytes ?? 0)).values();
  async function work() {
    for (const { item, level, row, column } of pending) {
      try {
        rows[row][column] = await task(item, level);
        console.error(`  ${item.name} ${level}`);
      } catch (error) {
        console.error(`FAILED: ${item.name} ${level}: ${error.message.slice(0, 2000)}`);
        process.exitCode = 1;
      }
    }
  }
  await Promise.all(Array.from({ length: jobs }, work));
  return rows;
}

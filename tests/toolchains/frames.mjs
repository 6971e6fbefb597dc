// frames.mjs TRACE MAP: prints the source file and line of each WebAssembly frame of a stack trace.
import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { basename } from 'node:path';

const [trace, json] = process.argv.slice(2).map((path) => readFileSync(path, 'utf8'));
const map = new SourceMap(JSON.parse(json));
for (const [, offset] of trace.matchAll(/wasm-function\[\d+\]:(0x[0-9a-f]+)/g)) {
  const { originalSource, originalLine } = map.findEntry(0, Number(offset));
  console.log(`${basename(originalSource)}:${originalLine + 1}`);
}

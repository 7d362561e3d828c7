// The types of bindings.js, which scripts/build-web.sh generates from ../mod.rs.

export default function initialise(source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function requestsWithEngine(): string[];
export class Responder {
  constructor(options: string, hasStorage: boolean);
  answer(line: string): string;
}

declare global {
  /** Only workers have it, and the types here are those of a window. */
  class FileReaderSync {
    readAsArrayBuffer(blob: Blob): ArrayBuffer;
  }
}

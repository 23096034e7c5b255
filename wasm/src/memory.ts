// One build serves with and without threads. They differ only in whether its memory is shared.

/** The compiled core, which every worker gets from the calling thread. */
export interface Code {
  module: WebAssembly.Module;
  shared: boolean;
}

const PAGE_BYTES = 65_536;
/** These two are the limits in wasm/CMakeLists.txt. */
const FIRST_PAGES = 256;
const MOST_PAGES = 65_536;

/** In the binary format, this is the import of a memory, up to the flags of its limits. */
const MEMORY_IMPORT = "\x03env\x06memory\x02";
const SHARED_FLAG = 2;

/**
 * Only an isolated page may share memory. Any other gets a plain one, which can move as it grows,
 * and so needs no address space in advance.
 */
export async function compile(bytes: Uint8Array<ArrayBuffer>): Promise<Code> {
  const shared = globalThis.crossOriginIsolated ?? typeof SharedArrayBuffer === "function";
  if (!shared) {
    const imports = String.fromCharCode(...bytes.subarray(0, 16_384));
    bytes[imports.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length] &= ~SHARED_FLAG;
  }
  return { module: await WebAssembly.compile(bytes), shared };
}

/** A shared memory reserves its greatest size at once, and a phone may refuse that much. */
export function newMemory(shared: boolean, maximum = MOST_PAGES): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: FIRST_PAGES, maximum, shared });
  } catch (error) {
    if (maximum <= FIRST_PAGES) throw error;
    return newMemory(shared, maximum / 2);
  }
}

/** Makes room for this many bytes, and says whether it could. */
export function growTo(memory: WebAssembly.Memory, bytes: number): boolean {
  try {
    memory.grow(Math.max(0, Math.ceil(bytes / PAGE_BYTES) - memory.grow(0)));
    return true;
  } catch {
    return false;
  }
}

export function bytesOf(numbers: Int32Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

/** SQLite gives each blob a buffer of its own, so it is aligned. */
export function numbersOf(blob: Uint8Array): Int32Array {
  return new Int32Array(blob.buffer, blob.byteOffset, blob.length / 4);
}

export function hashOfUrl(url: string): number {
  return Bun.hash.xxHash32(url) | 0;
}

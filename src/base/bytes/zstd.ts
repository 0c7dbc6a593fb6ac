// How the store compresses. SQLite does not notice damage inside a blob, so each carries zstd's checksum.

import { constants, zstdCompressSync } from "node:zlib";

export function compressed(text: string, level = 1): Uint8Array {
  const params = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_compressionLevel]: level };
  return zstdCompressSync(text, { params });
}

export function decompressed(blob: Uint8Array): string {
  return Bun.zstdDecompressSync(blob).toString();
}

export function packed(value: unknown): Uint8Array {
  return compressed(JSON.stringify(value));
}

export function unpacked<Value>(blob: Uint8Array): Value {
  return JSON.parse(decompressed(blob));
}

/**
 * The size in a frame's header, or 0 if that is small or absent. https://www.rfc-editor.org/rfc/rfc8878#section-3.1.1.1
 */
export function unpackedSize(blob: Uint8Array): number {
  const hasFourByteSize = blob[4] >> 6 === 2;
  const isOneSegment = (blob[4] & 0x20) !== 0;
  return hasFourByteSize ? new DataView(blob.buffer, blob.byteOffset).getUint32(isOneSegment ? 5 : 6, true) : 0;
}

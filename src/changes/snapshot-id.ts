// An id stands for a 48-bit number, so that a cursor can carry it.

export function isSnapshotId(text: string): boolean {
  return /^snap-[\da-f]{12}$/.test(text);
}

export function newSnapshotId(): string {
  return `snap-${crypto.randomUUID().slice(-12)}`;
}

export function idOfNumber(number: number): string {
  return `snap-${number.toString(16).padStart(12, "0")}`;
}

export function numberOfId(id: string): number {
  return Number.parseInt(id.slice("snap-".length), 16);
}

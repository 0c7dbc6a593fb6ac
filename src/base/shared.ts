/** Counts the users of parts that own threads. A part is created for its first user and closed after its last. */
export class Shared<Part extends { close(): void }> {
  readonly #held = new Map<string, { part: Part; users: number }>();

  /** Call `leave` once. Users who give the same key get the same part. */
  join(make: () => Part, key: string): { part: Part; leave(): void } {
    const held = this.#held.get(key) ?? { part: make(), users: 0 };
    this.#held.set(key, held);
    held.users++;
    const leave = (): void => {
      if (--held.users > 0) return;
      this.#held.delete(key);
      held.part.close();
    };
    return { part: held.part, leave };
  }
}

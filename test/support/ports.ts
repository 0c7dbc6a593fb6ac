/** For a program that cannot be told to choose its own. */
export function freePort(): number {
  using listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data(): void {} } });
  return listener.port;
}

import { isDeadline } from "../base/call.ts";
import { MIB } from "../base/limits.ts";
import { ByteBudget, type Lease } from "./budget.ts";
import { rateLimited } from "./failures.ts";
import { Host } from "./host.ts";

/** Idle hosts are forgotten once this many are known. */
const MAX_IDLE_HOSTS = 1000;
/**
 * Calls wait for files, and pages wait for conversion, so each kind has its own budget and cannot starve another. Large
 * pages are held for long, and would block ordinary ones in a shared budget.
 */
const BUDGETS = { calls: 64 * MIB, files: 128 * MIB, largePages: 48 * MIB, work: 320 * MIB };
/** Work that takes less never waits: the limits on threads and calls bound it. */
const LIGHT_WORK_BYTES = 16 * MIB;
/** The least memory that a call is charged until the size of its reply is known. */
const CALL_BYTES = MIB;
const STALL_MS = 500;

/** Owns all waiting in a process: for each host's turn, and for room in memory. */
export class Scheduler {
  readonly #stallOptions = { stallMs: STALL_MS, isAtWork: (): boolean => this.workBytes > 0 };
  /** For large downloads, files that were read ahead, and what running calls have built from them. */
  readonly files = new ByteBudget(BUDGETS.files, this.#stallOptions);
  readonly largePages = new ByteBudget(BUDGETS.largePages, this.#stallOptions);
  readonly #work = new ByteBudget(BUDGETS.work, { maxExempt: 0 });
  readonly #onWork: (() => void) | undefined;
  readonly #calls = new ByteBudget(BUDGETS.calls);
  readonly #hosts = new Map<string, Host>();
  #forgetAt = MAX_IDLE_HOSTS;

  /** `onWork` is called when `workBytes` has grown, so that the cache can shrink. */
  constructor(onWork?: () => void) {
    this.#onWork = onWork;
  }

  get workBytes(): number {
    return this.#work.leasedBytes;
  }

  /**
   * Runs work on a page, such as converting or indexing it, once there is room. Work that fills the budget runs alone.
   */
  async withRoomFor<T>(bytes: number, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (bytes < LIGHT_WORK_BYTES) return work();
    using _ = await this.#work.take(Math.min(bytes, BUDGETS.work), { startedAt: Date.now() }, signal);
    this.#onWork?.();
    return await work();
  }

  /** Waits until a call may begin. Resize the lease to its reply, and release it once that is sent. */
  admitCall(signal?: AbortSignal, expectedBytes = 0): Promise<Lease> {
    return this.#calls.take(Math.max(CALL_BYTES, expectedBytes), { startedAt: Date.now() }, signal);
  }

  /** `name` is a host with its port. Do not keep the result: an idle host is forgotten. */
  host(name: string): Host {
    let host = this.#hosts.get(name);
    if (!host) {
      if (this.#hosts.size >= this.#forgetAt) this.#forgetIdleHosts();
      host = new Host(name);
      this.#hosts.set(name, host);
    }
    return host;
  }

  /** A deadline that passes while the host has paused us is reported as throttling. Other errors stay as they are. */
  causeOf(error: unknown, name: string): unknown {
    const pauseMs = this.#hosts.get(name)?.pauseMs ?? 0;
    return isDeadline(error) && pauseMs > 0 ? rateLimited(name, pauseMs) : error;
  }

  #forgetIdleHosts(): void {
    for (const [name, host] of this.#hosts) if (host.isForgettable) this.#hosts.delete(name);
    this.#forgetAt = Math.max(MAX_IDLE_HOSTS, 2 * this.#hosts.size);
  }
}

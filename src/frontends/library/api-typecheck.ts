// Never run. When tsc fails here, the code and the published declarations differ: mend `api.ts`.
import type * as actual from "../../index.ts";
import type * as promised from "./api.ts";

type Fits<Given extends Wanted, Wanted> = Given;

export type ApiTypecheck = [Fits<keyof typeof actual, keyof typeof promised>, Fits<typeof actual, typeof promised>];

// The library. Its published types and their comments are in library/api.ts.
export { ScoutError } from "./base/errors.ts";
export type * from "./frontends/library/api.ts";
export { callTool } from "./frontends/library/run.ts";
export { listUrls, streamPages, streamUrls } from "./frontends/library/streams.ts";

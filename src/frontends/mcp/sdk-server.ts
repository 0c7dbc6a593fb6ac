import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { Protocol } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { ErrorCode, McpError, RequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type * as z from "zod";
import { NAME, VERSION } from "../../base/product.ts";

/** The SDK validates only answers to elicitation, which we never ask for. Its own validator takes 2 ms to make. */
const NO_VALIDATOR = {
  getValidator(): never {
    throw new Error("this server does not elicit");
  },
};

/** For each kind of request, a schema that takes any parameters. */
const LENIENT = new Map<z.ZodObject, z.ZodObject>();

function checked(schema: z.ZodObject, request: unknown): unknown {
  const { data, error } = schema.safeParse(request);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new McpError(ErrorCode.InvalidParams, `${path.join(".")}: ${message}.`);
}

/** The SDK's low-level server, but for bad parameters, which that reports as an internal error with a dump. */
export class SdkServer extends Server {
  constructor(instructions: string) {
    const capabilities = { tools: {}, prompts: {} };
    super({ name: NAME, version: VERSION }, { capabilities, instructions, jsonSchemaValidator: NO_VALIDATOR });
  }

  override setRequestHandler<Schema extends Parameters<Server["setRequestHandler"]>[0]>(
    ...[given, handler]: Parameters<typeof Server.prototype.setRequestHandler<Schema>>
  ): void {
    const schema = given as unknown as z.ZodObject;
    const lenient = LENIENT.get(schema) ?? RequestSchema.extend({ method: schema.shape.method });
    LENIENT.set(schema, lenient);
    Protocol.prototype.setRequestHandler.call(this, lenient, (request, extra) =>
      handler(checked(schema, request) as never, extra),
    );
  }
}

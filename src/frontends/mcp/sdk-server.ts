import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ErrorCode, McpError, RequestSchema } from "@modelcontextprotocol/sdk/types.js";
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

/** The SDK's low-level server. It names a bad parameter in one line, where the SDK would dump zod's whole report. */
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
    const handle: typeof handler = (request, extra) => handler(checked(schema, request) as never, extra);
    if (schema === (CallToolRequestSchema as z.ZodObject)) {
      // The SDK checks a registered handler's tool calls itself, ahead of our check. It leaves the fallback's alone.
      this.fallbackRequestHandler = async (request, extra) => {
        if (request.method === "tools/call") return handle(request as never, extra);
        throw new McpError(ErrorCode.MethodNotFound, "Method not found");
      };
    } else {
      super.setRequestHandler(lenient, handle as never);
    }
  }
}

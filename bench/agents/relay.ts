// The pi extension that gives a model the referee's tools. Each call is one request on a new connection.
// What is valid, and every default, is left to the referee.

import { readFileSync } from "node:fs";
import { createConnection } from "node:net";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import tools from "./tools.json";

type Image = { media_type: string; data: string };
type Reply = { ok: Record<string, unknown> & { image?: Image } } | { error: string };

async function ask(request: object): Promise<Reply> {
  const socket = createConnection(process.env.NOVA_BENCH_SOCKET!).setEncoding("utf8");
  socket.write(JSON.stringify(request) + "\n");
  let line = "";
  for await (const chunk of socket) {
    line += chunk;
    if (line.endsWith("\n")) return JSON.parse(line);
  }
  throw new Error("the referee has closed the connection");
}

export default function (pi: ExtensionAPI) {
  // The manual is the whole system prompt. pi would add the working directory and the model's name.
  const systemPrompt = readFileSync(new URL("../manual/manual.md", import.meta.url), "utf8");
  pi.on("before_agent_start", () => ({ systemPrompt }));

  for (const [name, { description, parameters }] of Object.entries(tools)) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters,
      // Two acts in one message must reach the world in the order that the model wrote them.
      executionMode: "sequential",
      async execute(_id, params) {
        const reply = await ask({ [name]: params });
        if ("error" in reply) throw new Error(reply.error);
        const { image, ...rest } = reply.ok;
        const pictures = image ? [{ type: "image", data: image.data, mimeType: image.media_type }] : [];
        return {
          content: [{ type: "text", text: JSON.stringify(rest) }, ...pictures],
          details: rest,
          // Once the run is over, another model call would be paid for and never heard.
          terminate: reply.ok.over === true,
        };
      },
    });
  }
}
